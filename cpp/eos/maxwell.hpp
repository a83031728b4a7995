#pragma once

#include <vector>

#include "eos/free_energy.hpp"

namespace spinodal {

struct DensityRange {
  double low, high;
};

/// A first-order transition at one temperature.
struct Transition {
  /// Where the free energy is concave, or from the first such range to the last if one tangent
  /// spans several.
  DensityRange spinodal;
  /// Where the common tangent touches.
  DensityRange coexistence;
};

/// The transitions of an isotherm whose spinodal starts below `max_density`, by rising density.
std::vector<Transition> find_transitions(const Isotherm& isotherm, double max_density);

/// `free_energy`, replaced by its common tangent across each of those transitions. An isotherm
/// throws std::invalid_argument if a tangent would end outside the domain.
FreeEnergy maxwell_construction(FreeEnergy free_energy, double max_density, const Domain& domain);

}  // namespace spinodal
