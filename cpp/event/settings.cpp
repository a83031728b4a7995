#include "event/settings.hpp"

#include <numeric>
#include <stdexcept>

#include "common/constants.hpp"
#include "event/eos_setting.hpp"
#include "event/setting_rules.hpp"

namespace spinodal {
namespace {

using namespace rules;

/// The one declaration of every key: visit(key, member, rule, meaning).
void for_each_setting(auto& s, auto&& visit) {
  visit("events", s.events, Range<std::int64_t>(1, 1'000'000'000),
        "initial states at each beam energy");
  visit("seed", s.seed, Range<std::int64_t>(0, 1ULL << 53U), "the root of every random stream");
  visit("initial", s.initial, ChoiceOrPath({"cascade", "urqmd"}, "the path of a file"),
        "the source of the initial state");
  visit("initial_time", s.initial_time, Range(0.0, 1000.0, "fm/c"),
        "which time block of that file to start from; 0 takes the last");
  visit("initial_checksum", s.initial_checksum, Text("text", 0),
        "filled in from the file; a run refuses a file that has changed");
  // The energy of a file's events is only their label.
  const Range energies =
      s.starts_from_file() ? Range(1e-3, 1e8, "A GeV") : Range(min_elab, max_elab, "A GeV");
  visit("elab", s.elab, ListOf(energies),
        "kinetic energy per nucleon of the beam on a fixed target");
  visit("projectile", s.projectile, Nuclide(), "the nucleus that moves towards +z");
  visit("target", s.target, Nuclide(), "the nucleus that moves towards -z");
  visit("impact_parameter", s.impact_parameter, Interval(Range(0.0, 30.0, "fm")),
        "fixed, or drawn from a range uniformly in area");
  visit("start_delay", s.start_delay, Range(-1.0, 3.0, "fm/c"),
        "how much later than usual the fluid takes over from the cascade");
  visit("eos", s.eos,
        ListOf(Text("spinodal, maxwell, a table's path, or PATH+maxwell for its partner too")),
        "the equations of state that evolve each initial state");
  visit("eos_tables", s.eos_tables, ListOf(Text("a table's path"), 0),
        "filled in from the paths in eos, which become the files' names");
  visit("spacing", s.smearing.spacing, Range(0.02, 1.0, "fm"), "the size of a fluid cell");
  visit("grid", s.fluid.grid, Choice({"adaptive", "uniform"}),
        "whether frozen-out matter has cells of twice the spacing");
  visit("slope_factor", s.fluid.slope_factor, Range(0.0, 1.0),
        "below 1, adds numerical diffusion, to study its effect");
  visit("edge_energy_density", s.fluid.edge_energy_density, Range(1e-6, 0.1, "GeV/fm^3"),
        "thinner matter waits at the edge of the grid instead of enlarging it");
  visit("smearing_width", s.smearing.width, Range(0.3, 3.0, "fm"),
        "the width of the Gaussian that spreads a hadron over the grid");
  visit("gradient_length", s.fluid.gradient_length, Range(0.0, 0.2, "fm"),
        "the strength a of the gradient pressure");
  visit("freeze_out_energy_density", s.fluid.freeze_out_energy_density, Range(0.2, 1.0, "GeV/fm^3"),
        "where the fluid turns into hadrons");
  visit("surface_patch", s.fluid.surface_patch, Range(0.0, 2.0, "fm"),
        "the size over which surface elements are merged; 0 merges none");
  visit("test_particles", s.test_particles, ListOf(Range(1, 10'000)),
        "hadrons sampled per real one");
  visit("samples", s.samples, Range(1, 100'000), "samples per surface and test-particle number");
  visit("keep", s.keep, ListOf(Choice({"particles", "primordial", "surface"}), 0),
        "the bulky outputs to store");
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

[[noreturn]] void refuse_unknown(const std::string& key) {
  std::vector<std::string> keys{"sqrt_s"};
  const Settings defaults;
  for_each_setting(defaults, [&](const char* known, auto&&...) { keys.emplace_back(known); });
  const auto distance = [&](const std::string& known) {
    return edit_distance(lower_case(key), known);
  };
  const std::string nearest = std::ranges::min(keys, {}, distance);
  std::string message = "unknown setting '" + key + "'.";
  if (distance(nearest) <= nearest.size() / 2) message += " Did you mean '" + nearest + "'?";
  std::ranges::sort(keys);
  message += " The settings are:";
  for (const std::string& known : keys) message += " " + known;
  throw std::invalid_argument(message);
}

/// Reads a key and removes it from `given`, so that any key left over is unknown.
void consume(Json& given, const std::string& key, auto& value, const auto& rule) {
  if (!given.contains(key)) return;
  if (!rule.read(given[key], value)) {
    throw std::invalid_argument(key + " = " + given[key].dump() + " is not allowed: it takes " +
                                rule.allowed());
  }
  given.erase(key);
}

/// s = 2m (2m + E_lab).
void replace_sqrt_s(Json& given) {
  if (!given.contains("sqrt_s")) return;
  if (given.contains("elab")) throw std::invalid_argument("give elab or sqrt_s, not both");
  constexpr double pair_mass = 2 * mean_nucleon_mass;
  const auto sqrt_s = [](double elab) { return std::sqrt(pair_mass * (pair_mass + elab)); };
  std::vector<double> energies;
  consume(given, "sqrt_s", energies, ListOf(Range(sqrt_s(min_elab), sqrt_s(max_elab), "GeV")));
  for (double& energy : energies) energy = energy * energy / pair_mass - pair_mass;
  given["elab"] = energies;
}

}  // namespace

Settings Settings::from_json(std::string_view text) {
  Json given = Json::parse(text, nullptr, false);
  if (!given.is_object()) throw std::invalid_argument("the settings are not a JSON object");
  replace_sqrt_s(given);
  Settings settings;
  // Tables that are given alone run with their partners, instead of the built-in pair.
  if (!given.value("eos_tables", Json()).empty()) settings.eos.clear();
  for_each_setting(settings, [&](const char* key, auto& value, const auto& rule, const char*) {
    consume(given, key, value, rule);
  });
  if (!given.empty()) refuse_unknown(given.begin().key());
  resolve_eos(settings);
  if (settings.smearing.width < settings.smearing.spacing) {
    throw std::invalid_argument("smearing_width = " + Json(settings.smearing.width).dump() +
                                " is not allowed: it takes at least the spacing, " +
                                Json(settings.smearing.spacing).dump() + " fm");
  }
  return settings;
}

std::string Settings::to_json() const {
  Json resolved;
  for_each_setting(*this, [&](const char* key, const auto& value, const auto& rule, const char*) {
    resolved[key] = rule.write(value);
  });
  return resolved.dump();
}

std::string Settings::describe() {
  Json rows;
  const Settings defaults;
  for_each_setting(defaults,
                   [&](const char* key, const auto& value, const auto& rule, const char* meaning) {
                     rows.push_back({{"key", key},
                                     {"default", rule.write(value)},
                                     {"allowed", rule.allowed()},
                                     {"meaning", meaning}});
                   });
  return rows.dump();
}

std::string Settings::differences(const Settings& stored) const {
  const Json own = Json::parse(to_json());
  const Json other = Json::parse(stored.to_json());
  std::string text;
  for (const auto& [key, value] : own.items()) {
    if (key == "events" || key == "eos_tables" || value == other[key]) continue;
    // A file may move, since its checksum is compared.
    if (key == "initial" && starts_from_file() && stored.starts_from_file()) continue;
    text += (text.empty() ? "" : "; ") + key + " is " + value.dump() + " instead of " +
            other[key].dump();
  }
  return text;
}

bool Settings::keeps(std::string_view output) const { return std::ranges::count(keep, output) > 0; }

Collision Settings::collision(double beam_energy) const {
  return {projectile, target, beam_energy, impact_parameter[0], impact_parameter[1], start_delay};
}

Hash Settings::stream(double beam_energy, std::int64_t event, std::string_view stage) const {
  return Hash().add(seed).add(beam_energy).add(event).add(stage);
}

}  // namespace spinodal
