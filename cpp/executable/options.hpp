#pragma once

#include <filesystem>
#include <span>

#include "event/settings.hpp"

namespace spinodal::executable {

extern const char* const usage;

struct Options {
  Settings settings;
  std::filesystem::path out;
  /// This job takes the events whose number leaves the remainder `shard` when divided by `shards`.
  std::int64_t shard = 0, shards = 1;
  int threads = 1;
};

/// Throws std::invalid_argument, naming the option or the key, for anything that cannot run.
Options parse_options(std::span<char* const> arguments);

}  // namespace spinodal::executable
