#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "event/event.hpp"

// Events before their decays, as the executable leaves them for `spinodal finish`. A raw file has
// one line of JSON, an index, and then the events as they lie in memory. It is no archive: only a
// build that knows its raw version reads it, on a like processor.
namespace spinodal {

inline constexpr const char* raw_extension = ".raw";
/// What follows a raw file's name for the moment in which it is created.
inline constexpr const char* unfinished_extension = ".unfinished";

struct RawHeader {
  /// As from Settings::to_json, and a JSON object of checksums by name.
  std::string settings, eos_checksums;
  double elab = 0;
  std::vector<std::int64_t> events;
};

/// Appends what it receives to `bytes`, which then stand for one initial state.
EventSink raw_sink(std::string& bytes);

/// A raw file that is whole at every moment, also while it grows: a state enters the index only
/// once it is on the disk. Throws std::system_error, naming the file, if it cannot write.
class RawWriter {
 public:
  /// Creates the file, without events.
  RawWriter(std::filesystem::path path, const RawHeader& header);
  RawWriter(const RawWriter&) = delete;
  RawWriter& operator=(const RawWriter&) = delete;
  ~RawWriter();

  [[nodiscard]] bool full() const;
  void add(std::int64_t event, std::string_view state);

 private:
  void write(std::string_view bytes, std::size_t offset) const;
  void sync() const;
  void check(bool succeeded) const;

  std::filesystem::path path_;
  int descriptor_ = -1;
  std::size_t index_offset_ = 0, states_ = 0, size_ = 0;
};

/// These throw std::invalid_argument, naming the file, if it is damaged or of another version.
RawHeader read_raw_header(const std::filesystem::path& path);
void replay_raw_file(const std::filesystem::path& path,
                     const std::function<void(std::int64_t event)>& on_state,
                     const EventSink& sink);

}  // namespace spinodal
