#pragma once

#include <array>
#include <vector>

#include "common/ideal_gas.hpp"

namespace spinodal {

/// The temperatures of the resonance gas, and their place on a logarithmic axis from 0 to 1.
namespace gas_temperature {
inline constexpr double lowest = 0.001, highest = 0.250;
double position(double temperature);
double at(double position);
}  // namespace gas_temperature

/// What Newton's method needs of one kind of particle. Energies are kinetic.
struct GasMoments {
  enum Field {
    density,
    mean_energy,
    /// Pressure over density.
    kinetic_temperature,
    /// T ∂n/∂μ, the mean energy of the particles that it adds, and the variance of that energy.
    susceptibility,
    added_energy,
    added_variance,
    count
  };
  using Values = std::array<double, count>;

  static Values of(const IdealGas& gas, double mass);
};

/// The factors by which Bose or Fermi statistics change the moments of a classical gas.
class QuantumTable {
 public:
  /// Bosons come no nearer to condensation than this. Beyond it their density grows classically.
  static constexpr double max_bose_fugacity = 0.98;

  QuantumTable(Statistics statistics, double mass);

  /// At a gas_temperature::position and η = (μ - m)/T, relative to the classical gas at η = 0.
  [[nodiscard]] GasMoments::Values factors(double temperature_position, double eta) const;

 private:
  static constexpr int temperatures = 48, degeneracies = 128;

  Statistics statistics_;
  std::vector<std::array<float, GasMoments::count>> nodes_;
};

}  // namespace spinodal
