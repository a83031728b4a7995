#pragma once

#include <cstdint>
#include <vector>

#include "common/simd.hpp"
#include "eos/free_energy.hpp"

namespace spinodal {

/// p(ε, ρ) as the fluid sees it: p/ε, bilinear in x = √ε / (1 + √ε) and y = |ρ|/ε.
///
/// Matter with less energy than its density needs at T = 0 is off the table. It gets the pressure
/// of cold matter at the same energy density. Beyond max_energy_density, p/ε stays constant.
class PressureTable {
 public:
  static constexpr double max_energy_density = 100;

  template <class V>
  struct Value {
    V pressure;
    /// Isentropic, and negative in the unstable region.
    V sound_speed_squared;
    /// One where the state is off the table, otherwise zero.
    V off_table;
  };

  explicit PressureTable(const FreeEnergy& free_energy);

  /// For energy_density > 0. V is double or a vector of floats.
  template <class V>
  [[nodiscard]] Value<V> look_up(V energy_density, V density) const {
    using simd::splat;
    const V root = simd::sqrt(energy_density);
    const V inverse = splat<V>(1) / (energy_density * (splat<V>(1) + root));
    const V x = energy_density * root * inverse;
    const V y = simd::abs(density) * (splat<V>(1) + root) * inverse;
    // A NaN comes out of min as its second argument, so the index is always inside the table.
    const V column = simd::min(x * splat<V>(columns / max_x), splat<V>(columns));
    const V row = simd::min(y * splat<V>(rows_per_y_), splat<V>(rows));
    const auto i = simd::to_integer(column);
    const auto j = simd::to_integer(row);
    const V across = column - simd::to_real(i);
    const V up = row - simd::to_real(j);

    V c[4];
    simd::gather_quads(cells_.data(), i * (rows + 1) + j, c);
    const V by_column = c[1] + c[3] * up;
    const V by_row = c[2] + c[3] * across;
    const V ratio = c[0] + c[2] * up + by_column * across;
    // Along an isentrope dρ/ρ = dε/(ε + p), so ε dy/dε = -y p/(ε + p), and ε dx/dε = x (1 - x)/2.
    const V slope = column * (splat<V>(0.5) - splat<V>(0.5) * x) * by_column -
                    row * by_row * ratio / (splat<V>(1) + ratio);
    return {ratio * energy_density, ratio + slope, simd::flag(c[0])};
  }

  [[nodiscard]] std::uint64_t checksum() const;

 private:
  static constexpr int columns = 960, rows = 384;
  static constexpr double max_x = 10.0 / 11;

  double rows_per_y_;
  /// Four numbers a cell: the corner's value, its two slopes and the twist. The lowest bit of the
  /// first marks a cell that is off the table, which saves the fluid a second look-up.
  std::vector<float> cells_;
};

}  // namespace spinodal
