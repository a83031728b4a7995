#include "executable/raw_folder.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <iomanip>
#include <nlohmann/json.hpp>
#include <random>
#include <sstream>
#include <stdexcept>
#include <system_error>

namespace spinodal::executable {
namespace {

using Json = nlohmann::ordered_json;

/// A raw file is unfinished for one short write, so one of this age is a dead job's.
void remove_if_stale(const std::filesystem::path& file) {
  std::error_code gone;
  const auto written = std::filesystem::last_write_time(file, gone);
  if (!gone && written < std::chrono::file_clock::now() - std::chrono::hours(1)) {
    std::filesystem::remove(file, gone);
  }
}

}  // namespace

RawFolder::RawFolder(std::filesystem::path path, Settings settings, std::string eos_checksums)
    : path_(std::move(path)),
      settings_(std::move(settings)),
      header_{settings_.to_json(), std::move(eos_checksums), 0, {}} {
  std::filesystem::create_directories(path_);
  read_new_files();
}

bool RawFolder::holds(double elab, std::int64_t event) const {
  const auto events = stored_.find(elab);
  return events != stored_.end() && std::ranges::binary_search(events->second, event);
}

RawWriter& RawFolder::file_for(double elab, std::int64_t event) {
  if (file_ && !file_->full() && header_.elab == elab) return *file_;
  header_.elab = elab;
  // Two jobs, even on two machines, may start at the same event.
  std::ostringstream name;
  name << "elab" << Json(elab).dump() << "-ev" << std::setfill('0') << std::setw(9) << event << '-'
       << std::hex << std::setw(8) << std::random_device()() << raw_extension;
  file_ = std::make_unique<RawWriter>(path_ / name.str(), header_);
  // Of two jobs that start together with other settings, at least one now sees the other's file.
  read_new_files();
  return *file_;
}

void RawFolder::add_failure(double elab, std::int64_t event, const std::string& cause) const {
  const Json record{{"elab", elab}, {"ev", event}, {"cause", cause}};
  const std::string line = record.dump(-1, ' ', true, Json::error_handler_t::replace) + '\n';
  const std::filesystem::path file = path_ / "failures.jsonl";
  const int descriptor = open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0666);
  // Appending alone is not atomic on NFS.
  const bool written = descriptor >= 0 && lockf(descriptor, F_LOCK, 0) == 0 &&
                       write(descriptor, line.data(), line.size()) == std::ssize(line);
  close(descriptor);
  if (!written) throw std::runtime_error("cannot write " + file.string());
}

void RawFolder::read_new_files() {
  for (const auto& entry : std::filesystem::directory_iterator(path_)) {
    const std::filesystem::path& file = entry.path();
    if (file.extension() == raw_extension && seen_.insert(file).second) read_file(file);
    if (file.extension() == unfinished_extension && file.stem().extension() == raw_extension) {
      remove_if_stale(file);
    }
  }
  for (auto& [elab, events] : stored_) std::ranges::sort(events);
}

void RawFolder::read_file(const std::filesystem::path& file) {
  const RawHeader header = read_raw_header(file);
  std::string changes = settings_.differences(Settings::from_json(header.settings));
  if (changes.empty() && header.eos_checksums != header_.eos_checksums) {
    changes = "the checksums of the EoS are " + header_.eos_checksums + " instead of " +
              header.eos_checksums;
  }
  if (!changes.empty()) {
    throw std::invalid_argument(path_.string() + " holds a run with other settings: " + changes +
                                ". Choose another folder.");
  }
  std::ranges::copy(header.events, std::back_inserter(stored_[header.elab]));
}

}  // namespace spinodal::executable
