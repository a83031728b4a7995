#pragma once

#include <chrono>
#include <set>

#include "event/raw_file.hpp"
#include "event/settings.hpp"

namespace spinodal::executable {

/// A folder of raw files while events are added to it. Any number of jobs may share it.
class RawFolder {
 public:
  /// Throws std::invalid_argument if the folder holds events of other settings.
  RawFolder(std::filesystem::path path, const Settings& settings, std::string eos_checksums);

  /// Whether it had this event at the start.
  [[nodiscard]] bool holds(double elab, std::int64_t event) const {
    return stored_.contains({elab, event});
  }

  void add(double elab, std::int64_t event, std::string state);
  void add_failure(double elab, std::int64_t event, const std::string& cause) const;
  /// Writes the waiting events.
  void flush();

 private:
  std::filesystem::path path_;
  std::set<std::pair<double, std::int64_t>> stored_;
  RawHeader header_;
  std::vector<std::string> waiting_;
  std::size_t waiting_bytes_ = 0;
  std::chrono::steady_clock::time_point last_write_ = std::chrono::steady_clock::now();
};

}  // namespace spinodal::executable
