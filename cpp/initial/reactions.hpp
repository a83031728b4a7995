#pragma once

#include <vector>

#include "initial/excitation.hpp"
#include "initial/fusion.hpp"
#include "initial/multiple_production.hpp"
#include "initial/resonances.hpp"

namespace spinodal::initial {

/// Larger cross sections would act over distances that hold several other hadrons. The limit with
/// a meson lets the peak of π⁺p → Δ⁺⁺ through. In mb.
inline constexpr double max_baryon_cross_section = 120, max_meson_cross_section = 200;

/// The partial cross sections of a pair, in mb.
struct CrossSections {
  double elastic = 0;
  /// Into one resonance.
  double fusion = 0;
  /// Into two baryons with at least one resonance.
  double excitation = 0;
  /// Into two nucleons, from a pair with a resonance.
  double absorption = 0;
  /// Into three or more hadrons.
  double multiple = 0;

  [[nodiscard]] double total() const {
    return elastic + fusion + excitation + absorption + multiple;
  }
};

/// What any two hadrons do when they meet, and what one does when it decays.
///
/// Momenta go in and come out in one and the same frame. Every outcome conserves four-momentum,
/// baryon number, charge and strangeness.
class Reactions {
 public:
  /// The table must outlive this object.
  explicit Reactions(const HadronTable& hadrons);
  Reactions(const Reactions&) = delete;
  Reactions& operator=(const Reactions&) = delete;

  [[nodiscard]] const Resonances& resonances() const { return resonances_; }
  [[nodiscard]] CrossSections cross_sections(const Hadron& first, const Hadron& second) const;

  /// Fills `products`. Where there are two or more, the first two continue the incoming hadrons.
  /// False if nothing can happen: two bound nucleons may lack the energy to become free.
  bool collide(const Hadron& first, const Hadron& second, Hadrons& products, Random& random) const;
  /// Fills `products`. False if no channel is open at this mass.
  bool decay(const Hadron& parent, Hadrons& products, Random& random) const;

 private:
  /// Two hadrons and their invariants.
  struct Pair {
    Pair(const Hadron& a, const Hadron& b);

    const Hadron &first, &second;
    double sqrt_s, kinetic, momentum;
  };

  [[nodiscard]] bool is_nucleon(const Hadron& hadron) const {
    return hadron.species == proton_ || hadron.species == neutron_;
  }
  [[nodiscard]] CrossSections cross_sections(const Pair& pair) const;
  [[nodiscard]] CrossSections between_baryons(const Pair& pair) const;
  [[nodiscard]] CrossSections with_meson(const Pair& pair) const;
  /// For the side of a two-body reaction that holds a resonance.
  [[nodiscard]] double inelastic_slope(const Hadron& first, const Hadron& second) const;
  // These work in the pair's rest frame, with its first hadron moving towards +z.
  bool react(const Pair& pair, Hadrons& products, Random& random) const;
  bool scatter_elastically(const Pair& pair, Hadrons& products, Random& random) const;
  bool excite(const Pair& pair, Hadrons& products, Random& random) const;
  bool absorb(const Pair& pair, Hadrons& products, Random& random) const;

  const std::vector<Species>& species_;
  int proton_, neutron_;
  Resonances resonances_;
  Fusion fusion_;
  Excitation excitation_;
  MultipleProduction multiple_production_;
  /// Against the kinetic energy of a pair.
  Curve pp_elastic_, np_elastic_, pp_inelastic_, np_inelastic_, elastic_slope_;
};

}  // namespace spinodal::initial
