#pragma once

#include <ranges>

#include "common/random.hpp"

namespace spinodal::initial {

/// One of `items`, drawn in proportion to weight(item), or null if no weight is positive.
template <std::ranges::range Items>
const std::ranges::range_value_t<Items>* choose(const Items& items, auto&& weight, Random& random) {
  // Replacing the choice so far with probability share / total needs each weight only once.
  const std::ranges::range_value_t<Items>* chosen = nullptr;
  double total = 0;
  for (const auto& item : items) {
    const double share = weight(item);
    if (share <= 0) continue;
    total += share;
    if (random.uniform() * total < share) chosen = &item;
  }
  return chosen;
}

}  // namespace spinodal::initial
