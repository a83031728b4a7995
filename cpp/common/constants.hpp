#pragma once

// Every quantity in the library is in GeV and fm.
namespace spinodal {

inline constexpr double hbar_c = 0.1973269804;
inline constexpr double saturation_density = 0.153;
inline constexpr double saturation_energy_density = 0.1438;
/// The mean of the proton's and the neutron's mass.
inline constexpr double mean_nucleon_mass = 0.938919;

}  // namespace spinodal
