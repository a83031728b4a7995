#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "event/settings.hpp"

namespace spinodal::executable {

extern const char* const usage;

struct Options {
  Settings settings;
  std::filesystem::path out;
  /// This job takes the events whose number leaves the remainder `shard` when divided by `shards`.
  std::int64_t shard = 0, shards = 1;
  /// If it is given, only these of the shard's events.
  std::optional<std::vector<std::int64_t>> only;
  int threads = 1;

  /// How many events this job takes at each beam energy, and the number of each.
  [[nodiscard]] std::int64_t event_count() const {
    return only ? std::ssize(*only) : (settings.events - shard + shards - 1) / shards;
  }
  [[nodiscard]] std::int64_t event(std::int64_t place) const {
    return only ? (*only)[place] : shard + place * shards;
  }
};

/// Throws std::invalid_argument, naming the option or the key, for anything that cannot run.
Options parse_options(std::span<char* const> arguments);

}  // namespace spinodal::executable
