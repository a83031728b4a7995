#include "sampler/inflow.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <unordered_map>

namespace spinodal {
namespace {

/// The smallest neighbourhood. Each further level doubles it, and the last one holds everything.
constexpr double near_distance = 1.5, near_velocity = 0.2;
constexpr unsigned levels = 10;
/// The lowest bit of each of the six coordinates in a key.
constexpr std::uint64_t lowest_bits = 0x0004'0100'4010'0401U;

std::uint64_t neighbourhood(const SurfaceElement& element) {
  const FourVector& u = element.velocity;
  const FourVector origin = (element.position - u * (element.position.t / u.t)) / near_distance;
  const FourVector velocity = u / near_velocity;
  std::uint64_t key = 0;
  for (const double value : {origin.x, origin.y, origin.z, velocity.x, velocity.y, velocity.z}) {
    // Zero lies a third of the way into its neighbourhood at every level, never on an edge.
    key = key << levels | static_cast<std::uint64_t>(std::clamp(value + 341.33, 0.0, 1023.0));
  }
  return key;
}

struct Balance {
  double inflow = 0, outflow = 0;
};
using Debts = std::unordered_map<std::uint64_t, Balance>;

/// Takes each neighbourhood's inflow off its outflow, as far as that goes. `mask` widens the keys.
void repay(std::span<const SurfaceElement> elements, std::span<const std::uint64_t> keys,
           std::uint64_t mask, Debts& debts, std::vector<double>& shares) {
  std::vector<std::pair<std::size_t, const Balance*>> payers;
  for (std::size_t i = 0; i < elements.size(); ++i) {
    const double outflow = shares[i] * elements[i].baryon_number();
    const auto found = outflow > 0 ? debts.find(keys[i] & mask) : debts.end();
    if (found == debts.end()) continue;
    found->second.outflow += outflow;
    payers.emplace_back(i, &found->second);
  }
  for (const auto& [i, balance] : payers) {
    shares[i] *= std::max(1 - balance->inflow / balance->outflow, 0.0);
  }
}

}  // namespace

std::vector<double> emitting_shares(std::span<const SurfaceElement> elements) {
  Debts debts;
  std::vector<double> shares;
  std::vector<std::uint64_t> keys;
  for (const SurfaceElement& element : elements) {
    shares.push_back(element.volume() > 0 ? 1 : 0);
    keys.push_back(neighbourhood(element));
    if (element.volume() < 0 && element.density > 0) {
      debts[keys.back()].inflow -= element.baryon_number();
    }
  }

  std::uint64_t mask = ~std::uint64_t{0};
  for (unsigned level = 0; level <= levels && !debts.empty(); ++level) {
    repay(elements, keys, mask, debts, shares);
    mask &= ~(lowest_bits << level);
    Debts unpaid;
    for (const auto& [key, balance] : debts) {
      if (balance.inflow > balance.outflow) {
        unpaid[key & mask].inflow += balance.inflow - balance.outflow;
      }
    }
    debts = std::move(unpaid);
  }
  return shares;
}

}  // namespace spinodal
