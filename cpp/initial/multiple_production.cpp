#include "initial/multiple_production.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "initial/kinematics.hpp"

namespace spinodal::initial {
namespace {

/// The mean number of new mesons beyond the first, per GeV above the ground states' masses.
constexpr double mesons_per_energy = 0.35;
/// The root mean square of a hadron's transverse momentum, before recoil is shared out.
constexpr double transverse_momentum = 0.55;
/// Proper time, in fm/c.
constexpr double formation_time = 0.3;
/// The valence quarks that a leading hadron keeps: two of three, or one of two.
constexpr double leading_baryon_share = 2.0 / 3;
constexpr double leading_meson_share = 0.5;

/// What a strange quark costs in the weights below.
constexpr double strange_weight = 0.2;
constexpr int max_new_mesons = 12;

struct Flavour {
  std::int32_t pdgcode;
  double weight;
};

// The weights hold before the charges are required to match.
const auto baryon_flavours = std::to_array<Flavour>({{2212, 1},
                                                     {2112, 1},
                                                     {2224, 0.3},
                                                     {2214, 0.3},
                                                     {2114, 0.3},
                                                     {1114, 0.3},
                                                     {3122, 2 * strange_weight},
                                                     {3222, strange_weight / 2},
                                                     {3212, strange_weight / 2},
                                                     {3112, strange_weight / 2}});
const auto meson_flavours = std::to_array<Flavour>({{211, 1},
                                                    {111, 1},
                                                    {-211, 1},
                                                    {221, 0.3},
                                                    {213, 0.6},
                                                    {113, 0.6},
                                                    {-213, 0.6},
                                                    {223, 0.6},
                                                    {321, 2 * strange_weight},
                                                    {311, 2 * strange_weight},
                                                    {-321, strange_weight},
                                                    {-311, strange_weight},
                                                    {323, strange_weight},
                                                    {313, strange_weight},
                                                    {-323, strange_weight / 2},
                                                    {-313, strange_weight / 2}});

int draw_poisson(double mean, Random& random) {
  const double floor = std::exp(-mean);
  int count = 0;
  double product = random.uniform();
  while (product > floor) {
    product *= random.uniform();
    ++count;
  }
  return count;
}

/// Gaussian transverse momenta, shifted to sum to zero.
void draw_transverse_momenta(std::span<Hadron> hadrons, Random& random) {
  FourVector mean;
  for (Hadron& hadron : hadrons) {
    const double size = transverse_momentum * std::sqrt(-std::log(random.uniform()));
    const double azimuth = random.uniform(0, 2 * std::numbers::pi);
    hadron.momentum = {0, size * std::cos(azimuth), size * std::sin(azimuth), 0};
    mean += hadron.momentum / hadrons.size();
  }
  for (Hadron& hadron : hadrons) hadron.momentum -= mean;
}

}  // namespace

MultipleProduction::MultipleProduction(const HadronTable& hadrons, const Resonances& resonances)
    : species_(hadrons.species()), resonances_(resonances) {
  const auto options = [&](std::span<const Flavour> flavours) {
    std::vector<Option> found;
    double cumulative = 0;
    for (const auto& [pdgcode, weight] : flavours) {
      cumulative += weight;
      found.push_back({hadrons.index(pdgcode), cumulative});
    }
    return found;
  };
  baryons_ = options(baryon_flavours);
  mesons_ = options(meson_flavours);
}

bool MultipleProduction::draw_species(int first, int second, std::span<Hadron> products,
                                      Random& random) const {
  const std::array incoming{species_[first].charges, species_[second].charges};
  constexpr int max_attempts = 200;
  for (int attempt = 0; attempt < max_attempts; ++attempt) {
    Charges total;
    for (std::size_t i = 0; i < products.size(); ++i) {
      const bool leading = i < incoming.size();
      const bool baryon = leading && incoming[i].baryon_number == 1;
      const std::vector<Option>& options = baryon ? baryons_ : mesons_;
      const double draw = random.uniform() * options.back().cumulative;
      const double leading_share = baryon ? leading_baryon_share : leading_meson_share;
      products[i] = {
          .species = std::ranges::lower_bound(options, draw, {}, &Option::cumulative)->species,
          .momentum = {},
          .formation_time = formation_time,
          .unformed_share = leading ? leading_share : 0};
      total += species_[products[i].species].charges;
    }
    if (total == incoming[0] + incoming[1]) return true;
  }
  return false;
}

bool MultipleProduction::produce(int first, int second, double sqrt_s, Hadrons& products,
                                 Random& random) const {
  const int baryons = (species_[first].charges + species_[second].charges).baryon_number;
  const double available = sqrt_s - baryons * species_[baryons_[0].species].mass -
                           (2 - baryons) * species_[mesons_[0].species].mass;
  std::array<double, 2 + max_new_mesons> rapidities{1, -1};
  constexpr int max_attempts = 30;
  for (int attempt = 0; attempt < max_attempts; ++attempt) {
    const int mesons = 1 + draw_poisson(mesons_per_energy * available, random);
    products.resize(2 + std::min(mesons, max_new_mesons));
    if (!draw_species(first, second, products, random)) continue;
    for (Hadron& hadron : products) {
      hadron.mass = resonances_.draw_mass(hadron.species, INFINITY, random);
    }
    draw_transverse_momenta(products, random);
    for (std::size_t i = 2; i < products.size(); ++i) {
      rapidities[i] = random.uniform(-1, 1);
    }
    if (stretch_along_z(sqrt_s, rapidities, products)) return true;
  }
  return false;
}

}  // namespace spinodal::initial
