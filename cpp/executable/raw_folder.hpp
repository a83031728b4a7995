#pragma once

#include <map>
#include <memory>
#include <set>

#include "event/raw_file.hpp"
#include "event/settings.hpp"

namespace spinodal::executable {

/// A folder of raw files while events are added to it. Any number of jobs may share it.
class RawFolder {
 public:
  /// Throws std::invalid_argument if the folder holds events of other settings or tables.
  RawFolder(std::filesystem::path path, Settings settings, std::string eos_checksums);

  /// Whether it had this event when this job last looked.
  [[nodiscard]] bool holds(double elab, std::int64_t event) const;

  /// A file with room for this event. It describes the run from now on, even without events.
  RawWriter& file_for(double elab, std::int64_t event);
  void add_failure(double elab, std::int64_t event, const std::string& cause) const;

 private:
  void read_new_files();
  void read_file(const std::filesystem::path& file);

  std::filesystem::path path_;
  Settings settings_;
  RawHeader header_;
  std::set<std::filesystem::path> seen_;
  /// In ascending order, by beam energy.
  std::map<double, std::vector<std::int64_t>> stored_;
  std::unique_ptr<RawWriter> file_;
};

}  // namespace spinodal::executable
