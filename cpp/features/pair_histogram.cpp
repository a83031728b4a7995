#include "features/pair_histogram.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <vector>

#include "common/numerics.hpp"
#include "common/wide_loop.hpp"

namespace spinodal {
namespace {

/// Counting is slower than measuring, so two pairs share one counter in a square of bins.
constexpr int side = pair_bins + 1;

struct Momenta {
  const float *x, *y, *z;
};

/// The counters of the pairs of particle `a` with particles i and i + count, for i from `first`.
SPINODAL_WIDE_LOOP void measure(Momenta p, std::size_t a, std::size_t first, std::size_t count,
                                std::uint32_t* __restrict counters) {
  const float x = p.x[a];
  const float y = p.y[a];
  const float z = p.z[a];
  for (std::size_t i = 0; i < count; ++i) {
    int counter = 0;
    for (const std::size_t b : {first + i, first + i + count}) {
      const float distance =
          std::sqrt(square(p.x[b] - x) + square(p.y[b] - y) + square(p.z[b] - z));
      counter = counter * side +
                std::min(static_cast<int>(distance * static_cast<float>(0.5 / pair_bin_width)),
                         pair_bins);
    }
    counters[i] = counter;
  }
}

}  // namespace

std::array<std::int64_t, pair_bins> pair_histogram(std::span<const float> px,
                                                   std::span<const float> py,
                                                   std::span<const float> pz) {
  const std::size_t count = px.size();
  constexpr std::size_t max_count = 100'000;
  if (py.size() != count || pz.size() != count) {
    throw std::invalid_argument("px, py and pz differ in length");
  }
  if (count > max_count) {
    throw std::invalid_argument("a pair histogram takes at most 100,000 particles");
  }

  // One far-off particle at the end evens up the odd rows.
  constexpr float far = 1e5F;
  const std::array given{px, py, pz};
  std::array<std::vector<float>, 3> padded;
  for (int axis = 0; axis < 3; ++axis) {
    for (const float value : given[axis]) {
      if (!(std::abs(value) < far / 2)) {
        throw std::invalid_argument("a momentum is not within ±50,000 GeV");
      }
      padded[axis].push_back(value);
    }
    padded[axis].push_back(far);
  }

  std::vector<std::uint32_t> square_of_bins(side * side);
  std::vector<std::uint32_t> counters(count / 2);
  for (std::size_t a = 0; a < count; ++a) {
    const std::size_t half = (count - a) / 2;
    measure({padded[0].data(), padded[1].data(), padded[2].data()}, a, a + 1, half,
            counters.data());
#pragma GCC unroll 8
    for (std::size_t i = 0; i < half; ++i) ++square_of_bins[counters[i]];
  }

  std::array<std::int64_t, pair_bins> histogram{};
  for (int bin = 0; bin < pair_bins; ++bin) {
    for (int other = 0; other < side; ++other) {
      histogram[bin] +=
          std::int64_t{square_of_bins[bin * side + other]} + square_of_bins[other * side + bin];
    }
  }
  return histogram;
}

}  // namespace spinodal
