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

/// Below this density the baryons are classical, and their free energy is linear in ln ρ.
constexpr double dilute_density = 1e-7;
constexpr double log_density_step = 0.25;

/// Solves dilute_density = 2 n₀ sinh(μ/T) in logarithms, since n₀ underflows in a cold gas.
double dilute_chemical_potential(double mass, double states, double temperature) {
  const double classical_mu = mass - 30 * temperature;
  const IdealGas classical = ideal_gas(Statistics::fermi, mass, temperature, classical_mu);
  const double log_ratio =
      std::log(dilute_density / (states * classical.density)) + classical_mu / temperature;
  return temperature * (log_ratio > 30 ? log_ratio : std::asinh(std::exp(log_ratio) / 2));
}

}  // namespace

FermiGas::FermiGas(double mass, double states, double temperature, double max_density) {
  const auto gas = [&](double mu) { return ideal_gas(Statistics::fermi, mass, temperature, mu); };
  pair_pressure_ = 2 * states * gas(0).pressure;

  Jet previous;
  double mu = dilute_chemical_potential(mass, states, temperature);
  for (double density = 0; density < max_density;) {
    const IdealGas matter = gas(mu);
    const IdealGas antimatter = gas(-mu);
    density = states * (matter.density - antimatter.density);
    const double pressure = states * (matter.pressure + antimatter.pressure);
    const double mu_slope = temperature * (matter.density - antimatter.density) /
                            (matter.number_variance + antimatter.number_variance);
    const double slope = (pressure - pair_pressure_) / density;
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

Jet FermiGas::excess(double density) const {
  const double log_density = std::log(density);
  const auto end = std::lower_bound(log_density_.begin(), log_density_.end() - 1, log_density);
  return times_density(pieces_[end - log_density_.begin()](log_density), density);
}

std::vector<double> fermi_free_energies(double mass, double states, double temperature,
                                        std::span<const double> densities) {
  double max_density = dilute_density;
  for (const double density : densities) max_density = std::max(max_density, std::abs(density));
  const FermiGas gas(mass, states, std::max(temperature, Thermodynamics::lowest_temperature),
                     max_density);
  std::vector<double> values;
  for (const double density : densities) {
    const double excess = density == 0 ? 0 : gas.excess(std::abs(density)).value;
    values.push_back(excess - gas.pair_pressure());
  }
  return values;
}

HadronPhase::HadronPhase(double temperature, double max_density)
    : nucleons_(nucleon_mass, nucleon_states, temperature, max_density),
      neutral_pressure_(nucleons_.pair_pressure() +
                        pion_states *
                            ideal_gas(Statistics::bose, pion_mass, temperature, 0).pressure) {}

Jet HadronPhase::operator()(double density) const {
  const Jet gas = nucleons_.excess(density) - Jet{neutral_pressure_};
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
