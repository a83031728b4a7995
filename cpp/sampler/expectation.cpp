#include "sampler/expectation.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/constants.hpp"
#include "common/numerics.hpp"
#include "sampler/momentum.hpp"

namespace spinodal {
namespace {

constexpr double pion_mass = 0.138;

/// The Gauss-Laguerre rule for ∫ √x e^(-x) f(x) dx, up to a constant factor.
constexpr std::array<QuadratureNode, 4> laguerre{{{0.5235260767, 0.4530087466},
                                                  {2.1566487633, 0.3816169602},
                                                  {5.1373875462, 0.0507946276},
                                                  {10.1824376138, 0.0008065912}}};

struct Shell {
  /// In the rest frame. The weights of the shells sum to one.
  double energy, momentum, weight;
};

std::array<Shell, laguerre.size()> shells_of(double mass, double temperature) {
  std::array<Shell, laguerre.size()> shells{};
  double total = 0;
  for (std::size_t i = 0; i < shells.size(); ++i) {
    const double energy = mass + laguerre[i].x * temperature;
    const double root = std::sqrt(energy + mass);
    shells[i] = {energy, root * std::sqrt(energy - mass), laguerre[i].weight * energy * root};
    total += shells[i].weight;
  }
  for (Shell& shell : shells) shell.weight /= total;
  return shells;
}

/// The rapidity of the nucleon in the rest frame of a baryon that emits one pion.
double recoil_rapidity(double mass) {
  const double energy = (square(mass) + square(mean_nucleon_mass) - square(pion_mass)) / (2 * mass);
  return mass > mean_nucleon_mass + pion_mass ? std::acosh(energy / mean_nucleon_mass) : 0;
}

struct Lump {
  double density = 0, baryon_density = 0, energy_density = 0, pressure = 0;
  double mass = 0, recoil = 0;
  std::array<Shell, laguerre.size()> shells{};
};

enum LumpKind { pions, other_mesons, nucleons, other_baryons, lump_kinds };

std::array<Lump, lump_kinds> lumps_of(const ResonanceGas& gas, const GasSolution& solution) {
  std::array<Lump, lump_kinds> lumps{};
  for (std::size_t g = 0; g < gas.groups().size(); ++g) {
    const HadronGroup& group = gas.groups()[g];
    const int baryon_number = group.charges().baryon_number;
    const bool lightest =
        group.threshold() < (baryon_number == 0 ? 2 * pion_mass : mean_nucleon_mass + 0.01);
    Lump& lump = lumps[(baryon_number == 0 ? pions : nucleons) + (lightest ? 0 : 1)];
    lump.density += solution.density[g];
    lump.baryon_density += baryon_number * solution.density[g];
    lump.energy_density += solution.energy_density[g];
    lump.pressure += solution.pressure[g];
  }
  for (Lump& lump : lumps) {
    if (lump.pressure <= 0) continue;
    // From ⟨E⟩ ≈ 3T/2 + √(m² + 15T²/4), which is right to second order in T/m.
    const double temperature = lump.pressure / lump.density;
    const double mass_squared =
        square(lump.energy_density / lump.density - 1.5 * temperature) - 3.75 * square(temperature);
    lump.mass = std::sqrt(std::max(mass_squared, square(pion_mass)));
    lump.recoil = recoil_rapidity(lump.mass);
    lump.shells = shells_of(lump.mass, temperature);
  }
  return lumps;
}

struct Gaussian {
  double mean, variance;
};

/// Four shells, two cosines over the range that leaves, and four azimuths.
Gaussian rapidity_moments(const Aperture& aperture, const Lump& lump) {
  using Points = Eigen::Array<float, 4, 8>;
  Points forward;
  Points backward;
  Points weight;
  const FourVector across = aperture.to_lab(0, 0, 1, 0);
  const FourVector up = aperture.to_lab(0, 0, 0, 1);
  const Eigen::Array4f ring_forward(across.t + across.z, -across.t - across.z, up.t + up.z,
                                    -up.t - up.z);
  const Eigen::Array4f ring_backward(across.t - across.z, across.z - across.t, up.t - up.z,
                                     up.z - up.t);
  int column = 0;
  for (const Shell& shell : lump.shells) {
    const double speed = shell.momentum / shell.energy;
    const double half = (1 - aperture.lowest_cosine(speed)) / 2;
    for (const double node : {-std::numbers::inv_sqrt3, std::numbers::inv_sqrt3}) {
      const double cosine = 1 - half + half * node;
      const FourVector centre = aperture.to_lab(shell.energy, shell.momentum * cosine, 0, 0);
      const auto radius = static_cast<float>(shell.momentum * std::sqrt(1 - cosine * cosine));
      forward.col(column) = static_cast<float>(centre.t + centre.z) + radius * ring_forward;
      backward.col(column) = static_cast<float>(centre.t - centre.z) + radius * ring_backward;
      weight.col(column++) = shell.weight * half * (1 + aperture.tilt() * speed * cosine);
    }
  }
  weight /= weight.sum();
  const Points rapidity = 0.5F * (forward / backward).log();
  const float mean = (weight * rapidity).sum();
  // A recoil along the beam shifts the rapidity less by m/m_T.
  const double blur = square(lump.recoil * lump.mass) / 3 * (weight / (forward * backward)).sum();
  return {mean, (weight * (rapidity - mean).square()).sum() + blur};
}

/// The normal distribution's cumulative function, tabulated.
double normal_share(double sigmas) {
  constexpr int intervals = 1024;
  constexpr double reach = 4;
  static const auto table = [] {
    std::array<double, intervals + 2> shares{};
    for (int i = 0; i <= intervals + 1; ++i) {
      shares[i] = std::erfc(reach * (1 - 2.0 * i / intervals) / std::numbers::sqrt2) / 2;
    }
    return shares;
  }();
  const double index = (std::clamp(sigmas, -reach, reach) + reach) * (intervals / (2 * reach));
  const int i = static_cast<int>(index);
  return table[i] + (index - i) * (table[i + 1] - table[i]);
}

/// Per unit of rest-frame volume: the energy that hadrons have when their momenta follow only the
/// positive part of p·dσ, less what they have with its sign kept.
double outward_energy_gain(const Aperture& aperture, std::span<const Lump> lumps) {
  if (aperture.tilt() <= 1) return 0;
  double gain = 0;
  for (const Lump& lump : lumps) {
    if (lump.pressure <= 0) continue;
    double outward = 0;
    double outward_energy = 0;
    double signed_energy = 0;
    for (const auto& [energy, momentum, weight] : lump.shells) {
      const double speed = momentum / energy;
      // The mean cosine under the weight 1 + tilt v cos θ, with and without its negative part.
      const double signed_cosine = aperture.tilt() * speed / 3;
      const double lowest = aperture.lowest_cosine(speed);
      const double cosine = lowest > -1 ? (2 + lowest) / 3 : signed_cosine;
      const double leaving = weight * aperture.exposure(speed);
      outward += leaving;
      outward_energy += leaving * aperture.to_lab(energy, momentum * cosine, 0, 0).t;
      signed_energy += weight * aperture.to_lab(energy, momentum * signed_cosine, 0, 0).t;
    }
    gain += lump.density * (outward_energy / outward - signed_energy);
  }
  return gain;
}

void add_gaussian(const Gaussian& y, double weight, RapidityHistogram& histogram) {
  // In bins.
  const double centre = y.mean / rapidity_bin_width + rapidity_bins / 2.0;
  const double width = std::sqrt(y.variance) / rapidity_bin_width;
  const auto bin_at = [](double place) {
    return static_cast<int>(std::clamp(place, 0.0, rapidity_bins - 1.0));
  };
  const int last = bin_at(centre + 4 * width);
  const double inverse_width = 1 / width;
  double below = 0;
  for (int bin = bin_at(centre - 4 * width); bin < last; ++bin) {
    const double share = normal_share((bin + 1 - centre) * inverse_width);
    histogram[bin] += weight * (share - below);
    below = share;
  }
  histogram[last] += weight * (1 - below);
}

}  // namespace

Expectation expect(const ResonanceGas& gas, const Surface& surface,
                   std::span<const Source> sources) {
  Expectation expected;
  EnergyTerms& terms = expected.energy_terms;
  // What does not emit is this, plus the energy of all that does.
  terms.negative_flux = -surface.energy();
  for (const Source& source : sources) {
    const auto lumps = lumps_of(gas, source.gas);
    const double pressure = sum(source.gas.pressure);
    const double shortfall =
        source.gas.ground_state ? sum(source.gas.energy_density) - source.energy_density : 0;
    double previous_sum = 0;
    for (const auto& [index, share, volume_sum] : source.members) {
      const SurfaceElement& element = surface.elements[index];
      const double volume = volume_sum - previous_sum;
      previous_sum = volume_sum;
      const double gamma = element.velocity.t;
      const double own_volume = element.volume();
      const Aperture aperture(element);
      terms.ground_state += shortfall * gamma * volume;
      terms.pressure += pressure * volume * (gamma - element.normal.t / own_volume) -
                        share * (element.energy - element.energy_density * gamma * own_volume);
      terms.negative_flux += share * element.energy + volume * outward_energy_gain(aperture, lumps);
      for (const Lump& lump : std::span(lumps).subspan(nucleons)) {
        const double baryons = lump.baryon_density * volume;
        if (std::abs(baryons) > 1e-6) {
          add_gaussian(rapidity_moments(aperture, lump), baryons, expected.rapidity);
        }
      }
    }
  }
  if (const double baryons = sum(expected.rapidity); baryons * surface.charges.baryon_number > 0) {
    for (double& bin : expected.rapidity) bin *= surface.charges.baryon_number / baryons;
  }
  return expected;
}

}  // namespace spinodal
