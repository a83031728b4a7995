#include "initial/reactions.hpp"

#include <algorithm>
#include <cmath>

#include "initial/kinematics.hpp"
#include "initial/measured_cross_sections.hpp"

namespace spinodal::initial {
namespace {

/// b in dσ/dt ∝ exp(b t) of excitation and absorption, in GeV^-2. Pion exchange makes NN ↔ NΔ(1232)
/// very peripheral, and heavier pairs are less so.
constexpr double single_delta_slope = 15;
constexpr double other_inelastic_slope = 6;
/// The cross section of a pair with a resonance to become another such pair. It is not measured,
/// and is taken relative to that of pp at the same √s into all pairs but NΔ(1232).
constexpr double repeated_excitation_share = 0.55;
/// The density at which absorption on two nucleons at once, ΔNN → NNN, is as likely as on one.
constexpr double three_body_density = 0.15;
/// The elastic part of what resonances leave of a meson's cross section.
constexpr double meson_elastic_share = 0.25;
/// Slow pairs with a meson that form no resonance still scatter, as K⁺p does. In mb.
constexpr double min_meson_cross_section = 12;

/// A hadron's cross section relative to a nucleon's in the additive quark model, where a strange
/// quark counts for 0.6 of a light one.
double quark_size(const Species& species) {
  const int quarks = species.charges.baryon_number == 0 ? 2 : 3;
  return (quarks - 0.4 * std::abs(species.charges.strangeness)) / 3;
}

Curve tabulate(double NucleonCrossSections::* column) {
  return {0, 6, 0.005, [&](double kinetic) { return nucleon_cross_sections(kinetic).*column; }};
}

}  // namespace

Reactions::Pair::Pair(const Hadron& a, const Hadron& b)
    : first(a),
      second(b),
      sqrt_s(invariant_mass(a.momentum + b.momentum)),
      kinetic(sqrt_s - a.mass - b.mass),
      momentum(pair_momentum(sqrt_s, a.mass, b.mass)) {}

Reactions::Reactions(const HadronTable& hadrons)
    : species_(hadrons.species()),
      proton_(hadrons.index(proton_code)),
      neutron_(hadrons.index(neutron_code)),
      resonances_(hadrons),
      fusion_(hadrons, resonances_),
      excitation_(hadrons, resonances_),
      multiple_production_(hadrons, resonances_),
      pp_elastic_(tabulate(&NucleonCrossSections::pp_elastic)),
      np_elastic_(tabulate(&NucleonCrossSections::np_elastic)),
      pp_inelastic_(tabulate(&NucleonCrossSections::pp_inelastic)),
      np_inelastic_(tabulate(&NucleonCrossSections::np_inelastic)),
      elastic_slope_(tabulate(&NucleonCrossSections::elastic_slope)) {}

CrossSections Reactions::cross_sections(const Hadron& first, const Hadron& second) const {
  return cross_sections(Pair(first, second));
}

CrossSections Reactions::cross_sections(const Pair& pair) const {
  if (pair.momentum == 0) return {};
  const bool baryons = species_[pair.first.species].charges.baryon_number != 0 &&
                       species_[pair.second.species].charges.baryon_number != 0;
  return baryons ? between_baryons(pair) : with_meson(pair);
}

CrossSections Reactions::between_baryons(const Pair& pair) const {
  const Species& first = species_[pair.first.species];
  const Species& second = species_[pair.second.species];
  const Charges charges = first.charges + second.charges;
  const double multiple_share = multiple_production_share(pair.sqrt_s);
  if (is_nucleon(pair.first) && is_nucleon(pair.second)) {
    const bool np = charges.charge == 1;
    return {.elastic = (np ? np_elastic_ : pp_elastic_)(pair.kinetic),
            .excitation = excitation_.cross_section(charges.charge, pair.sqrt_s),
            .multiple = multiple_share * (np ? np_inelastic_ : pp_inelastic_)(pair.kinetic)};
  }
  const double size = quark_size(first) * quark_size(second);
  const double density = std::max(pair.first.surrounding_density, pair.second.surrounding_density);
  const double two_body_absorption = excitation_.absorption_cross_section(
      pair.first.species, pair.second.species, pair.sqrt_s, pair.momentum);
  return {.elastic = size * pp_elastic_(pair.kinetic),
          .excitation = charges.strangeness == 0 ? repeated_excitation_share *
                                                       excitation_.beyond_single_delta(pair.sqrt_s)
                                                 : 0,
          .absorption = two_body_absorption * (1 + density / three_body_density),
          .multiple = multiple_share * size * pp_inelastic_(pair.kinetic)};
}

CrossSections Reactions::with_meson(const Pair& pair) const {
  const double fusion =
      fusion_.cross_section(pair.first.species, pair.second.species, pair.sqrt_s, pair.momentum);
  constexpr double pion_size = 2.0 / 3;
  const double size = quark_size(species_[pair.first.species]) *
                      quark_size(species_[pair.second.species]) / pion_size;
  const double smooth = size * smooth_pion_nucleon_cross_section(pair.kinetic);
  const double multiple = (1 - meson_elastic_share) * std::max(smooth - fusion, 0.0);
  const double total = std::max({smooth, fusion, size * min_meson_cross_section});
  return {.elastic = total - fusion - multiple, .fusion = fusion, .multiple = multiple};
}

bool Reactions::scatter_elastically(const Pair& pair, Hadrons& products, Random& random) const {
  products.clear();
  for (const Hadron* incoming : {&pair.first, &pair.second}) {
    const double mass = is_nucleon(*incoming) ? species_[incoming->species].mass : incoming->mass;
    products.push_back({.species = incoming->species, .mass = mass, .momentum = {}});
  }
  if (products[0].mass + products[1].mass >= pair.sqrt_s) return false;
  const double slope = elastic_slope_(pair.kinetic);
  scatter_forward(pair.sqrt_s, pair.momentum, slope, products[0], products[1], random);
  return true;
}

double Reactions::inelastic_slope(const Hadron& first, const Hadron& second) const {
  return excitation_.is_single_delta(first.species, second.species) ? single_delta_slope
                                                                    : other_inelastic_slope;
}

bool Reactions::excite(const Pair& pair, Hadrons& products, Random& random) const {
  const int charge =
      species_[pair.first.species].charges.charge + species_[pair.second.species].charges.charge;
  const bool excited = is_nucleon(pair.first) && is_nucleon(pair.second)
                           ? excitation_.excite(charge, pair.sqrt_s, products, random)
                           : excitation_.excite_again(charge, pair.sqrt_s, products, random);
  if (!excited) return false;
  scatter_forward(pair.sqrt_s, pair.momentum, inelastic_slope(products[0], products[1]),
                  products[0], products[1], random);
  return true;
}

bool Reactions::absorb(const Pair& pair, Hadrons& products, Random& random) const {
  const int charge =
      species_[pair.first.species].charges.charge + species_[pair.second.species].charges.charge;
  products.clear();
  for (const int nucleon : {charge > 0 ? proton_ : neutron_, charge > 1 ? proton_ : neutron_}) {
    products.push_back({.species = nucleon, .mass = species_[nucleon].mass, .momentum = {}});
  }
  if (products[0].mass + products[1].mass >= pair.sqrt_s) return false;
  if (random.uniform() < 0.5) std::swap(products[0], products[1]);
  scatter_forward(pair.sqrt_s, pair.momentum, inelastic_slope(pair.first, pair.second), products[0],
                  products[1], random);
  return true;
}

bool Reactions::react(const Pair& pair, Hadrons& products, Random& random) const {
  const CrossSections parts = cross_sections(pair);
  if (parts.total() == 0) return false;
  double left = random.uniform() * parts.total();
  const auto falls_in = [&](double part) {
    left -= part;
    return left < 0;
  };
  const int first = pair.first.species;
  const int second = pair.second.species;
  bool done = false;
  if (falls_in(parts.fusion)) {
    done = fusion_.fuse(first, second, pair.sqrt_s, products, random);
  } else if (falls_in(parts.excitation)) {
    done = excite(pair, products, random);
  } else if (falls_in(parts.absorption)) {
    done = absorb(pair, products, random);
  } else if (falls_in(parts.multiple)) {
    done = multiple_production_.produce(first, second, pair.sqrt_s, products, random);
  }
  // Tables blur thresholds, so the channel drawn may be closed. The total cross section stands.
  return done || scatter_elastically(pair, products, random);
}

bool Reactions::collide(const Hadron& first, const Hadron& second, Hadrons& products,
                        Random& random) const {
  const Pair pair(first, second);
  if (!react(pair, products, random)) return false;
  const FourVector frame = (first.momentum + second.momentum) / pair.sqrt_s;
  FourVector axis = boost_to_rest(first.momentum, frame);
  axis = axis / std::sqrt(spatial_dot(axis, axis));
  for (Hadron& product : products) {
    product.momentum = boost_from_rest(rotate_from_z(product.momentum, axis), frame);
  }
  return true;
}

bool Reactions::decay(const Hadron& parent, Hadrons& products, Random& random) const {
  if (!resonances_.decay(parent, products, random)) return false;
  for (Hadron& product : products) {
    product.momentum = boost_from_rest(product.momentum, parent.momentum / parent.mass);
  }
  return true;
}

}  // namespace spinodal::initial
