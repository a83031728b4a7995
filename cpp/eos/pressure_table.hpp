#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "common/memory.hpp"
#include "common/simd.hpp"
#include "eos/free_energy.hpp"

namespace spinodal {

/// p(ε, ρ) as the fluid sees it: p/ε, bilinear in x = √ε / (1 + √ε) and y = |ρ|/ε.
///
/// Matter with less energy than its density needs at T = 0 is off the table. It gets the pressure
/// of cold matter at the same energy density. Beyond max_energy_density, p/ε stays constant. So it
/// does beyond the free energy's domain, and both are off the table too.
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

  PressureTable(const FreeEnergy& free_energy, const Domain& domain);

  /// Where a state is in the table.
  template <class V>
  struct Place {
    V energy_density, x, column, row;
    /// The offset of each lane's cell.
    std::uint32_t cells[simd::lanes<V>];
  };

  /// For energy_density > 0. V is double or a vector of floats.
  template <class V>
  [[nodiscard]] Value<V> look_up(V energy_density, V density) const {
    Place<V> place;
    locate(energy_density, density, place);
    return read(place);
  }

  /// The two halves of look_up. Locating many states before reading any hides the cache's misses.
  template <class V>
  void locate(V energy_density, V density, Place<V>& place) const {
    using simd::splat;
    const V inverse_root = simd::inverse_sqrt(energy_density);
    const V y = simd::abs(density) * inverse_root * inverse_root;
    place.energy_density = energy_density;
    place.x = splat<V>(1) / (splat<V>(1) + inverse_root);
    // A NaN comes out of min as its second argument, so the cell is always inside the table.
    place.column = simd::min(place.x * splat<V>(columns / max_x), splat<V>(columns));
    place.row = simd::min(y * splat<V>(rows_per_y_), splat<V>(rows));
    const auto cells =
        4 * (simd::to_integer(place.column) * (rows + 1) + simd::to_integer(place.row));
    std::memcpy(place.cells, &cells, sizeof cells);
  }

  template <class V>
  [[nodiscard]] Value<V> read(const Place<V>& place) const {
    using simd::splat;
    V c[4];
    simd::gather_quads(cells_.data(), place.cells, c);
    const V across = place.column - simd::to_real(simd::to_integer(place.column));
    const V up = place.row - simd::to_real(simd::to_integer(place.row));
    const V by_column = c[1] + c[3] * up;
    const V by_row = c[2] + c[3] * across;
    const V ratio = c[0] + c[2] * up + by_column * across;
    // Along an isentrope dρ/ρ = dε/(ε + p), so ε dy/dε = -y p/(ε + p), and ε dx/dε = x (1 - x)/2.
    const V slope = place.column * (splat<V>(0.5) - splat<V>(0.5) * place.x) * by_column -
                    place.row * by_row * ratio / (splat<V>(1) + ratio);
    return {ratio * place.energy_density, ratio + slope, simd::flag(c[0])};
  }

  /// Whether some of the table lies beyond the free energy's domain.
  [[nodiscard]] bool is_bounded() const { return !beyond_.empty(); }
  /// Whether this state does, or shares a cell with one that does.
  [[nodiscard]] bool is_beyond_domain(double energy_density, double density) const;

  [[nodiscard]] std::uint64_t checksum() const;

 private:
  static constexpr int columns = 960, rows = 384;
  static constexpr double max_x = 10.0 / 11;

  double rows_per_y_;
  /// Four numbers a cell: the corner's value, its two slopes and the twist. The lowest bit of the
  /// first marks a cell that is off the table, which saves the fluid a second look-up.
  HugeVector<float> cells_;
  /// One flag a cell, or none if no cell is beyond the domain.
  std::vector<bool> beyond_;
};

}  // namespace spinodal
