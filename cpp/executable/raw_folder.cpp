#include "executable/raw_folder.hpp"

#include <fstream>
#include <iomanip>
#include <nlohmann/json.hpp>
#include <sstream>
#include <stdexcept>

namespace spinodal::executable {
namespace {

// A file is closed at whichever comes first. They bound the memory and what a kill can lose.
constexpr std::chrono::seconds file_duration{50};
constexpr std::size_t file_bytes = 100'000'000;

}  // namespace

RawFolder::RawFolder(std::filesystem::path path, const Settings& settings,
                     std::string eos_checksums)
    : path_(std::move(path)), header_{settings.to_json(), std::move(eos_checksums), 0, {}} {
  std::filesystem::create_directories(path_);
  for (const auto& entry : std::filesystem::directory_iterator(path_)) {
    if (entry.path().extension() != raw_extension) continue;
    const RawHeader header = read_raw_header(entry.path());
    if (const std::string changes = settings.differences(Settings::from_json(header.settings));
        !changes.empty()) {
      throw std::invalid_argument(path_.string() + " holds a run with other settings: " + changes +
                                  ". Choose another folder.");
    }
    for (const std::int64_t event : header.events) stored_.emplace(header.elab, event);
  }
}

void RawFolder::add(double elab, std::int64_t event, std::string state) {
  if (elab != header_.elab) flush();
  header_.elab = elab;
  header_.events.push_back(event);
  waiting_bytes_ += waiting_.emplace_back(std::move(state)).size();
  if (waiting_bytes_ > file_bytes ||
      std::chrono::steady_clock::now() > last_write_ + file_duration) {
    flush();
  }
}

void RawFolder::add_failure(double elab, std::int64_t event, const std::string& cause) const {
  const nlohmann::ordered_json record{{"elab", elab}, {"ev", event}, {"cause", cause}};
  std::ofstream(path_ / "failures.jsonl", std::ios::app) << record.dump() + '\n';
}

// The name stands for all of the file's events, so a job can only replace a file by its equal.
void RawFolder::flush() {
  if (waiting_.empty()) return;
  Hash events;
  for (const std::int64_t event : header_.events) events.add(event);
  std::ostringstream name;
  name << "elab" << nlohmann::json(header_.elab).dump() << "-ev" << std::setfill('0')
       << std::setw(9) << header_.events.front() << '-' << std::hex << std::setw(16)
       << events.add(header_.settings).value() << raw_extension;
  write_raw_file(path_ / name.str(), header_, waiting_);
  header_.events.clear();
  waiting_.clear();
  waiting_bytes_ = 0;
  last_write_ = std::chrono::steady_clock::now();
}

}  // namespace spinodal::executable
