#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "event/event.hpp"

// Events before their decays, as the executable leaves them for `spinodal finish`. A raw file has
// one line of JSON, and then the events as they lie in memory. It is no archive: only a build of
// the same raw version on a like processor reads it.
namespace spinodal {

inline constexpr const char* raw_extension = ".raw";

struct RawHeader {
  /// As from Settings::to_json, and a JSON object of checksums by name.
  std::string settings, eos_checksums;
  double elab = 0;
  std::vector<std::int64_t> events;
};

/// Appends what it receives to `bytes`, which then stand for one initial state.
EventSink raw_sink(std::string& bytes);

/// Writes a file that appears only once it is complete and on the disk, with one state for each of
/// the header's events.
void write_raw_file(const std::filesystem::path& path, const RawHeader& header,
                    const std::vector<std::string>& states);

/// These throw std::invalid_argument, naming the file, if it is damaged or of another version.
RawHeader read_raw_header(const std::filesystem::path& path);
void replay_raw_file(const std::filesystem::path& path,
                     const std::function<void(std::int64_t event)>& on_state,
                     const EventSink& sink);

}  // namespace spinodal
