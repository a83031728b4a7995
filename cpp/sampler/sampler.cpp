#include "sampler/sampler.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "common/memory.hpp"
#include "sampler/inflow.hpp"

namespace spinodal {
namespace {

double sum(const auto& values) { return std::reduce(values.begin(), values.end()); }

/// std::upper_bound without branches, which a random target would always mispredict.
std::size_t first_above(const std::vector<double>& sums, double target) {
  std::size_t first = 0;
  for (std::size_t length = sums.size(); length > 1; length -= length / 2) {
    first += sums[first + length / 2 - 1] <= target ? length / 2 : 0;
  }
  return first;
}

}  // namespace

Sampler::Sampler(const ResonanceGas& gas, const Surface& surface)
    : gas_(gas),
      charges_(surface.charges),
      spectators_(surface.spectators),
      yield_sums_(gas.groups().size()) {
  sources_.reserve(surface.elements.size());
  for (auto& sums : yield_sums_) sums.reserve(surface.elements.size());
  const std::vector<double> shares = emitting_shares(surface.elements);
  for (std::size_t i = 0; i < shares.size(); ++i) {
    terms_.negative_flux -= (1 - shares[i]) * surface.elements[i].energy;
    if (shares[i] > 0) add_source(surface.elements[i], shares[i]);
  }
  if (const double baryons = sum(rapidity_); baryons * charges_.baryon_number > 0) {
    for (double& bin : rapidity_) bin *= charges_.baryon_number / baryons;
  }
}

void Sampler::add_source(const SurfaceElement& element, double share) {
  const double per_baryon =
      charges_.baryon_number == 0 ? 0 : element.density / charges_.baryon_number;
  const GasSolution solution = gas_.solve(
      element.energy_density,
      {element.density, per_baryon * charges_.charge, per_baryon * charges_.strangeness});
  const Aperture aperture(element);
  const double volume = share * element.volume();
  sources_.push_back({aperture, solution.state,
                      gas_temperature::position(solution.state.temperature), element.position,
                      element.size});
  for (std::size_t g = 0; g < yield_sums_.size(); ++g) {
    std::vector<double>& sums = yield_sums_[g];
    sums.push_back((sums.empty() ? 0 : sums.back()) + volume * solution.density[g]);
  }

  const double lab_volume = volume * element.velocity.t;
  if (solution.ground_state) {
    terms_.ground_state += (sum(solution.energy_density) - element.energy_density) * lab_volume;
  }
  const double fluid_work = share * element.energy - element.energy_density * lab_volume;
  terms_.pressure += sum(solution.pressure) * (lab_volume - share * element.normal.t) - fluid_work;
  terms_.negative_flux += volume * outward_energy_gain(aperture, gas_, solution);
  add_baryon_rapidities(aperture, gas_, solution, volume, rapidity_);
}

Particle Sampler::emit(const HadronGroup& group, const Source& source, Random& random) const {
  const int member = group.draw_member(source.temperature_position, random);
  const Species& species = group.member(member);
  const double temperature = source.state.temperature;
  const double eta = source.state.eta(group);
  const Aperture& aperture = source.aperture;
  while (true) {
    // A broad hadron comes from a slightly hotter gas, and is then thinned by its Boltzmann factor.
    const auto [mass, drawn_at] = species.is_broad()
                                      ? group.draw_mass(member, source.temperature_position, random)
                                      : HadronGroup::Mass{species.mass, temperature};
    const double momentum = draw_momentum(group.statistics(), mass, drawn_at, eta, random);
    const double energy = std::sqrt(mass * mass + momentum * momentum);
    double acceptance =
        aperture.tilt() > 1 ? aperture.exposure(momentum / energy) / aperture.exposure(1) : 1;
    if (species.is_broad()) {
      acceptance *= std::exp((energy - species.min_mass) * (1 / drawn_at - 1 / temperature));
    }
    if (acceptance < 1 && random.uniform() > acceptance) continue;

    const auto within = [&](double size) { return size * random.uniform(-0.5, 0.5); };
    const FourVector offset{within(std::min(source.size, 2 * source.position.t)),
                            within(source.size), within(source.size), within(source.size / 2)};
    return {.position = source.position + offset,
            .momentum = aperture.emit(energy, momentum, random),
            .pdgcode = species.pdgcode,
            .charges = species.charges};
  }
}

Particles Sampler::sample(int test_particles, Conservation conservation, Random& random) const {
  std::vector<double> means;
  std::vector<Charges> charges;
  for (std::size_t g = 0; g < yield_sums_.size(); ++g) {
    means.push_back(sources_.empty() ? 0 : test_particles * yield_sums_[g].back());
    charges.push_back(gas_.groups()[g].charges());
  }
  const double expected = sum(means) + 1.0 * test_particles * spectators_.size();
  if (expected * sizeof(Particle) > memory_limit() / 4 || expected > 1e9) {
    throw std::invalid_argument("test_particles = " + std::to_string(test_particles) +
                                " is not allowed here: the sample would not fit in memory");
  }
  const auto counts = draw_counts(means, charges, charges_ * test_particles, conservation, random);

  Particles hadrons;
  hadrons.reserve(sum(counts) + test_particles * spectators_.size());
  for (std::size_t g = 0; g < counts.size(); ++g) {
    for (std::int64_t k = 0; k < counts[g]; ++k) {
      if (sources_.empty()) throw std::invalid_argument("an empty surface cannot emit any charge");
      const std::size_t source =
          first_above(yield_sums_[g], random.uniform() * yield_sums_[g].back());
      hadrons.push_back(emit(gas_.groups()[g], sources_[source], random));
    }
  }
  for (const Particle& spectator : spectators_)
    hadrons.insert(hadrons.end(), test_particles, spectator);
  return hadrons;
}

}  // namespace spinodal
