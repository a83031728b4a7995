#include "executable/options.hpp"

#include <charconv>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <stdexcept>

namespace spinodal::executable {

const char* const usage = R"(Usage: spinodal-sim SETTINGS.json --out DIR [OPTIONS]

  Generate collisions up to their decays, without Python. Repeating a command
  resumes or extends it. 'spinodal finish DIR' then writes the ROOT files.
  SETTINGS.json holds any keys that 'spinodal settings' lists, or just {}.

Options:
  --events N   Initial states at each beam energy.
  --seed S     The root of every random stream.
  --shard I/N  Take every Nth event. I runs from 0 to N - 1, or from 1 to N.
  --only EV,…  Take only these event numbers, as after a failure.
  --threads T  Cores that share each event. By default, one.
  --help       Show this message and exit.
)";

namespace {

std::int64_t integer(const std::string& option, const std::string& text, std::int64_t low,
                     std::int64_t high) {
  std::int64_t value = 0;
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value);
  if (error != std::errc() || end != last || value < low || value > high) {
    throw std::invalid_argument(option + " has '" + text + "' where it takes an integer from " +
                                std::to_string(low) + " to " + std::to_string(high));
  }
  return value;
}

nlohmann::json read_json(const std::string& path) {
  std::ifstream file(path);
  if (!file || std::filesystem::is_directory(path)) {
    throw std::invalid_argument("cannot read " + path);
  }
  try {
    return nlohmann::json::parse(file).get<nlohmann::json::object_t>();
  } catch (const nlohmann::json::exception& error) {
    throw std::invalid_argument(path + " is not a JSON object: " + error.what());
  }
}

/// Those of a list of event numbers that are in the job's shard.
std::vector<std::int64_t> chosen_events(const std::string& list, const Options& options) {
  std::set<std::int64_t> chosen;
  std::istringstream items(list + ',');
  for (std::string item; std::getline(items, item, ',');) {
    const std::int64_t event = integer("--only", item, 0, options.settings.events - 1);
    if (event % options.shards == options.shard) chosen.insert(event);
  }
  return {chosen.begin(), chosen.end()};
}

}  // namespace

Options parse_options(std::span<char* const> arguments) {
  std::map<std::string, std::string> given;
  std::vector<std::string> files;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string word = arguments[i];
    if (!word.starts_with("--")) {
      files.push_back(word);
    } else if (const auto equals = word.find('='); equals != std::string::npos) {
      given[word.substr(0, equals)] = word.substr(equals + 1);
    } else {
      given[word] = i + 1 < arguments.size() ? arguments[++i] : "";
    }
  }
  if (files.size() != 1 || given["--out"].empty()) {
    throw std::invalid_argument("give one settings file and --out DIR; see --help");
  }

  Options options;
  const auto only = given.extract("--only");
  nlohmann::json settings = read_json(files.front());
  for (const auto& [option, text] : given) {
    if (option == "--out") {
      options.out = text;
    } else if (option == "--events" || option == "--seed") {
      const auto value = nlohmann::json::parse(text, nullptr, false);
      settings[option.substr(2)] = value.is_discarded() ? nlohmann::json(text) : value;
    } else if (option == "--threads") {
      options.threads = integer(option, text, 1, 1024);
    } else if (const auto slash = text.find('/');
               option == "--shard" && slash != std::string::npos) {
      options.shards = integer(option, text.substr(slash + 1), 1, 1'000'000);
      options.shard = integer(option, text.substr(0, slash), 0, options.shards) % options.shards;
    } else {
      throw std::invalid_argument(std::string("cannot make sense of ")
                                      .append(option)
                                      .append(" ")
                                      .append(text)
                                      .append("; see --help"));
    }
  }
  options.settings = Settings::from_json(settings.dump());
  if (only) options.only = chosen_events(only.mapped(), options);
  if (options.settings.initial != "cascade") {
    throw std::invalid_argument("initial = \"" + options.settings.initial +
                                "\" needs Python: use 'spinodal run'");
  }
  return options;
}

}  // namespace spinodal::executable
