#include <algorithm>
#include <cmath>
#include <numbers>

#include "check.hpp"
#include "common/constants.hpp"
#include "initial/kinematics.hpp"
#include "initial/reactions.hpp"

using namespace spinodal;
using namespace spinodal::initial;
using std::numbers::pi;

namespace {

constexpr int pi_plus = 211, delta_plus_plus = 2224;

struct Bench {
  test::Checker check;
  const HadronTable table;
  const Reactions reactions{table};
  Random random{Hash().add(1)};
  Hadrons products;

  [[nodiscard]] const Species& species(const Hadron& h) const { return table.species()[h.species]; }

  [[nodiscard]] Hadron moving(int pdgcode, const FourVector& momentum, double mass = 0) const {
    if (mass == 0) mass = table.find(pdgcode).mass;
    return {.species = table.index(pdgcode), .mass = mass, .momentum = on_shell(momentum, mass)};
  }

  /// Any hadron that the cascade can hold. Half are nucleons, and half of those are bound.
  Hadron any_hadron() {
    const FourVector momentum = random.direction() * (3 * std::pow(random.uniform(), 2));
    if (random.uniform() < 0.5) {
      const double mass = random.uniform() < 0.5 ? 0 : random.uniform(0.88, 0.938);
      return moving(random.uniform() < 0.5 ? proton_code : neutron_code, momentum, mass);
    }
    while (true) {
      const Species& s = table.species()[random() % table.species().size()];
      if (s.mass == 0 || s.charges.baryon_number < 0) continue;
      return moving(s.pdgcode, momentum, random.uniform(s.min_mass, s.max_mass));
    }
  }

  void check_products(const Hadrons& incoming) {
    FourVector momentum;
    Charges charges;
    for (const Hadron& hadron : incoming) {
      momentum += hadron.momentum;
      charges += species(hadron).charges;
    }
    for (const Hadron& product : products) {
      momentum -= product.momentum;
      charges -= species(product).charges;
      check.near(invariant_mass(product.momentum), product.mass, 1e-9, "a product is on shell");
      check.that(
          product.mass >= species(product).min_mass && product.mass <= species(product).max_mass,
          "a product's mass is in the table's range");
    }
    check.near(std::abs(momentum.t) + std::sqrt(spatial_dot(momentum, momentum)), 0, 1e-9,
               "four-momentum is conserved");
    check.that(charges == Charges{}, "baryon number, charge and strangeness are conserved");
  }

  void check_conservation() {
    std::array<int, 5> collisions_by_size{};
    std::array<int, 5> decays_by_size{};
    for (int draw = 0; draw < 100000; ++draw) {
      const Hadrons pair{any_hadron(), any_hadron()};
      if (reactions.collide(pair[0], pair[1], products, random)) {
        check_products(pair);
        ++collisions_by_size[std::min<std::size_t>(products.size(), 4)];
      }
      if (reactions.decay(pair[0], products, random)) {
        check_products({pair[0]});
        ++decays_by_size[std::min<std::size_t>(products.size(), 4)];
      }
    }
    for (const int size : {1, 2, 3, 4}) {
      check.that(collisions_by_size[size] > 100, "collisions of every size were seen");
      check.that(size == 1 || decays_by_size[size] > 100, "decays of every size were seen");
    }
  }

  [[nodiscard]] CrossSections head_on(int first, int second, double sqrt_s,
                                      double second_mass = 0) const {
    const double k =
        pair_momentum(sqrt_s, moving(first, {}).mass, moving(second, {}, second_mass).mass);
    return reactions.cross_sections(moving(first, {0, 0, 0, k}),
                                    moving(second, {0, 0, 0, -k}, second_mass));
  }

  /// A spin-3/2 resonance with one open channel reaches 8π / k² at its pole.
  void check_delta_peak() {
    const double pole = table.find(delta_plus_plus).mass;
    const double k = pair_momentum(pole, table.find(pi_plus).mass, table.find(proton_code).mass);
    const double limit = 8 * pi * std::pow(hbar_c / k, 2) / millibarn;
    const double peak = head_on(pi_plus, proton_code, pole).total();
    check.near(peak / limit, 1, 0.05, "π+ p reaches the unitarity limit at the Δ");
    // σ(π- p) = σ(3/2) / 3 + 2 σ(1/2) / 3, and only the tails of the N* have isospin 1/2 here.
    const double negative = head_on(-pi_plus, proton_code, pole).total();
    const double isospin_half = (3 * negative - peak) / 2;
    check.that(isospin_half > 0 && isospin_half < 0.1 * peak, "π- p has just over a third of it");
  }

  /// In a Boltzmann gas, pp → nΔ++ and its reverse have equal rates at every √s. The rate of a pair
  /// goes as g g' k² σ, halved if its hadrons are identical.
  void check_detailed_balance(double sqrt_s) {
    const double proton_mass = table.find(proton_code).mass;
    const double k = pair_momentum(sqrt_s, proton_mass, proton_mass);
    const int delta = table.index(delta_plus_plus);
    constexpr int draws = 100000;
    int made = 0;
    for (int draw = 0; draw < draws; ++draw) {
      reactions.collide(moving(proton_code, {0, 0, 0, k}), moving(proton_code, {0, 0, 0, -k}),
                        products, random);
      const auto has = [&](int wanted) {
        return std::ranges::count(products, wanted, &Hadron::species);
      };
      made +=
          products.size() == 2 && has(delta) == 1 && has(table.index(neutron_code)) == 1 ? 1 : 0;
    }
    const double forward =
        2 * 2 / 2.0 * k * k * head_on(proton_code, proton_code, sqrt_s).total() * made / draws;

    const double neutron_mass = table.find(neutron_code).mass;
    constexpr double step = 0.001;
    double backward = 0;
    for (int i = 0; i < (sqrt_s - neutron_mass - 1) / step; ++i) {
      const double mass = 1 + i * step;
      backward += step * reactions.resonances().spectral_function(delta, mass) * 2 * 4 *
                  std::pow(pair_momentum(sqrt_s, neutron_mass, mass), 2) *
                  head_on(neutron_code, delta_plus_plus, sqrt_s, mass).absorption;
    }
    check.near(backward / forward, 1, 0.04, "absorption balances excitation");
  }

  /// Likewise Δ++ decays as often as π+ p make one: g_Δ A Γ = g_N k² σ / 2π².
  void check_fusion_balance(double mass) {
    const int delta = table.index(delta_plus_plus);
    const Resonances& resonances = reactions.resonances();
    const double k = pair_momentum(mass, table.find(pi_plus).mass, table.find(proton_code).mass);
    const double decays =
        4 * resonances.spectral_function(delta, mass) * resonances.width(delta, mass);
    const double fusions = 2 * std::pow(k / hbar_c, 2) * millibarn *
                           head_on(pi_plus, proton_code, mass).fusion / (2 * pi * pi);
    check.near(fusions / decays, 1, 0.03, "fusion balances decay");
  }
};

}  // namespace

int main() {
  Bench bench;
  bench.check_conservation();
  bench.check_delta_peak();
  for (const double sqrt_s : {2.15, 2.3, 2.7}) bench.check_detailed_balance(sqrt_s);
  for (const double mass : {1.17, 1.23, 1.28}) bench.check_fusion_balance(mass);
  return bench.check.exit_code();
}
