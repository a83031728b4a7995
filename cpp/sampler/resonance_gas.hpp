#pragma once

#include <array>
#include <vector>

#include "sampler/hadron_groups.hpp"

namespace spinodal {

/// The most groups that a hadron table may give.
inline constexpr int max_groups = 40;
using PerGroup = std::array<double, max_groups>;

/// The logarithm of the energy per baryon above the nucleon's mass, kept finite by 2 MeV.
double log_heat(double energy_density, double density);

struct GasState {
  double temperature = 0;
  /// μ/T for baryon number, charge and strangeness.
  std::array<double, 3> alpha{};

  /// (μ - m)/T of a group, at its threshold.
  [[nodiscard]] double eta(const HadronGroup& group) const {
    const Charges& q = group.charges();
    return alpha[0] * q.baryon_number + alpha[1] * q.charge + alpha[2] * q.strangeness -
           group.threshold() / temperature;
  }
};

struct GasSolution {
  GasState state;
  PerGroup density, energy_density, pressure;
  /// The energy density was too low even for the coldest gas, which this then is.
  bool ground_state;
};

/// An ideal gas of all hadrons in the table, in chemical equilibrium.
class ResonanceGas {
 public:
  /// The table must outlive the gas.
  explicit ResonanceGas(const HadronTable& table);

  [[nodiscard]] const std::vector<HadronGroup>& groups() const { return groups_; }

  /// The gas that has this rest-frame energy density and these densities of B, Q and S.
  /// Throws std::invalid_argument if it would be hotter than gas_temperature::highest.
  [[nodiscard]] GasSolution solve(double energy_density,
                                  const std::array<double, 3>& charges) const;

 private:
  struct Moments;
  /// ln T, the nucleons' η, and α for charge and strangeness, which all interpolate well.
  using Guess = std::array<double, 4>;

  [[nodiscard]] Moments evaluate(const GasState& state) const;
  [[nodiscard]] GasState guess(double energy_density, double density) const;
  [[nodiscard]] GasSolution iterate(GasState state, double energy_density,
                                    const std::array<double, 3>& charges) const;

  std::vector<HadronGroup> groups_;
  /// For the first groups, which have quantum statistics.
  std::vector<QuantumTable> quantum_;
  /// Indexed [temperature][GasMoments::Field][group], with the logarithm of the density.
  std::vector<std::array<std::array<float, max_groups>, 3>> classical_;
  /// B, Q, S and the threshold, by group.
  std::array<PerGroup, 4> properties_{};
  /// Solutions for lead's share of protons, over ln ε and the logarithm of the energy per baryon.
  std::vector<Guess> guesses_;
};

}  // namespace spinodal
