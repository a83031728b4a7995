#include "eos/phases.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/constants.hpp"
#include "common/ideal_gas.hpp"
#include "common/numerics.hpp"

// The two phases of Randrup, arXiv:1007.1448.
namespace spinodal {
namespace {

using std::numbers::pi;

constexpr double nucleon_mass = 0.940, nucleon_states = 4;
constexpr double pion_mass = 0.140, pion_states = 3;
/// The mean field's energy per baryon is -attraction c + repulsion c², with c = ρ/ρs.
constexpr double attraction = 0.052127, repulsion = 0.019105;

/// Below this density the nucleons are classical, and their free energy is linear in ln ρ.
constexpr double dilute_density = 1e-7;
constexpr double log_density_step = 0.25;

IdealGas nucleons(double temperature, double mu) {
  return ideal_gas(Statistics::fermi, nucleon_mass, temperature, mu);
}

/// Solves dilute_density = 2 n₀ sinh(μ/T) in logarithms, since n₀ underflows in a cold gas.
double dilute_chemical_potential(double temperature) {
  const double classical_mu = nucleon_mass - 30 * temperature;
  const double log_ratio =
      std::log(dilute_density / (nucleon_states * nucleons(temperature, classical_mu).density)) +
      classical_mu / temperature;
  return temperature * (log_ratio > 30 ? log_ratio : std::asinh(std::exp(log_ratio) / 2));
}

}  // namespace

HadronPhase::HadronPhase(double temperature, double max_density) {
  const double pair_pressure = 2 * nucleon_states * nucleons(temperature, 0).pressure;
  neutral_pressure_ =
      pair_pressure + pion_states * ideal_gas(Statistics::bose, pion_mass, temperature, 0).pressure;

  Jet previous;
  double mu = dilute_chemical_potential(temperature);
  for (double density = 0; density < max_density;) {
    const IdealGas matter = nucleons(temperature, mu);
    const IdealGas antimatter = nucleons(temperature, -mu);
    density = nucleon_states * (matter.density - antimatter.density);
    const double pressure = nucleon_states * (matter.pressure + antimatter.pressure);
    const double mu_slope = temperature * (matter.density - antimatter.density) /
                            (matter.number_variance + antimatter.number_variance);
    const double slope = (pressure - pair_pressure) / density;
    const Jet jet{mu - slope, slope, mu_slope - slope};
    const double log_density = std::log(density);
    if (pieces_.empty()) {
      pieces_.emplace_back(log_density, Jet{jet.value, slope, 0}, log_density - 64,
                           Jet{jet.value - 64 * slope, slope, 0});
    } else {
      pieces_.emplace_back(log_density_.back(), previous, log_density, jet);
    }
    log_density_.push_back(log_density);
    previous = jet;
    mu += log_density_step * mu_slope;
  }
}

Jet HadronPhase::operator()(double density) const {
  const double log_density = std::log(density);
  const auto end = std::lower_bound(log_density_.begin(), log_density_.end() - 1, log_density);
  const Jet per_baryon = pieces_[end - log_density_.begin()](log_density);
  const Jet gas{density * per_baryon.value - neutral_pressure_, per_baryon.value + per_baryon.slope,
                (per_baryon.slope + per_baryon.curvature) / density};
  const double c = density / saturation_density;
  const Jet mean_field{density * c * (repulsion * c - attraction),
                       c * (3 * repulsion * c - 2 * attraction),
                       (6 * repulsion * c - 2 * attraction) / saturation_density};
  return gas + mean_field;
}

// With the quark chemical potential q = μ/3, and ħc = 1:
//   p = 37π²T⁴/90 + q²T² + q⁴/(2π²) - B,   ρ = 2 (qT² + q³/π²)/3.
Jet PlasmaPhase::operator()(double density) const {
  constexpr double volume = cube(hbar_c);
  const double t_squared = square(temperature_);
  // Cardano's root of q³ + 3aq = 2b, arranged so that nothing cancels.
  const double a = pi * pi * t_squared / 3;
  const double b = 0.75 * pi * pi * volume * density;
  const double w = square(std::cbrt(b + std::sqrt(b * b + cube(a))));
  const double q = 2 * b * w / (w * w + a * w + a * a);
  const double pressure =
      (37 * pi * pi / 90 * square(t_squared) + q * q * t_squared + square(q * q / pi) / 2) /
          volume -
      bag_constant_;
  return {3 * q * density - pressure, 3 * q, 4.5 * volume / (t_squared + 3 * square(q / pi))};
}

}  // namespace spinodal
