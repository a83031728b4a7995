#pragma once

#include <cstdint>
#include <vector>

#include "common/four_vector.hpp"

namespace spinodal::initial {

inline constexpr std::int32_t proton_code = 2212, neutron_code = 2112;
/// In fm^2.
inline constexpr double millibarn = 0.1;

/// What enters or leaves a reaction.
struct Hadron {
  /// A position in HadronTable::species().
  int species = 0;
  /// The invariant mass. It is off the pole for a resonance, and lowered for a bound nucleon.
  double mass = 0;
  FourVector momentum;
  /// The proper time that it takes to form, and the part of its cross section that it has so long.
  double formation_time = 0, unformed_share = 1;
  /// The density of other baryons in its rest frame. Only that of a baryon resonance is used.
  double surrounding_density = 0;
};

using Hadrons = std::vector<Hadron>;

}  // namespace spinodal::initial
