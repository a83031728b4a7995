#pragma once

#include <array>
#include <optional>
#include <vector>

#include "common/random.hpp"
#include "hadrons/hadron_table.hpp"
#include "sampler/quantum_table.hpp"

namespace spinodal {

/// Hadrons whose relative yields depend on the temperature alone: one species with quantum
/// statistics, or all classical species that have the same charges.
class HadronGroup {
 public:
  /// The temperature table has this many intervals.
  static constexpr int temperatures = 384;

  /// The species must outlive the group.
  HadronGroup(std::vector<const Species*> members, Statistics statistics);

  [[nodiscard]] const Charges& charges() const { return members_.front()->charges; }
  [[nodiscard]] Statistics statistics() const { return statistics_; }
  /// The lowest mass in the group. Energies and chemical potentials count from it.
  [[nodiscard]] double threshold() const { return threshold_; }

  /// The moments at a node of the temperature table, for classical statistics and μ = threshold.
  [[nodiscard]] const GasMoments::Values& classical(int node) const { return classical_[node]; }

  /// A member, by its share of the group's density.
  [[nodiscard]] int draw_member(double temperature_position, Random& random) const;
  [[nodiscard]] const Species& member(int index) const { return *members_[index]; }

  struct Mass {
    double mass;
    /// The temperature whose thermal weight the mass was drawn with.
    double temperature;
  };
  /// For a broad member: a mass from its line shape times the density of a classical gas of that
  /// mass, at a tabulated temperature that is at least the given one.
  [[nodiscard]] Mass draw_mass(int index, double temperature_position, Random& random) const;

 private:
  static constexpr int masses = 64, mass_temperature_stride = 8;
  using MassWeights = std::array<float, masses + 1>;

  std::vector<const Species*> members_;
  Statistics statistics_;
  double threshold_;
  std::vector<GasMoments::Values> classical_;
  /// Running sums over the members at each temperature, and over the masses of each member at
  /// every few temperatures.
  std::vector<float> member_sums_;
  std::vector<MassWeights> mass_sums_;
  std::vector<double> mass_temperatures_;
};

/// Every hadron of the table. Pions, kaons and nucleons have quantum statistics.
std::vector<HadronGroup> group_hadrons(const HadronTable& table);

}  // namespace spinodal
