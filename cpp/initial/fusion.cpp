#include "initial/fusion.hpp"

#include <algorithm>
#include <numbers>

#include "common/constants.hpp"
#include "initial/choice.hpp"

namespace spinodal::initial {

Fusion::Fusion(const HadronTable& hadrons, const Resonances& resonances)
    : resonances_(resonances),
      species_count_(static_cast<int>(hadrons.species().size())),
      entrance_index_(species_count_ * species_count_, -1) {
  const std::vector<Species>& species = hadrons.species();
  for (int resonance = 0; resonance < species_count_; ++resonance) {
    if (!species[resonance].is_broad()) continue;
    for (const auto& [channel, width] : resonances.modes(resonance)) {
      if (channel->products.size() != 2) continue;
      const int first = channel->products[0];
      const int second = channel->products[1];
      int& index = entrance_index_[first * species_count_ + second];
      if (index < 0) {
        index = static_cast<int>(entrances_.size());
        entrance_index_[second * species_count_ + first] = index;
        entrances_.push_back({first, second, {}, {}});
      }
      entrances_[index].routes.push_back({resonance, species[resonance].degeneracy, &width});
    }
  }
  for (Entrance& entrance : entrances_) tabulate(entrance, species);
}

double Fusion::weight(const Route& route, double sqrt_s) const {
  return route.degeneracy *
         (*route.partial_width)(sqrt_s)*resonances_.spectral_function(route.resonance, sqrt_s);
}

void Fusion::tabulate(Entrance& entrance, const std::vector<Species>& species) const {
  using std::numbers::pi;
  const Species& first = species[entrance.first];
  const Species& second = species[entrance.second];
  const double factor = (entrance.first == entrance.second ? 2 : 1) * 2 * pi * pi * hbar_c *
                        hbar_c / (millibarn * first.degeneracy * second.degeneracy);
  const double threshold = first.min_mass + second.min_mass;
  double top = threshold;
  double step = 0.02;
  for (const Route& route : entrance.routes) {
    top = std::max(top, species[route.resonance].max_mass);
    step = std::min(step, species[route.resonance].width / 10);
  }
  entrance.strength = Curve(threshold, top + step, step, [&](double sqrt_s) {
    double sum = 0;
    for (const Route& route : entrance.routes) sum += weight(route, sqrt_s);
    if (sum == 0) return 0.0;
    const double momentum = resonances_.mean_momentum(sqrt_s, entrance.first, entrance.second);
    return momentum > 0 ? factor * sum / momentum : 0.0;
  });
}

bool Fusion::fuse(int first, int second, double sqrt_s, Hadrons& products, Random& random) const {
  const int entrance = entrance_index_[first * species_count_ + second];
  if (entrance < 0) return false;
  const Route* route = choose(
      entrances_[entrance].routes, [&](const Route& r) { return weight(r, sqrt_s); }, random);
  if (route == nullptr) return false;
  products.assign({{.species = route->resonance, .mass = sqrt_s, .momentum = {sqrt_s, 0, 0, 0}}});
  return true;
}

}  // namespace spinodal::initial
