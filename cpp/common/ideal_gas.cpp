#include "common/ideal_gas.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/constants.hpp"
#include "common/numerics.hpp"

namespace spinodal {

IdealGas ideal_gas(Statistics statistics, double mass, double temperature,
                   double chemical_potential) {
  static const std::vector<QuadratureNode> rule = gauss_legendre(12);
  constexpr double phase_space = 1 / (2 * square(std::numbers::pi) * cube(hbar_c));
  const auto sign = static_cast<double>(statistics);
  const double fermi_energy = std::max(chemical_potential, mass);

  IdealGas gas;
  double low = 0;
  // The panels end this many temperatures from the Fermi surface, where the occupation steps.
  for (const double offset : {-24.0, -6.0, 0.0, 6.0, 36.0}) {
    const double top = fermi_energy + offset * temperature;
    if (top <= mass) continue;
    const double high = std::sqrt((top - mass) * (top + mass));
    for (const auto& [x, weight] : rule) {
      const double p_squared = square(low + (high - low) * x);
      const double energy = std::sqrt(p_squared + mass * mass);
      const double occupation = 1 / (std::exp((energy - chemical_potential) / temperature) + sign);
      const double number = phase_space * weight * (high - low) * p_squared * occupation;
      const double variance = number * (1 - sign * occupation);
      gas.density += number;
      gas.energy_density += number * energy;
      gas.pressure += number * p_squared / (3 * energy);
      gas.number_variance += variance;
      gas.covariance += variance * energy;
      gas.energy_variance += variance * energy * energy;
    }
    low = high;
  }
  return gas;
}

}  // namespace spinodal
