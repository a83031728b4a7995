#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <limits>

#include "common/four_vector.hpp"
#include "common/hash.hpp"

namespace spinodal {

/// One random stream: xoshiro256++ (Blackman and Vigna, 2019), started from a hash of its purpose.
///
///     Random random(Hash().add(seed).add(event).add("cascade"));
class Random {
 public:
  using result_type = std::uint64_t;

  explicit Random(Hash key);

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }

  result_type operator()() {
    const result_type result = std::rotl(state_[0] + state_[3], 23) + state_[0];
    const result_type shifted = state_[1] << 17U;
    state_[2] ^= state_[0];
    state_[3] ^= state_[1];
    state_[1] ^= state_[2];
    state_[0] ^= state_[3];
    state_[2] ^= shifted;
    state_[3] = std::rotl(state_[3], 45);
    return result;
  }

  /// Uniform in the open interval (0, 1), so its logarithm is finite.
  double uniform() { return (static_cast<double>((*this)() >> 12U) + 0.5) * 0x1p-52; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }

  /// An isotropic unit vector with t = 0.
  FourVector direction();

 private:
  std::array<result_type, 4> state_{};
};

}  // namespace spinodal
