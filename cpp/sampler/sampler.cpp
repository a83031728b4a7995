#include "sampler/sampler.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <stdexcept>

#include "common/memory.hpp"
#include "common/numerics.hpp"
#include "sampler/momentum.hpp"

namespace spinodal {
namespace {

/// An item, by its step in a running sum. This is std::upper_bound without branches, which a random
/// target would always mispredict.
template <class Item>
const Item& draw_item(const std::vector<Item>& items, auto&& running_sum, Random& random) {
  const double target = random.uniform() * std::invoke(running_sum, items.back());
  const Item* first = items.data();
  for (std::size_t length = items.size(); length > 1; length -= length / 2) {
    const auto beyond =
        static_cast<std::size_t>(std::invoke(running_sum, first[length / 2 - 1]) <= target);
    first += (length / 2) & -beyond;
  }
  return *first;
}

Particle emit(const HadronGroup& group, const GasState& state, const SurfaceElement& element,
              Random& random) {
  const double temperature = state.temperature;
  const bool classical = group.statistics() == Statistics::boltzmann;
  const double temperature_position = classical ? gas_temperature::position(temperature) : 0;
  const int member = group.draw_member(temperature_position, random);
  const Species& species = group.member(member);
  const double eta = state.eta(group);
  const Aperture aperture(element);
  while (true) {
    // A broad hadron comes from a slightly hotter gas, and is then thinned by its Boltzmann factor.
    const auto [mass, drawn_at] = species.is_broad()
                                      ? group.draw_mass(member, temperature_position, random)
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
    const FourVector offset{within(std::min(element.size, 2 * element.position.t)),
                            within(element.size), within(element.size), within(element.size / 2)};
    return {.position = element.position + offset,
            .momentum = aperture.emit(energy, momentum, random),
            .pdgcode = species.pdgcode,
            .charges = species.charges};
  }
}

}  // namespace

Sampler::Sampler(const ResonanceGas& gas, const Surface& surface)
    : gas_(gas),
      surface_(surface),
      sources_(find_sources(gas, surface)),
      yield_sums_(gas.groups().size()) {
  for (std::size_t g = 0; g < yield_sums_.size(); ++g) {
    yield_sums_[g].reserve(sources_.size());
    double yield = 0;
    for (const Source& source : sources_) {
      yield_sums_[g].push_back(yield += source.volume() * source.gas.density[g]);
    }
  }
}

Particles Sampler::sample(int test_particles, Conservation conservation, Random& random) const {
  std::vector<double> means;
  std::vector<Charges> charges;
  for (std::size_t g = 0; g < yield_sums_.size(); ++g) {
    means.push_back(sources_.empty() ? 0 : test_particles * yield_sums_[g].back());
    charges.push_back(gas_.groups()[g].charges());
  }
  const double expected = sum(means) + 1.0 * test_particles * surface_.spectators.size();
  if (expected * sizeof(Particle) > memory_limit() / 4 || expected > 1e9) {
    throw std::invalid_argument("test_particles = " + std::to_string(test_particles) +
                                " is not allowed here: the sample would not fit in memory");
  }
  const auto counts =
      draw_counts(means, charges, surface_.charges * test_particles, conservation, random);

  Particles hadrons;
  hadrons.reserve(sum(counts) + test_particles * surface_.spectators.size());
  if (sources_.empty() && sum(counts) > 0) {
    throw std::invalid_argument("an empty surface cannot emit any charge");
  }
  // Each search has a loop of its own, so that the processor overlaps those of several hadrons.
  std::vector<const Source*> sources;
  std::vector<const SurfaceElement*> elements;
  for (std::size_t g = 0; g < counts.size(); ++g) {
    sources.resize(counts[g]);
    elements.clear();
    for (const Source*& source : sources) {
      source =
          &sources_[&draw_item(yield_sums_[g], std::identity(), random) - yield_sums_[g].data()];
    }
    for (const Source* source : sources) {
      const auto& member = draw_item(source->members, &Source::Member::volume_sum, random);
      elements.push_back(&surface_.elements[member.element]);
    }
    for (std::size_t k = 0; k < sources.size(); ++k) {
      hadrons.push_back(emit(gas_.groups()[g], sources[k]->gas.state, *elements[k], random));
    }
  }
  for (const Particle& spectator : surface_.spectators) {
    hadrons.insert(hadrons.end(), test_particles, spectator);
  }
  return hadrons;
}

}  // namespace spinodal
