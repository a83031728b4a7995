#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <string_view>

namespace spinodal {

/// A 64-bit digest of a sequence of values, the same on every platform. Not cryptographic.
///
///     std::uint64_t key = Hash().add(seed).add(3.5).add("cascade").value();
class Hash {
 public:
  /// Each word goes through the finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
  Hash& add(std::integral auto word) {
    std::uint64_t z = (state_ ^ static_cast<std::uint64_t>(word)) + 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27U)) * 0x94d049bb133111ebU;
    state_ = z ^ (z >> 31U);
    return *this;
  }
  Hash& add(double number) { return add(std::bit_cast<std::uint64_t>(number)); }
  Hash& add(std::string_view text) {
    for (const char letter : text) add(static_cast<unsigned char>(letter));
    return add(text.size());
  }

  [[nodiscard]] std::uint64_t value() const { return state_; }

 private:
  std::uint64_t state_ = 0;
};

}  // namespace spinodal
