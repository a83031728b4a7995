#pragma once

#include <span>
#include <vector>

#include "eos/free_energy.hpp"

namespace spinodal {

/// An ideal quantum gas of baryons and their antibaryons. One temperature, and densities up to
/// `max_density`.
class FermiGas {
 public:
  FermiGas(double mass, double states, double temperature, double max_density);

  /// The pressure at zero density, where f is its negative.
  [[nodiscard]] double pair_pressure() const { return pair_pressure_; }
  /// f less its value at zero density.
  [[nodiscard]] Jet excess(double density) const;

 private:
  double pair_pressure_;
  /// The excess per baryon against ln ρ, in which it is smooth at every temperature. Piece i ends
  /// at log_density_[i].
  std::vector<Quintic> pieces_;
  std::vector<double> log_density_;
};

/// The free energy densities of such a gas.
std::vector<double> fermi_free_energies(double mass, double states, double temperature,
                                        std::span<const double> densities);

/// Ideal quantum gases of nucleons, antinucleons and pions, plus a mean field that makes nuclear
/// matter saturate. One temperature, and densities up to `max_density`.
class HadronPhase {
 public:
  HadronPhase(double temperature, double max_density);
  Jet operator()(double density) const;

 private:
  FermiGas nucleons_;
  /// The pressure of the pions and of the nucleon pairs at zero density.
  double neutral_pressure_;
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
