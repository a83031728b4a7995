#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <utility>

#ifdef __SSE2__
#include <immintrin.h>
#endif

// The few operations that let one kernel serve `double` and vectors of floats. Arithmetic,
// comparisons and `condition ? a : b` come from the compiler's vector extension.
//
// Each source file sees only the vector that its own compiler flags allow. The vectors differ in
// width, so a function compiled for one instruction set never shares a symbol with another's.
namespace spinodal::simd {

#if defined(__AVX512F__)
inline constexpr int vector_bytes = 64;
#elif defined(__AVX2__)
inline constexpr int vector_bytes = 32;
#else
inline constexpr int vector_bytes = 16;
#endif

using Quad = float __attribute__((vector_size(16)));
using Floats = float __attribute__((vector_size(vector_bytes)));
using Ints = std::int32_t __attribute__((vector_size(vector_bytes)));

/// The type of one lane.
template <class V>
using Lane = std::conditional_t<std::same_as<V, double>, double, float>;

template <class V>
inline constexpr int lanes = std::same_as<V, double> ? 1 : vector_bytes / 4;

template <class V>
V splat(double value) {
  return static_cast<Lane<V>>(value) - V{};
}

template <class V>
V load(const Lane<V>* from) {
  V value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class V>
void store(Lane<V>* to, V value) {
  std::memcpy(to, &value, sizeof value);
}

inline double min(double a, double b) { return a < b ? a : b; }
inline double max(double a, double b) { return a > b ? a : b; }
inline double sqrt(double x) { return std::sqrt(x); }
inline double inverse_sqrt(double x) { return 1 / std::sqrt(x); }
inline double abs(double x) { return std::abs(x); }
inline int count(bool holds) { return holds ? 1 : 0; }
inline double sum(double x) { return x; }
inline double largest(double x) { return x; }
inline int to_integer(double x) { return static_cast<int>(x); }
inline double to_real(int i) { return i; }
/// The lowest bit of a float, as 0 or 1.
inline double flag(double x) { return std::bit_cast<std::uint32_t>(static_cast<float>(x)) & 1U; }
inline void gather_quads(const float* table, const std::uint32_t* at, double (&quad)[4]) {
  std::copy_n(table + *at, 4, quad);
}

#if defined(__AVX512F__)
// The masked forms avoid a false warning about an undefined operand in GCC 12's plain ones.
inline Floats min(Floats a, Floats b) { return _mm512_maskz_min_ps(0xffff, a, b); }
inline Floats max(Floats a, Floats b) { return _mm512_maskz_max_ps(0xffff, a, b); }
inline Floats sqrt(Floats x) { return _mm512_maskz_sqrt_ps(0xffff, x); }
inline int count(Ints holds) { return __builtin_popcount(_mm512_movepi32_mask(__m512i(holds))); }
#elif defined(__AVX2__)
inline Floats min(Floats a, Floats b) { return _mm256_min_ps(a, b); }
inline Floats max(Floats a, Floats b) { return _mm256_max_ps(a, b); }
inline Floats sqrt(Floats x) { return _mm256_sqrt_ps(x); }
inline int count(Ints holds) { return __builtin_popcount(_mm256_movemask_ps(Floats(holds))); }
#else
#ifdef __SSE2__
inline Floats min(Floats a, Floats b) { return _mm_min_ps(a, b); }
inline Floats max(Floats a, Floats b) { return _mm_max_ps(a, b); }
#else
inline Floats min(Floats a, Floats b) { return a < b ? a : b; }
inline Floats max(Floats a, Floats b) { return a > b ? a : b; }
#endif
inline Floats sqrt(Floats x) {
  return Floats{std::sqrt(x[0]), std::sqrt(x[1]), std::sqrt(x[2]), std::sqrt(x[3])};
}
inline int count(Ints holds) { return -(holds[0] + holds[1] + holds[2] + holds[3]); }
#endif

/// To within a few units in the last place: the processor's estimate and one Newton step.
inline Floats inverse_sqrt(Floats x) {
#if defined(__AVX512F__)
  const Floats estimate = _mm512_maskz_rsqrt14_ps(0xffff, x);
#elif defined(__AVX2__)
  const Floats estimate = _mm256_rsqrt_ps(x);
#else
  const Floats estimate = 1 / sqrt(x);
#endif
  return estimate * (1.5F - 0.5F * x * estimate * estimate);
}

inline Floats abs(Floats x) { return Floats(Ints(x) & 0x7fffffff); }
inline Ints to_integer(Floats x) { return __builtin_convertvector(x, Ints); }
inline Floats to_real(Ints i) { return __builtin_convertvector(i, Floats); }
inline Floats flag(Floats x) { return to_real(Ints(x) & 1); }

inline double sum(Floats x) {
  double total = 0;
  for (int i = 0; i < lanes<Floats>; ++i) total += x[i];
  return total;
}

inline double largest(Floats x) {
  float most = x[0];
  for (int i = 1; i < lanes<Floats>; ++i) most = x[i] > most ? x[i] : most;
  return most;
}

/// quad[k][lane] = table[at[lane] + k]: one 16-byte load a lane, then a transposition, which
/// is several times faster than four hardware gathers.
inline void gather_quads(const float* table, const std::uint32_t* at, Floats (&quad)[4]) {
  const auto of_lane = [&](int lane) {
    Quad entry;
    std::memcpy(&entry, table + at[lane], sizeof entry);
    return entry;
  };

  Floats row[4];
  for (int k = 0; k < 4; ++k) {
#if defined(__AVX512F__)
    row[k] = _mm512_maskz_broadcast_f32x4(0xffff, of_lane(k));
    row[k] = _mm512_mask_broadcast_f32x4(row[k], 0x00f0, of_lane(k + 4));
    row[k] = _mm512_mask_broadcast_f32x4(row[k], 0x0f00, of_lane(k + 8));
    row[k] = _mm512_mask_broadcast_f32x4(row[k], 0xf000, of_lane(k + 12));
#elif defined(__AVX2__)
    row[k] = _mm256_set_m128(of_lane(k + 4), of_lane(k));
#else
    row[k] = of_lane(k);
#endif
  }

  // Within each group of four lanes: elements `first` and `first + 2` of a, then those of b.
  const auto alternate = []<int first>(Floats a, Floats b) {
    return [&]<int... i>(std::integer_sequence<int, i...>) {
      return __builtin_shufflevector(
          a, b, (i / 4 * 4 + first + i % 2 * 2 + i % 4 / 2 * lanes<Floats>)...);
    }(std::make_integer_sequence<int, lanes<Floats>>());
  };
  const Floats even_low = alternate.operator()<0>(row[0], row[1]);
  const Floats odd_low = alternate.operator()<1>(row[0], row[1]);
  const Floats even_high = alternate.operator()<0>(row[2], row[3]);
  const Floats odd_high = alternate.operator()<1>(row[2], row[3]);
  quad[0] = alternate.operator()<0>(even_low, even_high);
  quad[1] = alternate.operator()<0>(odd_low, odd_high);
  quad[2] = alternate.operator()<1>(even_low, even_high);
  quad[3] = alternate.operator()<1>(odd_low, odd_high);
}

}  // namespace spinodal::simd
