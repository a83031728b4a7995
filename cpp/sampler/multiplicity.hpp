#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "common/particle.hpp"
#include "common/random.hpp"

namespace spinodal {

enum class Conservation { none, baryon_number, all };

/// Draws independent Poisson counts with these means, on the condition that their charges add up
/// to `total`. Throws std::invalid_argument if they cannot.
///
/// All counts but three are drawn freely. The totals then fix those three, and the draw is accepted
/// in proportion to their probability. That is exact, and takes a few tries at any multiplicity.
std::vector<std::int64_t> draw_counts(std::span<const double> means,
                                      std::span<const Charges> charges, const Charges& total,
                                      Conservation conservation, Random& random);

}  // namespace spinodal
