#include "eos/maxwell.hpp"

#include <cmath>
#include <utility>

#include "common/constants.hpp"
#include "common/numerics.hpp"

namespace spinodal {
namespace {

/// A narrower spinodal, which exists only within 0.1 MeV of a critical point, may be missed.
constexpr double scan_step = 0.04 * saturation_density;
/// The densities between which coexisting phases are looked for.
constexpr DensityRange search_range{1e-25, 100 * saturation_density};

std::vector<DensityRange> concave_ranges(const Isotherm& isotherm, double max_density) {
  const auto curvature = [&](double density) { return isotherm(density).curvature; };
  std::vector<DensityRange> ranges;
  bool concave = false;
  for (int i = 0; (concave || i * scan_step < max_density) && i * scan_step < search_range.high;
       ++i) {
    const double next = (i + 1) * scan_step;
    if ((curvature(next) < 0) == concave) continue;
    const double edge = find_root(curvature, i > 0 ? i * scan_step : 1e-6, next, 1e-7);
    if (concave) {
      ranges.back().high = edge;
    } else {
      ranges.push_back({edge, search_range.high});
    }
    concave = !concave;
  }
  return ranges;
}

/// The densities in two convex ranges that have equal chemical potential and pressure.
DensityRange common_tangent(const Isotherm& isotherm, DensityRange dilute, DensityRange dense) {
  const auto density_at = [&](double mu, DensityRange range) {
    const auto excess = [&](double log_n) { return isotherm(std::exp(log_n)).slope - mu; };
    return std::exp(find_root(excess, std::log(range.low), std::log(range.high), 1e-7));
  };
  const auto pressure_at = [&](double mu, DensityRange range) {
    const double density = density_at(mu, range);
    return mu * density - isotherm(density).value;
  };
  const double mu = find_root(
      [&](double trial) { return pressure_at(trial, dense) - pressure_at(trial, dilute); },
      isotherm(dense.low).slope, isotherm(dilute.high).slope, 1e-10);
  return {density_at(mu, dilute), density_at(mu, dense)};
}

}  // namespace

std::vector<Transition> find_transitions(const Isotherm& isotherm, double max_density) {
  const std::vector<DensityRange> concave = concave_ranges(isotherm, max_density);
  std::vector<Transition> transitions;
  for (std::size_t i = 0; i < concave.size(); ++i) {
    const double from = i > 0 ? concave[i - 1].high : search_range.low;
    const double to = i + 1 < concave.size() ? concave[i + 1].low : 3 * concave[i].high;
    transitions.push_back(
        {concave[i], common_tangent(isotherm, {from, concave[i].low}, {concave[i].high, to})});
  }
  return transitions;
}

FreeEnergy maxwell_construction(FreeEnergy free_energy, double max_density) {
  return [free_energy = std::move(free_energy), max_density](double temperature) {
    Isotherm isotherm = free_energy(temperature);
    for (const Transition& transition : find_transitions(isotherm, max_density)) {
      const DensityRange mixed = transition.coexistence;
      const double at_low = isotherm(mixed.low).value;
      const double mu = (isotherm(mixed.high).value - at_low) / (mixed.high - mixed.low);
      isotherm = [=, pure = std::move(isotherm)](double density) {
        if (density <= mixed.low || density >= mixed.high) return pure(density);
        return Jet{at_low + mu * (density - mixed.low), mu, 0};
      };
    }
    return isotherm;
  };
}

}  // namespace spinodal
