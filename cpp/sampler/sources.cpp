#include "sampler/sources.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "common/cell_box.hpp"
#include "sampler/inflow.hpp"

namespace spinodal {
namespace {

constexpr double log_energy_step = 0.15, log_heat_step = 0.05;
/// Thinner matter, in GeV/fm³, holds few hadrons but spans many decades.
constexpr double thin_energy = 0.02, thin_log_energy_step = 0.7;
/// Matter with more energy per baryon, in GeV, counts as free of baryons.
constexpr double max_heat = 400;

bool is_baryonic(const SurfaceElement& element) {
  return element.energy_density < max_heat * std::abs(element.density);
}

std::uint64_t kind_of(const SurfaceElement& element) {
  const auto bin = [](double logarithm, double step) {
    return static_cast<int>(std::floor(logarithm / step));
  };
  const double log_energy = std::log(element.energy_density / thin_energy);
  const int energy = bin(log_energy, log_energy < 0 ? thin_log_energy_step : log_energy_step);
  if (!is_baryonic(element)) return key_of({energy, 0, 0});
  return key_of({energy, bin(log_heat(element.energy_density, element.density), log_heat_step),
                 element.density > 0 ? 1 : -1});
}

}  // namespace

std::vector<Source> find_sources(const ResonanceGas& gas, const Surface& surface) {
  struct Sums {
    double volume = 0, energy = 0, baryons = 0;
    std::vector<Source::Member> members;
  };
  std::vector<Sums> kinds;
  std::unordered_map<std::uint64_t, std::size_t> slots;
  const std::vector<double> shares = emitting_shares(surface.elements);
  for (std::size_t i = 0; i < shares.size(); ++i) {
    if (shares[i] == 0) continue;
    const SurfaceElement& element = surface.elements[i];
    const std::size_t slot = slots.try_emplace(kind_of(element), kinds.size()).first->second;
    Sums& sums = slot < kinds.size() ? kinds[slot] : kinds.emplace_back();
    const double volume = shares[i] * element.volume();
    sums.volume += volume;
    sums.energy += volume * element.energy_density;
    sums.baryons += volume * element.density;
    sums.members.push_back(
        {static_cast<int>(i), shares[i], is_baryonic(element) ? sums.baryons : sums.energy});
  }

  const Charges& total = surface.charges;
  std::vector<Source> sources;
  sources.reserve(kinds.size());
  for (Sums& sums : kinds) {
    const double to_volume = sums.volume / sums.members.back().volume_sum;
    for (Source::Member& member : sums.members) member.volume_sum *= to_volume;
    const double energy_density = sums.energy / sums.volume;
    const double density = sums.baryons / sums.volume;
    const double scale = total.baryon_number == 0 ? 0 : density / total.baryon_number;
    sources.push_back(
        {gas.solve(energy_density, {density, scale * total.charge, scale * total.strangeness}),
         energy_density, std::move(sums.members)});
  }
  return sources;
}

}  // namespace spinodal
