#include "sampler/quantum_table.hpp"

#include <algorithm>
#include <cmath>

#include "common/numerics.hpp"

namespace spinodal {
namespace {

// The table's second axis is a function of the "scale", to which the density is nearly
// proportional: e^η for bosons, and ln(1 + e^η) for fermions, whose axis is ln(1 + scale).
constexpr double max_fermi_axis = 6.4;

}  // namespace

double gas_temperature::position(double temperature) {
  return std::log(temperature / lowest) / std::log(highest / lowest);
}

double gas_temperature::at(double position) {
  return lowest * std::pow(highest / lowest, position);
}

GasMoments::Values GasMoments::of(const IdealGas& gas, double mass) {
  const double added = gas.covariance / gas.number_variance;
  return {gas.density,
          gas.energy_density / gas.density - mass,
          gas.pressure / gas.density,
          gas.number_variance,
          added - mass,
          gas.energy_variance / gas.number_variance - square(added)};
}

QuantumTable::QuantumTable(Statistics statistics, double mass) : statistics_(statistics) {
  for (int i = 0; i <= temperatures; ++i) {
    const double temperature = gas_temperature::at(1.0 * i / temperatures);
    const auto classical =
        GasMoments::of(ideal_gas(Statistics::boltzmann, mass, temperature, mass), mass);
    for (int j = 0; j <= degeneracies; ++j) {
      const double axis = std::max(1.0 * j / degeneracies, 1e-9);
      const bool bose = statistics == Statistics::bose;
      const double scale = bose ? axis * max_bose_fugacity : std::expm1(axis * max_fermi_axis);
      const double eta = bose ? std::log(scale) : std::log(std::expm1(scale));
      const auto quantum =
          GasMoments::of(ideal_gas(statistics, mass, temperature, mass + eta * temperature), mass);
      auto& node = nodes_.emplace_back();
      for (int f = 0; f < GasMoments::count; ++f) node[f] = quantum[f] / classical[f];
      node[GasMoments::density] /= scale;
      node[GasMoments::susceptibility] /= scale;
    }
  }
}

GasMoments::Values QuantumTable::factors(double temperature_position, double eta) const {
  const bool bose = statistics_ == Statistics::bose;
  const double fugacity = std::exp(std::min(eta, 30.0));
  if (fugacity < 1e-4) return {fugacity, 1, 1, fugacity, 1, 1};
  const double scale = bose ? fugacity : eta > 30 ? eta : std::log1p(fugacity);
  const double axis = bose ? scale / max_bose_fugacity : std::log(1 + scale) / max_fermi_axis;
  const double row = std::clamp(temperature_position * temperatures, 0.0, temperatures - 1e-9);
  const double column = std::min(axis * degeneracies, degeneracies - 1e-9);
  const int i = static_cast<int>(row);
  const int j = static_cast<int>(column);
  const auto* colder = &nodes_[i * (degeneracies + 1) + j];
  const auto* hotter = colder + degeneracies + 1;

  GasMoments::Values values;
  const auto up = static_cast<float>(row - i);
  const auto across = static_cast<float>(column - j);
  for (int f = 0; f < GasMoments::count; ++f) {
    const float low = colder[0][f] + across * (colder[1][f] - colder[0][f]);
    const float high = hotter[0][f] + across * (hotter[1][f] - hotter[0][f]);
    values[f] = low + up * (high - low);
  }
  values[GasMoments::density] *= scale;
  values[GasMoments::susceptibility] *= scale;
  return values;
}

}  // namespace spinodal
