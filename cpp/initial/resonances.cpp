#include "initial/resonances.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "initial/choice.hpp"
#include "initial/kinematics.hpp"

namespace spinodal::initial {
namespace {

constexpr double mass_step = 0.01;
constexpr int distribution_steps = 200;
/// The momentum above which the centrifugal barrier is overcome: about ħ / (1 fm).
constexpr double barrier_momentum = 0.2;

/// Half of the six-point rule on (0, 1), as nodes and weights.
constexpr std::array<std::array<double, 2>, 3> gauss_legendre{
    {{0.0337652429, 0.0856622462}, {0.1693953068, 0.1803807865}, {0.3806904070, 0.2339569673}}};

/// How a partial width grows from its threshold: as (k / m) (k^2 / (k^2 + β^2))^L.
///
/// L is the lowest orbital momentum that the spins allow, plus one for each broad or further
/// product, since those open the channel gradually. k is taken at the products' lowest masses.
class Opening {
 public:
  Opening(const Species& parent, const Channel& channel, const std::vector<Species>& species)
      : first_(species[channel.products[0]].min_mass), rest_(channel.threshold - first_) {
    int twice_orbital = parent.degeneracy - 1;
    order_ = static_cast<int>(channel.products.size()) - 2;
    for (const int product : channel.products) {
      twice_orbital -= species[product].degeneracy - 1;
      order_ += species[product].is_broad() ? 1 : 0;
    }
    order_ += std::max(twice_orbital / 2, 0);
  }

  double operator()(double mass) const {
    const double k = pair_momentum(mass, first_, rest_);
    const double barrier = k * k / (k * k + barrier_momentum * barrier_momentum);
    double value = k / mass;
    for (int i = 0; i < order_; ++i) value *= barrier;
    return value;
  }

 private:
  double first_, rest_;
  int order_;
};

Curve over_masses(const Species& species, auto&& function) {
  if (!species.is_broad()) return {0, 1, 1, [&](double) { return function(species.mass); }};
  return {species.min_mass, species.max_mass, std::min(mass_step, species.width / 2), function};
}

}  // namespace

Resonances::Resonances(const HadronTable& hadrons)
    : species_(hadrons.species()), shapes_(species_.size()) {
  // A channel whose threshold is just below the pole would otherwise swamp the upper tail.
  constexpr double max_growth = 3;
  const auto is_photon = [&](int product) { return species_[product].mass == 0; };
  for (int index = 0; index < std::ssize(species_); ++index) {
    const Species& parent = species_[index];
    if (parent.charges.baryon_number < 0) continue;
    Shape& shape = shapes_[index];
    for (const Channel& channel : parent.channels) {
      const Opening opening(parent, channel, species_);
      const double at_pole = opening(parent.mass);
      if (at_pole == 0 || std::ranges::any_of(channel.products, is_photon)) continue;
      shape.modes.push_back({&channel, over_masses(parent, [&](double mass) {
                               const double growth = std::min(opening(mass) / at_pole, max_growth);
                               return parent.width * channel.ratio * growth;
                             })});
    }
    shape.width = over_masses(parent, [&](double mass) {
      double total = 0;
      for (const Mode& mode : shape.modes) total += mode.width(mass);
      return total;
    });
    if (parent.is_broad()) tabulate_distribution(index);
  }
}

void Resonances::tabulate_distribution(int species) {
  const Species& state = species_[species];
  const double step = (state.max_mass - state.min_mass) / distribution_steps;
  std::vector<double> below{0};
  for (int i = 0; i < distribution_steps; ++i) {
    below.push_back(below.back() +
                    step * spectral_function(species, state.min_mass + (i + 0.5) * step));
  }
  const double area = below.back();
  for (double& fraction : below) fraction /= area;
  shapes_[species].area = area;
  shapes_[species].below = std::move(below);
}

double Resonances::spectral_function(int species, double mass) const {
  const Species& state = species_[species];
  if (mass <= state.min_mass || mass > state.max_mass) return 0;
  const double damping = mass * width(species, mass);
  const double offset = mass * mass - state.mass * state.mass;
  return 2 / std::numbers::pi * mass * damping / (offset * offset + damping * damping);
}

double Resonances::fraction_below(int species, double mass) const {
  const Species& state = species_[species];
  if (mass <= state.min_mass) return 0;
  const double place =
      distribution_steps * (mass - state.min_mass) / (state.max_mass - state.min_mass);
  if (place >= distribution_steps) return 1;
  const int i = static_cast<int>(place);
  const std::vector<double>& below = shapes_[species].below;
  return below[i] + (place - i) * (below[i + 1] - below[i]);
}

double Resonances::quantile(int species, double fraction) const {
  const Species& state = species_[species];
  const std::vector<double>& below = shapes_[species].below;
  const auto above = std::upper_bound(below.begin(), below.end() - 1, fraction);
  const double place = (above - below.begin()) - (*above - fraction) / (*above - *(above - 1));
  return state.min_mass + (state.max_mass - state.min_mass) * place / distribution_steps;
}

double Resonances::integrate(int species, double limit, auto&& function) const {
  if (!species_[species].is_broad()) return function(species_[species].mass);

  const double open = fraction_below(species, limit);
  if (open == 0) return 0;
  double sum = 0;
  for (const auto [node, weight] : gauss_legendre) {
    sum += weight * (function(quantile(species, open * node)) +
                     function(quantile(species, open * (1 - node))));
  }
  return sum * open * shapes_[species].area;
}

double Resonances::mean_momentum(double sqrt_s, int first, int second) const {
  return integrate(first, sqrt_s - species_[second].min_mass, [&](double first_mass) {
    return integrate(second, sqrt_s - first_mass, [&](double second_mass) {
      return pair_momentum(sqrt_s, first_mass, second_mass);
    });
  });
}

double Resonances::draw_mass(int species, double limit, Random& random) const {
  if (!species_[species].is_broad()) return species_[species].mass;
  return quantile(species, random.uniform() * fraction_below(species, limit));
}

bool Resonances::draw_masses(double sqrt_s, std::span<Hadron> hadrons, Random& random) const {
  const auto lowest = [&](const Hadron& hadron) { return species_[hadron.species].min_mass; };
  double room = sqrt_s;
  for (const Hadron& hadron : hadrons) room -= lowest(hadron);
  if (room <= 0) return false;

  const double max_momentum = pair_momentum(sqrt_s, lowest(hadrons[0]), lowest(hadrons[1]));
  constexpr int max_attempts = 200;
  for (int attempt = 0; attempt < max_attempts; ++attempt) {
    double total = 0;
    for (Hadron& hadron : hadrons) {
      hadron.mass = draw_mass(hadron.species, lowest(hadron) + room, random);
      total += hadron.mass;
    }
    if (total >= sqrt_s) continue;
    if (hadrons.size() > 2) return true;
    const double momentum = pair_momentum(sqrt_s, hadrons[0].mass, hadrons[1].mass);
    if (momentum >= max_momentum * random.uniform()) return true;
  }
  return false;
}

bool Resonances::decay(const Hadron& parent, Hadrons& products, Random& random) const {
  const Mode* mode = choose(
      modes(parent.species),
      [&](const Mode& m) { return parent.mass > m.channel->threshold ? m.width(parent.mass) : 0; },
      random);
  if (mode == nullptr) return false;
  products.clear();
  for (const int species : mode->channel->products) {
    products.push_back({.species = species, .momentum = {}});
  }
  if (!draw_masses(parent.mass, products, random)) return false;
  fill_phase_space(parent.mass, products, random);
  return true;
}

}  // namespace spinodal::initial
