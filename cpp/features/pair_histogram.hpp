#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace spinodal {

inline constexpr int pair_bins = 200;
inline constexpr double pair_bin_width = 0.01;

/// Counts every pair of particles by Δp = |p_a - p_b|/2, from zero up. Pairs beyond the last bin
/// are left out.
std::array<std::int64_t, pair_bins> pair_histogram(std::span<const float> px,
                                                   std::span<const float> py,
                                                   std::span<const float> pz);

}  // namespace spinodal
