#include "initial/excitation.hpp"

#include <algorithm>
#include <cmath>

#include "common/constants.hpp"
#include "initial/choice.hpp"
#include "initial/collision.hpp"
#include "initial/kinematics.hpp"
#include "initial/measured_cross_sections.hpp"

namespace spinodal::initial {
namespace {

/// The tables span the pion threshold to 15 A GeV with Fermi motion.
constexpr double min_sqrt_s = 2.01, max_sqrt_s = 7;
constexpr double fine_step = 0.01, coarse_step = 0.04;

/// The squared matrix element of Δ(1232)Δ(1232), relative to that of any heavier pair.
constexpr double double_delta_element = 6;
/// Where multiple production sets in, and the rise in √s over which it takes over.
constexpr double multiple_production_onset = 2.8;
constexpr double multiple_production_range = 0.85;

/// ⟨j1 m1, j2 m2 | j, m1 + m2⟩² by Racah's formula. Every argument is doubled.
double squared_clebsch_gordan(int j1, int m1, int j2, int m2, int j) {
  const int m = m1 + m2;
  if (std::abs(m) > j || j < std::abs(j1 - j2) || j > j1 + j2) return 0;
  const auto factorial = [](int twice) { return std::tgamma(twice / 2.0 + 1); };
  double sum = 0;
  for (int k = std::max({0, j2 - j - m1, j1 - j + m2});
       k <= std::min({j1 + j2 - j, j1 - m1, j2 + m2}); k += 2) {
    sum += (k % 4 == 0 ? 1 : -1) /
           (factorial(k) * factorial(j1 + j2 - j - k) * factorial(j1 - m1 - k) *
            factorial(j2 + m2 - k) * factorial(j - j2 + m1 + k) * factorial(j - j1 - m2 + k));
  }
  return sum * sum * (j + 1) * factorial(j + j1 - j2) * factorial(j - j1 + j2) *
         factorial(j1 + j2 - j) / factorial(j1 + j2 + j + 2) * factorial(j + m) * factorial(j - m) *
         factorial(j1 - m1) * factorial(j1 + m1) * factorial(j2 - m2) * factorial(j2 + m2);
}

/// The multiplets of baryons without strangeness by rising mass: N, Δ(1232), N(1440), ...
std::vector<std::vector<int>> light_baryon_multiplets(const std::vector<Species>& species) {
  const auto light_baryon = [](const Species& s) {
    return s.charges.baryon_number == 1 && s.charges.strangeness == 0;
  };
  std::vector<std::vector<int>> multiplets;
  for (const Species& neutral : species) {
    if (!light_baryon(neutral) || neutral.charges.charge != 0) continue;
    // The table does not link the members, but they share spin and isospin, and nearly the mass.
    const auto distance = [&](const Species& s, int charge) {
      const bool alike = light_baryon(s) && s.charges.charge == charge &&
                         s.degeneracy == neutral.degeneracy &&
                         s.multiplet_size == neutral.multiplet_size;
      return alike ? std::abs(s.mass - neutral.mass) + std::abs(s.width - neutral.width) : INFINITY;
    };
    std::vector<int>& members = multiplets.emplace_back();
    const int highest = neutral.multiplet_size / 2;
    for (int charge = 1 - highest; charge <= highest; ++charge) {
      const auto member = std::ranges::min_element(
          species, {}, [&](const Species& s) { return distance(s, charge); });
      members.push_back(static_cast<int>(member - species.begin()));
    }
  }
  std::ranges::sort(multiplets, {}, [&](const auto& members) {
    return std::pair(species[members[0]].mass, members[0]);
  });
  return multiplets;
}

/// The measured cross sections into two baryons.
struct TwoBody {
  double single_delta;
  /// All other pairs, for total isospin 0 and 1.
  std::array<double, 2> others;

