#pragma once

#include <span>
#include <vector>

#include "common/random.hpp"
#include "hadrons/hadron_table.hpp"
#include "initial/curve.hpp"
#include "initial/hadron.hpp"

namespace spinodal::initial {

/// The widths, mass distributions and decays of the table's hadrons away from their poles.
///
/// Production, fusion and decay all take them from here, which keeps those in detailed balance.
/// Antibaryons, which the cascade never makes, and radiative decays are left out.
class Resonances {
 public:
  /// A decay channel and its partial width against the parent's mass.
  struct Mode {
    const Channel* channel;
    Curve width;
  };

  explicit Resonances(const HadronTable& hadrons);

  [[nodiscard]] const std::vector<Mode>& modes(int species) const { return shapes_[species].modes; }
  [[nodiscard]] double width(int species, double mass) const {
    return shapes_[species].width(mass);
  }
  /// The mass distribution of a broad state: a relativistic Breit-Wigner. Its area is not
  /// scaled to one, which would lift the peak of fusion above the unitarity limit.
  [[nodiscard]] double spectral_function(int species, double mass) const;
  /// The momentum of a pair in its rest frame, integrated over both mass distributions. Masses that
  /// do not fit count as zero.
  [[nodiscard]] double mean_momentum(double sqrt_s, int first, int second) const;

  /// A mass from the part of the distribution below `limit`, which must exceed the lowest mass.
  [[nodiscard]] double draw_mass(int species, double limit, Random& random) const;
  /// Sets the masses of hadrons that share `sqrt_s`. For a pair they are weighted by its momentum.
  /// False if they do not fit.
  bool draw_masses(double sqrt_s, std::span<Hadron> hadrons, Random& random) const;
  /// Fills `products`, in the parent's rest frame. False if no channel is open.
  bool decay(const Hadron& parent, Hadrons& products, Random& random) const;

 private:
  struct Shape {
    std::vector<Mode> modes;
    Curve width;
    /// The fraction of the distribution below a mass, at equal steps from min_mass to max_mass.
    std::vector<double> below;
    double area = 1;
  };

  [[nodiscard]] double fraction_below(int species, double mass) const;
  [[nodiscard]] double quantile(int species, double fraction) const;
  /// The integral of function(mass) over the part of the distribution below `limit`.
  [[nodiscard]] double integrate(int species, double limit, auto&& function) const;
  void tabulate_distribution(int species);

  const std::vector<Species>& species_;
  std::vector<Shape> shapes_;
};

}  // namespace spinodal::initial
