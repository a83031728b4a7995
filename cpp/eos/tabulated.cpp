#include "eos/tabulated.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include "eos/refusal.hpp"

namespace spinodal {
namespace {

constexpr double max_first_temperature = 0.001, max_first_density = 0.05;
/// Far below the least energy density that the fluid's table resolves.
constexpr double max_vacuum_energy = 1e-8;
constexpr double max_dilute_energy_per_baryon = 3;
/// f″ above the highest density. Such matter is never used, but searches end at this wall.
constexpr double wall_curvature = 1;

/// The jet at a node of the quartic through the five nearest points. Unlike a spline's, it does not
/// ring far from a kink.
Jet jet_at(std::span<const double> x, const auto& y, std::size_t node) {
  constexpr int points = 5;
  const std::size_t first = std::clamp<std::size_t>(node, 2, x.size() - 3) - 2;
  std::array<double, points> differences{};
  for (int i = 0; i < points; ++i) differences[i] = y(first + i);
  for (int order = 1; order < points; ++order) {
    for (int i = points - 1; i >= order; --i) {
      differences[i] =
          (differences[i] - differences[i - 1]) / (x[first + i] - x[first + i - order]);
    }
  }
  Jet jet;
  for (int i = points - 1; i >= 0; --i) jet = jet.horner(x[node] - x[first + i], differences[i]);
  return jet;
}

Quintic piece(std::span<const double> x, const auto& y, std::size_t interval) {
  return {x[interval], jet_at(x, y, interval), x[interval + 1], jet_at(x, y, interval + 1)};
}

/// The first and the last interval also serve beyond the ends.
std::size_t interval_of(std::span<const double> x, double at) {
  return std::upper_bound(x.begin() + 1, x.end() - 1, at) - x.begin() - 1;
}

/// f = f(0) + ρ g(ln ρ), since g is smooth where f has the ρ ln ρ of a dilute gas.
class TabulatedIsotherm {
 public:
  TabulatedIsotherm(const FreeEnergyGrid& grid, double temperature)
      : max_density_(grid.densities.back()) {
    const std::size_t columns = grid.densities.size();
    const std::size_t interval = interval_of(grid.temperatures, temperature);
    const auto at_density = [&](std::size_t column) {
      const auto values = [&](std::size_t row) { return grid.values[row * columns + column]; };
      return piece(grid.temperatures, values, interval)(temperature).value;
    };
    neutral_ = at_density(0);
    std::vector<double> per_baryon;
    for (std::size_t column = 1; column < columns; ++column) {
      log_density_.push_back(std::log(grid.densities[column]));
      per_baryon.push_back((at_density(column) - neutral_) / grid.densities[column]);
    }
    const auto values = [&](std::size_t node) { return per_baryon[node]; };
    for (std::size_t i = 0; i + 1 < per_baryon.size(); ++i) {
      pieces_.push_back(piece(log_density_, values, i));
    }
  }

  Jet operator()(double density) const {
    if (density > max_density_) {
      const Jet edge = (*this)(max_density_);
      const double rest = density - max_density_;
      return Jet{wall_curvature / 2}.horner(rest, edge.slope).horner(rest, edge.value);
    }
    return times_density(per_baryon(std::log(density)), density) + Jet{neutral_};
  }

 private:
  [[nodiscard]] Jet per_baryon(double log_density) const {
    const double below = log_density - log_density_.front();
    if (below >= 0) return pieces_[interval_of(log_density_, log_density)](log_density);
    // The virial expansion g = a + t ln ρ + bρ. A negative t would make the vacuum unstable.
    const Jet first = pieces_.front()(log_density_.front());
    const double t = std::max(first.slope - first.curvature, 0.0);
    const double b = first.slope - t;
    const double virial = b * std::exp(below);
    return {first.value + t * below + virial - b, t + virial, virial};
  }

  double max_density_, neutral_;
  std::vector<double> log_density_;
  std::vector<Quintic> pieces_;
};

void check_axis(const std::vector<double>& nodes, const char* name) {
  if (nodes.size() < FreeEnergyGrid::min_nodes || nodes.size() > FreeEnergyGrid::max_nodes) {
    refuse("it has ", nodes.size(), " different ", name, ", but takes ", FreeEnergyGrid::min_nodes,
           " to ", FreeEnergyGrid::max_nodes);
  }
  const auto close = std::ranges::adjacent_find(
      nodes, [](double low, double high) { return !(high - low > 1e-6 * std::abs(high)); });
  if (close != nodes.end()) refuse("two of its ", name, " agree to six digits, at ", *close);
}

void check_extent(const FreeEnergyGrid& grid) {
  const auto [max_temperature, max_density] = grid.domain();
  if (grid.temperatures[0] < 0 || grid.temperatures[0] > max_first_temperature) {
    refuse("its lowest temperature is ", 1000 * grid.temperatures[0],
           " MeV, but the fluid needs cold matter: start at 0 to ", 1000 * max_first_temperature,
           " MeV");
  }
  if (max_temperature < 10 * max_first_temperature || max_temperature > Domain().max_temperature) {
    refuse("its highest temperature is ", 1000 * max_temperature, " MeV, but must be ",
           10'000 * max_first_temperature, " to ", 1000 * Domain().max_temperature,
           " MeV. Is the unit right?");
  }
  if (grid.densities[0] != 0) {
    refuse("its lowest density is ", grid.densities[0],
           " fm^-3, but the fluid expands into the vacuum: start at 0, where f is minus the "
           "pressure of the mesons and pairs, or 0 without them");
  }
  if (grid.densities[1] > max_first_density || max_density < 2 * max_first_density ||
      max_density > highest_density) {
    refuse("its densities above 0 run from ", grid.densities[1], " to ", max_density,
           " fm^-3, but must start by ", max_first_density, " and end at ", 2 * max_first_density,
           " to ", highest_density, " fm^-3. Is the unit right?");
  }
}

void check_values(const FreeEnergyGrid& grid) {
  const std::size_t columns = grid.densities.size();
  if (grid.values.size() != grid.temperatures.size() * columns) refuse("its grid is not full");
  for (std::size_t i = 0; i < grid.values.size(); ++i) {
    if (std::isfinite(grid.values[i])) continue;
    refuse("f is ", grid.values[i], " at ",
           place(grid.temperatures[i / columns], grid.densities[i % columns]));
  }
  if (std::abs(grid.values[0]) > max_vacuum_energy) {
    refuse("f is ", grid.values[0], " GeV/fm^3 at ", place(grid.temperatures[0], 0),
           ", but the vacuum must have f = 0");
  }
  for (std::size_t i = 1; i < columns; ++i) {
    const double energy = grid.values[i] / grid.densities[i];
    if (energy > min_energy_per_baryon && (i > 1 || energy < max_dilute_energy_per_baryon)) {
      continue;
    }
    refuse("f/n is ", energy, " GeV at ", place(grid.temperatures[0], grid.densities[i]),
           ", far from a nucleon's mass. f must be per volume and include the rest mass. Is the "
           "unit right?");
  }
}

}  // namespace

FreeEnergy interpolated(FreeEnergyGrid grid) {
  check_axis(grid.temperatures, "temperatures");
  check_axis(grid.densities, "densities");
  check_extent(grid);
  check_values(grid);
  return [shared = std::make_shared<const FreeEnergyGrid>(std::move(grid))](double temperature) {
    return TabulatedIsotherm(*shared, temperature);
  };
}

}  // namespace spinodal