  explicit TwoBody(double sqrt_s) {
    const NucleonCrossSections measured = nucleon_cross_sections(sqrt_s - 2 * mean_nucleon_mass);
    const double share = 1 - multiple_production_share(sqrt_s);
    single_delta = std::min(measured.pp_single_delta, share * measured.pp_inelastic);
    // pp has isospin 1, and np is half 0 and half 1.
    others = {share * std::max(2 * measured.np_inelastic - measured.pp_inelastic, 0.0),
              share * measured.pp_inelastic - single_delta};
  }
};

}  // namespace

double multiple_production_share(double sqrt_s) {
  const double above =
      std::max(sqrt_s - multiple_production_onset, 0.0) / multiple_production_range;
  return above * above / (1 + above * above);
}

Excitation::Excitation(const HadronTable& hadrons, const Resonances& resonances)
    : species_(hadrons.species()),
      resonances_(resonances),
      reverses_(species_.size() * species_.size()) {
  const std::vector<Multiplet> multiplets = light_baryon_multiplets(species_);
  const Multiplet& nucleon = multiplets.at(0);
  const Multiplet& delta = multiplets.at(1);
  // NΔ(1232) has its measured cross section, and no weight among the others.
  add_exit(nucleon, delta, 0);
  add_exit(delta, delta, double_delta_element);
  for (const Multiplet& higher : std::span(multiplets).subspan(2)) {
    add_exit(nucleon, higher, 1);
    add_exit(delta, higher, 1);
  }
  tabulate_strengths();
}

void Excitation::add_exit(const Multiplet& first, const Multiplet& second, double matrix_element) {
  const int spin_states = species_[first[0]].degeneracy * species_[second[0]].degeneracy;
  const double weight = matrix_element * spin_states;
  Exit exit{.states = {},
            .weight = {first.size() == second.size() ? weight : 0, weight},
            .mean_momentum = Curve(min_sqrt_s, max_sqrt_s, coarse_step, [&](double sqrt_s) {
              return resonances_.mean_momentum(sqrt_s, first[1], second[1]);
            })};
  // Four spin states of NN, halved for pp because the protons are identical, and for np because
  // each isospin is half of it. Within one multiplet the two orders of a pair are one state.
  const double balance = (first == second ? 2 : 1) * 2.0 / spin_states;
  for (const int a : first) {
    for (const int b : second) {
      const int charge_a = species_[a].charges.charge;
      const int charge_b = species_[b].charges.charge;
      ChargeState state{a, b, charge_a + charge_b, {}};
      Reverse reverse{.exit = static_cast<int>(exits_.size()),
                      .state = static_cast<int>(exit.states.size())};
      for (const int isospin : {0, 1}) {
        state.coupling[isospin] =
            squared_clebsch_gordan(species_[a].multiplet_size - 1, 2 * charge_a - 1,
                                   species_[b].multiplet_size - 1, 2 * charge_b - 1, 2 * isospin);
        reverse.factor[isospin] = balance * state.coupling[isospin];
      }
      exit.states.push_back(state);
      reverses_[a * species_.size() + b] = reverses_[b * species_.size() + a] = reverse;
    }
  }
  exits_.push_back(std::move(exit));
}

void Excitation::tabulate_strengths() {
  const auto tabulate = [](auto&& function) {
    return Curve(min_sqrt_s, max_sqrt_s, fine_step, function);
  };
  const auto ratio = [](double above, double below) { return below > 0 ? above / below : 0; };
  single_delta_ = tabulate([&](double sqrt_s) { return TwoBody(sqrt_s).single_delta; });
  for (const ChargeState& state : exits_[0].states) {
    single_delta_strengths_.push_back(tabulate([&](double sqrt_s) {
      return ratio(single_delta_(sqrt_s),
                   resonances_.mean_momentum(sqrt_s, state.first, state.second));
    }));
  }
  for (const int isospin : {0, 1}) {
    const auto phase_space = [&](double sqrt_s) {
      double sum = 0;
      for (const Exit& exit : exits_) sum += exit.weight[isospin] * exit.mean_momentum(sqrt_s);
      return sum;
    };
    others_[isospin] = tabulate([&](double sqrt_s) { return TwoBody(sqrt_s).others[isospin]; });
    strength_per_weight_[isospin] = tabulate(
        [&](double sqrt_s) { return ratio(others_[isospin](sqrt_s), phase_space(sqrt_s)); });
  }
}

double Excitation::cross_section(int charge, double sqrt_s) const {
  const double triplet = single_delta_(sqrt_s) + others_[1](sqrt_s);
  return charge == 1 ? (others_[0](sqrt_s) + triplet) / 2 : triplet;
}

double Excitation::absorption_cross_section(int first, int second, double sqrt_s,
                                            double momentum) const {
  const auto& [exit, state, factor] = reverses_[first * species_.size() + second];
  if (exit < 0) return 0;
  double strength = exit == 0 ? factor[1] * single_delta_strengths_[state](sqrt_s) : 0;
  for (const int isospin : {0, 1}) {
    strength +=
        factor[isospin] * exits_[exit].weight[isospin] * strength_per_weight_[isospin](sqrt_s);
  }
  const double nucleon_momentum_squared =
      sqrt_s * sqrt_s / 4 - mean_nucleon_mass * mean_nucleon_mass;
  return strength * std::max(nucleon_momentum_squared, 0.0) / momentum;
}

const Excitation::Exit* Excitation::choose_other_exit(int isospin, double sqrt_s,
                                                      Random& random) const {
  return choose(
      exits_, [&](const Exit& exit) { return exit.weight[isospin] * exit.mean_momentum(sqrt_s); },
      random);
}

bool Excitation::emit(const ChargeState* state, double sqrt_s, Hadrons& products,
                      Random& random) const {
  if (state == nullptr) return false;
  products.assign(
      {{.species = state->first, .momentum = {}}, {.species = state->second, .momentum = {}}});
  if (random.uniform() < 0.5) std::swap(products[0], products[1]);
  return resonances_.draw_masses(sqrt_s, products, random);
}

bool Excitation::excite(int charge, double sqrt_s, Hadrons& products, Random& random) const {
  const double singlet = charge == 1 ? others_[0](sqrt_s) : 0;
  const double below_delta = singlet + others_[1](sqrt_s);
  const double draw = random.uniform() * (below_delta + single_delta_(sqrt_s));
  const int isospin = draw < singlet ? 0 : 1;
  const Exit* exit =
      draw < below_delta ? choose_other_exit(isospin, sqrt_s, random) : exits_.data();
  if (exit == nullptr) return false;
  const auto weight = [&](const ChargeState& state) {
    return state.charge == charge ? state.coupling[isospin] : 0;
  };
  return emit(choose(exit->states, weight, random), sqrt_s, products, random);
}

bool Excitation::excite_again(int charge, double sqrt_s, Hadrons& products, Random& random) const {
  const Exit* exit = choose_other_exit(1, sqrt_s, random);
  if (exit == nullptr) return false;
  const auto weight = [&](const ChargeState& state) { return state.charge == charge ? 1.0 : 0.0; };
  return emit(choose(exit->states, weight, random), sqrt_s, products, random);
}

}  // namespace spinodal::initial
