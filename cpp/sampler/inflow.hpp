#pragma once

#include <span>
#include <vector>

#include "surface/surface.hpp"

namespace spinodal {

/// The share of each element that emits hadrons, so that every baryon is emitted once.
///
/// Matter that enters the dense region has left through the surface before, and will leave again.
/// An element of inflow emits nothing, and its baryons are taken off the outflow that is most like
/// it: in velocity, and in the place from which that velocity leads to it.
std::vector<double> emitting_shares(std::span<const SurfaceElement> elements);

}  // namespace spinodal
