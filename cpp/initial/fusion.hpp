#pragma once

#include <vector>

#include "initial/resonances.hpp"

namespace spinodal::initial {

/// Two hadrons merging into a resonance, the reverse of each two-body decay in the table:
///
///     σ = g_R / (g_a g_b) · 2π² / (k ⟨k⟩) · Γ_ab(√s) A_R(√s),
///
/// twice that for identical hadrons. g counts spin states, A is the spectral function, and ⟨k⟩ is
/// the pair's momentum k averaged over the masses of a and b. For stable ones that is Breit-Wigner.
class Fusion {
 public:
  /// Both arguments must outlive this object.
  Fusion(const HadronTable& hadrons, const Resonances& resonances);

  /// In mb, for two species with momentum `momentum` in their rest frame.
  [[nodiscard]] double cross_section(int first, int second, double sqrt_s, double momentum) const {
    const int entrance = entrance_index_[first * species_count_ + second];
    return entrance < 0 ? 0 : entrances_[entrance].strength(sqrt_s) / momentum;
  }

  /// Fills `products` with the resonance, at rest. False if none has that mass.
  bool fuse(int first, int second, double sqrt_s, Hadrons& products, Random& random) const;

 private:
  struct Route {
    int resonance;
    int degeneracy;
    const Curve* partial_width;
  };
  /// A pair of species and the resonances that it can form.
  struct Entrance {
    int first, second;
    std::vector<Route> routes;
    /// σ k against √s.
    Curve strength;
  };

  [[nodiscard]] double weight(const Route& route, double sqrt_s) const;
  void tabulate(Entrance& entrance, const std::vector<Species>& species) const;

  const Resonances& resonances_;
  int species_count_;
  std::vector<Entrance> entrances_;
  std::vector<int> entrance_index_;
};

}  // namespace spinodal::initial
