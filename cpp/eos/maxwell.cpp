#include "eos/maxwell.hpp"

#include <cmath>
#include <utility>

#include "common/constants.hpp"
#include "common/numerics.hpp"
#include "eos/refusal.hpp"

namespace spinodal {
namespace {

/// A narrower spinodal, which exists only within 0.1 MeV of a critical point, may be missed.
constexpr double scan_step = 0.04 * saturation_density;
/// The densities between which coexisting phases are looked for.
constexpr DensityRange search_range{1e-25, highest_density};

/// Those that start within `starts`, at whose low end the isotherm is convex.
std::vector<DensityRange> concave_ranges(const Isotherm& isotherm, DensityRange starts) {
  const auto curvature = [&](double density) { return isotherm(density).curvature; };
  std::vector<DensityRange> ranges;
  bool concave = false;
  for (int i = std::ceil(starts.low / scan_step);
       (concave || i * scan_step < starts.high) && i * scan_step < search_range.high; ++i) {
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

struct Tangent {
  double mu;
  DensityRange touches;
  /// The convex range in which it starts.
  DensityRange dilute;
};

/// Joins the states of equal chemical potential and pressure in two convex ranges.
Tangent common_tangent(const Isotherm& isotherm, DensityRange dilute, DensityRange dense,
                       double low_mu, double high_mu) {
  const auto density_at = [&](double mu, DensityRange range) {
    const auto excess = [&](double log_n) { return isotherm(std::exp(log_n)).slope - mu; };
    return std::exp(find_root(excess, std::log(range.low), std::log(range.high), 1e-7));
  };
  const auto pressure_at = [&](double mu, DensityRange range) {
    const double density = density_at(mu, range);
    return mu * density - isotherm(density).value;
  };
  const double mu = find_root(
      [&](double trial) { return pressure_at(trial, dense) - pressure_at(trial, dilute); }, low_mu,
      high_mu, 1e-10);
  return {mu, {density_at(mu, dilute), density_at(mu, dense)}, dilute};
}

}  // namespace

std::vector<Transition> find_transitions(const Isotherm& isotherm, double max_density) {
  const std::vector<DensityRange> concave = concave_ranges(isotherm, {0, max_density});
  if (concave.empty()) return {};
  const double last = concave.back().high;
  const std::vector<DensityRange> further = concave_ranges(isotherm, {last, 3 * last});
  const double end = further.empty() ? 3 * last : further.front().low;

  std::vector<Tangent> hull;
  for (std::size_t i = 0; i < concave.size(); ++i) {
    const DensityRange dilute{i > 0 ? concave[i - 1].high : search_range.low, concave[i].low};
    const DensityRange dense{concave[i].high, i + 1 < concave.size() ? concave[i + 1].low : end};
    Tangent tangent = common_tangent(isotherm, dilute, dense, isotherm(dense.low).slope,
                                     isotherm(dilute.high).slope);
    // A convex hull's slope rises. Where it would fall, the phase in between is never stable.
    for (; !hull.empty() && hull.back().mu >= tangent.mu; hull.pop_back()) {
      tangent = common_tangent(isotherm, hull.back().dilute, dense, tangent.mu, hull.back().mu);
    }
    hull.push_back(tangent);
  }

  std::vector<Transition> transitions;
  for (std::size_t i = 0; i < hull.size(); ++i) {
    const double high = i + 1 < hull.size() ? hull[i + 1].dilute.low : last;
    transitions.push_back({{hull[i].dilute.high, high}, hull[i].touches});
  }
  return transitions;
}

FreeEnergy maxwell_construction(FreeEnergy free_energy, double max_density, const Domain& domain) {
  return [free_energy = std::move(free_energy), max_density, domain](double temperature) {
    Isotherm isotherm = free_energy(temperature);
    for (const Transition& transition : find_transitions(isotherm, max_density)) {
      const DensityRange mixed = transition.coexistence;
      if (mixed.high > domain.max_density) {
        refuse("the transition at ", place(temperature, transition.spinodal.low),
               " has no Maxwell construction below the highest density, ", domain.max_density,
               " fm^-3. Extend the table, or give f more digits if it is noise");
      }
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
