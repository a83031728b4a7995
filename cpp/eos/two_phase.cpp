#include "eos/two_phase.hpp"

#include <algorithm>
#include <cmath>

#include "common/constants.hpp"
#include "common/numerics.hpp"
#include "eos/phases.hpp"

namespace spinodal {
namespace {

/// A smooth max(x, 0).
double soft_ramp(double x, double width) {
  return std::max(x, 0.0) + width * std::log1p(std::exp(-std::abs(x) / width));
}

/// A smooth minimum of the two free energies, which is the crossover at low density.
Jet blend(const Jet& hadrons, const Jet& plasma, double width) {
  const Jet gap = hadrons - plasma;
  const double share = 1 / (1 + std::exp(-gap.value / width));
  return {
      hadrons.value - soft_ramp(gap.value, width), hadrons.slope - share * gap.slope,
      hadrons.curvature - share * gap.curvature - share * (1 - share) * square(gap.slope) / width};
}

Isotherm two_phase_isotherm(double temperature, double crossover_width) {
  // The knots are 4.2 and 10.5 ρs at T = 0, as published. Their fall with temperature is a fit to
  // the published phase boundaries.
  const double low = saturation_density *
                     (0.87 + soft_ramp(3.33 * (1 - std::pow(temperature / 0.179, 3.35)), 0.21));
  const double high = saturation_density *
                      (3.96 + soft_ramp(6.54 * (1 - std::pow(temperature / 0.1296, 3.05)), 1.5));
  const HadronPhase hadrons(temperature, low);
  const PlasmaPhase plasma(temperature);
  const Quintic join(low, blend(hadrons(low), plasma(low), crossover_width) - plasma(low), high,
                     Jet{});
  return [=](double density) {
    if (density >= high) return plasma(density);
    if (density > low) return plasma(density) + join(density);
    return blend(hadrons(density), plasma(density), crossover_width);
  };
}

}  // namespace

FreeEnergy two_phase(double crossover_width) {
  return [=](double temperature) { return two_phase_isotherm(temperature, crossover_width); };
}

}  // namespace spinodal
