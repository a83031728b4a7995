#include "eos/pressure_table.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "common/hash.hpp"
#include "common/numerics.hpp"

namespace spinodal {
namespace {

/// Half an MeV apart through the transition, and coarse where only plasma is left.
std::vector<Thermodynamics> isotherms_of(const FreeEnergy& free_energy, double max_temperature) {
  std::vector<Thermodynamics> isotherms;
  double temperature = 0;
  while (temperature < max_temperature) {
    isotherms.emplace_back(free_energy, temperature);
    temperature += temperature < 0.080 ? 0.001 : temperature < 0.2 ? 0.0005 : 0.05 * temperature;
  }
  isotherms.emplace_back(free_energy, max_temperature);
  return isotherms;
}

/// The pressure between the two isotherms that enclose the state, if any do. The search starts at
/// `level`, and leaves there the colder of the two.
std::optional<double> pressure_between(const std::vector<Thermodynamics>& isotherms,
                                       double energy_density, double density, std::size_t& level) {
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
  if (hotter.energy_density < energy_density) return std::nullopt;
  return std::lerp(
      colder.pressure, hotter.pressure,
      (energy_density - colder.energy_density) / (hotter.energy_density - colder.energy_density));
}

double cold_density(const Thermodynamics& cold, double energy_density, double max_density) {
  return find_root([&](double n) { return cold.at(n).energy_density - energy_density; }, 0,
                   std::min(energy_density / min_energy_per_baryon, max_density),
                   1e-12 * energy_density);
}

float with_flag(double value, bool flag) {
  const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return std::bit_cast<float>((bits & ~1U) | (flag ? 1U : 0U));
}

}  // namespace

PressureTable::PressureTable(const FreeEnergy& free_energy, const Domain& domain)
    : cells_(std::size_t{4} * (columns + 1) * (rows + 1)) {
  const std::vector<Thermodynamics> isotherms = isotherms_of(free_energy, domain.max_temperature);
  const Thermodynamics& cold = isotherms.front();
  const double max_cold_energy =
      cold.at(std::min(domain.max_density, max_energy_density / min_energy_per_baryon))
          .energy_density;

  std::vector<double> energy(columns + 1);
  std::vector<double> cold_y(columns + 1);
  for (int i = 0; i <= columns; ++i) {
    // p/ε has no limit at ε = 0, so the first column repeats the second.
    const double x = std::max(i, 1) * max_x / columns;
    energy[i] = square(x / (1 - x));
    cold_y[i] = cold_density(cold, energy[i], domain.max_density) / energy[i];
  }
  rows_per_y_ = (rows - 1) / std::ranges::max(cold_y);

  const auto index = [](int i, int j) {
    return std::min(i, columns) * (rows + 1) + std::min(j, rows);
  };
  std::vector<double> nodes((columns + 1) * (rows + 1));
  const auto node = [&](int i, int j) { return nodes[index(i, j)]; };
  const auto mark_cells_around = [&](int i, int j) {
    beyond_.resize(nodes.size());
    const int left = std::max(i - 1, 0);
    const int below = std::max(j - 1, 0);
    beyond_[index(left, below)] = beyond_[index(left, j)] = true;
    beyond_[index(i, below)] = beyond_[index(i, j)] = true;
  };
  for (int i = 0; i <= columns; ++i) {
    std::optional<double> cold_pressure;
    if (energy[i] <= max_cold_energy) cold_pressure = cold.at(cold_y[i] * energy[i]).pressure;
    std::size_t level = 0;
    for (int j = rows; j >= 0; --j) {
      const double y = j / rows_per_y_;
      const std::optional<double> pressure =
          y >= cold_y[i] ? cold_pressure
                         : pressure_between(isotherms, energy[i], y * energy[i], level);
      if (pressure) {
        nodes[index(i, j)] = *pressure / energy[i];
      } else {
        nodes[index(i, j)] = i > 0 ? node(i - 1, j) : node(i, j + 1);
        mark_cells_around(i, j);
      }
    }
  }

  float* cell = cells_.data();
  for (int i = 0; i <= columns; ++i) {
    for (int j = 0; j <= rows; ++j, cell += 4) {
      const bool beyond = i == columns || (is_bounded() && beyond_[index(i, j)]);
      cell[0] = with_flag(node(i, j), beyond || j / rows_per_y_ > cold_y[i]);
      cell[1] = node(i + 1, j) - node(i, j);
      cell[2] = node(i, j + 1) - node(i, j);
      cell[3] = node(i + 1, j + 1) - node(i + 1, j) - node(i, j + 1) + node(i, j);
    }
  }
}

bool PressureTable::is_beyond_domain(double energy_density, double density) const {
  if (!is_bounded()) return false;
  Place<double> place;
  locate(energy_density, density, place);
  return beyond_[place.cells[0] / 4];
}

std::uint64_t PressureTable::checksum() const {
  Hash hash;
  hash.add(rows_per_y_);
  for (const float number : cells_) hash.add(std::bit_cast<std::uint32_t>(number));
  return hash.value();
}

}  // namespace spinodal
