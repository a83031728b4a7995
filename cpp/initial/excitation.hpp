#pragma once

#include <array>
#include <vector>

#include "initial/resonances.hpp"

namespace spinodal::initial {

/// The part of the inelastic cross section of two baryons that makes three or more hadrons at once.
double multiple_production_share(double sqrt_s);

/// NN → two baryons, of which one is N or Δ(1232) and the other any N* or Δ, and the reverse.
///
/// The measured inelastic cross section of each total isospin is shared out: NΔ(1232) takes its
/// measured part, and the other pairs the rest, by spin states and phase space. All cross sections
/// are in mb. The products get species and masses, but no momenta.
class Excitation {
 public:
  /// Both arguments must outlive this object.
  Excitation(const HadronTable& hadrons, const Resonances& resonances);

  /// For two nucleons of this total charge.
  [[nodiscard]] double cross_section(int charge, double sqrt_s) const;
  /// Two nucleons become a pair with at least one resonance. False if it does not fit.
  bool excite(int charge, double sqrt_s, Hadrons& products, Random& random) const;
  /// The part of pp's cross section that is not NΔ(1232).
  [[nodiscard]] double beyond_single_delta(double sqrt_s) const { return others_[1](sqrt_s); }
  [[nodiscard]] bool is_single_delta(int first, int second) const {
    return reverses_[first * species_.size() + second].exit == 0;
  }
  /// As excite(), for a pair with a resonance, whose charges may sum to -2 ... 4.
  bool excite_again(int charge, double sqrt_s, Hadrons& products, Random& random) const;
  /// For two species, with `momentum` in their rest frame, to become two nucleons. It follows from
  /// the excitation by detailed balance, with the pair's masses averaged over as for Fusion.
  [[nodiscard]] double absorption_cross_section(int first, int second, double sqrt_s,
                                                double momentum) const;

 private:
  /// The species of an isospin multiplet, by rising charge.
  using Multiplet = std::vector<int>;

  struct ChargeState {
    int first, second, charge;
    /// The squared Clebsch-Gordan coefficients for total isospin 0 and 1.
    std::array<double, 2> coupling;
  };
  /// A pair of multiplets. Its arrays are indexed by the total isospin.
  struct Exit {
    std::vector<ChargeState> states;
    /// The weight in the cross section, but for phase space. Zero where isospin forbids it.
    std::array<double, 2> weight;
    Curve mean_momentum;
  };
  struct Reverse {
    int exit = -1, state = 0;
    std::array<float, 2> factor{};
  };

  void add_exit(const Multiplet& first, const Multiplet& second, double matrix_element);
  void tabulate_strengths();

  /// One of the exits but NΔ(1232), or null if none is open.
  [[nodiscard]] const Exit* choose_other_exit(int isospin, double sqrt_s, Random& random) const;
  bool emit(const ChargeState* state, double sqrt_s, Hadrons& products, Random& random) const;

  const std::vector<Species>& species_;
  const Resonances& resonances_;
  /// NΔ(1232) comes first.
  std::vector<Exit> exits_;
  /// Indexed by a pair of species.
  std::vector<Reverse> reverses_;
  /// Cross sections into NΔ(1232), which has isospin 1, and into all other pairs.
  Curve single_delta_;
  std::array<Curve, 2> others_;
  /// σ / ⟨k⟩ for each charge state of NΔ(1232), since their thresholds matter near the pion's.
  std::vector<Curve> single_delta_strengths_;
  /// σ / ⟨k⟩ of any other exit, divided by its weight.
  std::array<Curve, 2> strength_per_weight_;
};

}  // namespace spinodal::initial
