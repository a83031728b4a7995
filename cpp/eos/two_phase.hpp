#pragma once

#include "eos/free_energy.hpp"

namespace spinodal {

/// Hadrons and plasma, joined so that a first-order transition lies between them at low
/// temperature and a crossover at high temperature. No unstable region is removed here.
Isotherm two_phase_isotherm(double temperature);

}  // namespace spinodal
