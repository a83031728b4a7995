#pragma once

#include <vector>

#include "eos/free_energy.hpp"

namespace spinodal {

/// Ideal quantum gases of nucleons, antinucleons and pions, plus a mean field that makes nuclear
/// matter saturate. One temperature, and densities up to `max_density`.
class HadronPhase {
 public:
  HadronPhase(double temperature, double max_density);
  Jet operator()(double density) const;

 private:
  /// The pressure of the pions and of the nucleon pairs at zero density.
  double neutral_pressure_;
  /// The nucleons' remaining free energy per baryon against ln ρ, in which it is smooth at every
  /// temperature. Piece i ends at log_density_[i].
  std::vector<Quintic> pieces_;
  std::vector<double> log_density_;
};

/// Massless gluons and two flavours of massless quarks in a bag, at one temperature.
class PlasmaPhase {
 public:
  explicit PlasmaPhase(double temperature, double bag_constant = 0.300)
      : temperature_(temperature), bag_constant_(bag_constant) {}
  Jet operator()(double density) const;

 private:
  double temperature_, bag_constant_;
};

}  // namespace spinodal
