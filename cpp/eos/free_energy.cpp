#include "eos/free_energy.hpp"

#include <algorithm>
#include <cmath>

namespace spinodal {
namespace {

constexpr double relative_temperature_step = 5e-4;
/// Stands in for zero, where the chemical potential of a cold gas diverges.
constexpr double lowest_density = 1e-20;

}  // namespace

Quintic::Quintic(double from, const Jet& at_from, double to, const Jet& at_to)
    : origin_(from), coefficient_{at_from.value, at_from.slope, at_from.curvature / 2} {
  const double h = to - from;
  const Jet rest = at_to - (*this)(to);
  const double value = rest.value / (h * h * h);
  const double slope = rest.slope / (h * h);
  const double curvature = rest.curvature / h;
  coefficient_[3] = 10 * value - 4 * slope + curvature / 2;
  coefficient_[4] = (-15 * value + 7 * slope - curvature) / h;
  coefficient_[5] = (6 * value - 3 * slope + curvature / 2) / (h * h);
}

Jet Quintic::operator()(double x) const {
  x -= origin_;
  Jet jet;
  for (int power = 5; power >= 0; --power) jet = jet.horner(x, coefficient_[power]);
  return jet;
}

Thermodynamics::Thermodynamics(const FreeEnergy& free_energy, double temperature)
    : temperature_(std::max(temperature, lowest_temperature)),
      colder_(free_energy(temperature_ * (1 - relative_temperature_step))),
      isotherm_(free_energy(temperature_)),
      hotter_(free_energy(temperature_ * (1 + relative_temperature_step))) {}

ThermodynamicState Thermodynamics::at(double density) const {
  const double n = std::max(std::abs(density), lowest_density);
  const Jet f = isotherm_(n);
  const double heat = (colder_(n).value - hotter_(n).value) / (2 * relative_temperature_step);
  return {.free_energy_density = f.value,
          .pressure = n * f.slope - f.value,
          .energy_density = f.value + heat,
          .entropy_density = heat / temperature_,
          .chemical_potential = density == 0 ? 0 : std::copysign(f.slope, density)};
}

}  // namespace spinodal
