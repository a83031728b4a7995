#include "eos/pressure_table.hpp"

#include <algorithm>
#include <bit>

#include "common/hash.hpp"
#include "common/numerics.hpp"

namespace spinodal {
namespace {

/// Half an MeV apart through the transition, and coarse where only plasma is left.
std::vector<Thermodynamics> isotherms_of(const FreeEnergy& free_energy) {
  std::vector<Thermodynamics> isotherms;
  double temperature = 0;
  while (temperature < 1.5) {
    isotherms.emplace_back(free_energy, temperature);
    temperature += temperature < 0.080 ? 0.001 : temperature < 0.2 ? 0.0005 : 0.05 * temperature;
  }
  return isotherms;
}

/// The pressure between the two isotherms that enclose the state. The search starts at `level`,
/// and leaves there the colder of the two.
double pressure_between(const std::vector<Thermodynamics>& isotherms, double energy_density,
                        double density, std::size_t& level) {
  ThermodynamicState colder = isotherms[level].at(density);
  ThermodynamicState hotter = isotherms[level + 1].at(density);
  while (colder.energy_density > energy_density && level > 0) {
    hotter = colder;
    colder = isotherms[--level].at(density);
  }
  while (hotter.energy_density < energy_density && level + 2 < isotherms.size()) {
    colder = hotter;
    hotter = isotherms[++level + 1].at(density);
  }
  return std::lerp(
      colder.pressure, hotter.pressure,
      (energy_density - colder.energy_density) / (hotter.energy_density - colder.energy_density));
}

double cold_density(const Thermodynamics& cold, double energy_density) {
  // No model binds baryons below 0.25 GeV.
  return find_root([&](double n) { return cold.at(n).energy_density - energy_density; }, 0,
                   4 * energy_density, 1e-12 * energy_density);
}

float with_flag(double value, bool flag) {
  const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return std::bit_cast<float>((bits & ~1U) | (flag ? 1U : 0U));
}

}  // namespace

PressureTable::PressureTable(const FreeEnergy& free_energy)
    : cells_(std::size_t{4} * (columns + 1) * (rows + 1)) {
  const std::vector<Thermodynamics> isotherms = isotherms_of(free_energy);
  const Thermodynamics& cold = isotherms.front();

  std::vector<double> energy(columns + 1);
  std::vector<double> cold_y(columns + 1);
  for (int i = 0; i <= columns; ++i) {
    // p/ε has no limit at ε = 0, so the first column repeats the second.
    const double x = std::max(i, 1) * max_x / columns;
    energy[i] = square(x / (1 - x));
    cold_y[i] = cold_density(cold, energy[i]) / energy[i];
  }
  rows_per_y_ = (rows - 1) / std::ranges::max(cold_y);

  std::vector<double> nodes((columns + 1) * (rows + 1));
  for (int i = 0; i <= columns; ++i) {
    const double cold_pressure = cold.at(cold_y[i] * energy[i]).pressure;
    std::size_t level = 0;
    for (int j = rows; j >= 0; --j) {
      const double y = j / rows_per_y_;
      const double pressure = y >= cold_y[i]
                                  ? cold_pressure
                                  : pressure_between(isotherms, energy[i], y * energy[i], level);
      nodes[i * (rows + 1) + j] = pressure / energy[i];
    }
  }

  const auto node = [&](int i, int j) {
    return nodes[std::min(i, columns) * (rows + 1) + std::min(j, rows)];
  };
  float* cell = cells_.data();
  for (int i = 0; i <= columns; ++i) {
    for (int j = 0; j <= rows; ++j, cell += 4) {
      cell[0] = with_flag(node(i, j), i == columns || j / rows_per_y_ > cold_y[i]);
      cell[1] = node(i + 1, j) - node(i, j);
      cell[2] = node(i, j + 1) - node(i, j);
      cell[3] = node(i + 1, j + 1) - node(i + 1, j) - node(i, j + 1) + node(i, j);
    }
  }
}

std::uint64_t PressureTable::checksum() const {
  Hash hash;
  hash.add(rows_per_y_);
  for (const float number : cells_) hash.add(std::bit_cast<std::uint32_t>(number));
  return hash.value();
}

}  // namespace spinodal
