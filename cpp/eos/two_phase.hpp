#pragma once

#include "eos/free_energy.hpp"

namespace spinodal {

/// The difference of free energy densities over which hadrons give way to plasma at low density.
/// It is delicate: at 0.013 GeV/fm³ a spurious unstable region appears near T = 153 MeV.
inline constexpr double default_crossover_width = 0.014;

/// Hadrons and plasma, joined so that a first-order transition lies between them at low
/// temperature and a crossover at high temperature. No unstable region is removed here.
FreeEnergy two_phase(double crossover_width = default_crossover_width);

}  // namespace spinodal
