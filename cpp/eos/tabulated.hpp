#pragma once

#include <vector>

#include "eos/free_energy.hpp"

namespace spinodal {

/// f(T, ρ) on a rectangular grid. Both axes rise, and need not be even.
struct FreeEnergyGrid {
  static constexpr std::size_t min_nodes = 6, max_nodes = 5000;

  std::vector<double> temperatures, densities;
  /// Indexed [temperature][density].
  std::vector<double> values;

  [[nodiscard]] Domain domain() const { return {temperatures.back(), densities.back()}; }
};

/// A free energy through the grid's values, with two continuous derivatives. Throws
/// std::invalid_argument unless the grid starts at cold, empty space and holds baryonic matter.
FreeEnergy interpolated(FreeEnergyGrid grid);

}  // namespace spinodal
