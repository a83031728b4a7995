#pragma once

#include <functional>
#include <limits>

#include "common/constants.hpp"

namespace spinodal {

/// No transition is looked for above this.
inline constexpr double highest_density = 100 * saturation_density;
/// No model binds baryons below this.
inline constexpr double min_energy_per_baryon = 0.25;

/// A function's value and first two derivatives at one point.
struct Jet {
  double value = 0, slope = 0, curvature = 0;

  friend Jet operator+(const Jet& a, const Jet& b) {
    return {a.value + b.value, a.slope + b.slope, a.curvature + b.curvature};
  }
  friend Jet operator-(const Jet& a, const Jet& b) {
    return {a.value - b.value, a.slope - b.slope, a.curvature - b.curvature};
  }
  /// The jet of this function times x, plus a constant: a step of Horner's scheme.
  [[nodiscard]] Jet horner(double x, double constant) const {
    return {value * x + constant, slope * x + value, curvature * x + 2 * slope};
  }
};

/// The jet of ρ g in ρ, from that of g in ln ρ.
inline Jet times_density(const Jet& g, double density) {
  return {density * g.value, g.value + g.slope, (g.slope + g.curvature) / density};
}

/// The fifth-order polynomial that has given jets at two points.
class Quintic {
 public:
  Quintic(double from, const Jet& at_from, double to, const Jet& at_to);
  Jet operator()(double x) const;

 private:
  double origin_;
  double coefficient_[6];
};

/// The free energy density at one temperature, against a positive baryon density.
/// The slope is the chemical potential.
using Isotherm = std::function<Jet(double density)>;

/// f(T, ρ), one isotherm at a time, since setting one up costs far more than evaluating it.
using FreeEnergy = std::function<Isotherm(double temperature)>;

/// How far a free energy is known. The defaults are those of a formula.
struct Domain {
  double max_temperature = 1.5;
  double max_density = std::numeric_limits<double>::infinity();
};

struct ThermodynamicState {
  double free_energy_density, pressure, energy_density, entropy_density, chemical_potential;
};

/// Everything that follows from f at one temperature. The entropy is a central difference.
class Thermodynamics {
 public:
  /// Colder matter is evaluated at this temperature, 10 keV.
  static constexpr double lowest_temperature = 1e-5;

  Thermodynamics(const FreeEnergy& free_energy, double temperature);
  [[nodiscard]] ThermodynamicState at(double density) const;

 private:
  double temperature_;
  Isotherm colder_, isotherm_, hotter_;
};

}  // namespace spinodal
