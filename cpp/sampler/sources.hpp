#pragma once

#include <vector>

#include "sampler/resonance_gas.hpp"
#include "surface/surface.hpp"

namespace spinodal {

/// Elements whose matter is so alike that one gas serves them: within 16% in energy density (a
/// factor of two if it is very thin), and 5% in the energy per baryon above the nucleon's mass. The
/// gas has their summed energy and charges.
struct Source {
  struct Member {
    /// Its position among the surface's elements.
    int element;
    /// The share of it that emits.
    double share;
    /// The volume of the source's gas that holds its baryons, summed up to this member.
    double volume_sum;
  };

  GasSolution gas;
  /// The elements' own, averaged.
  double energy_density = 0;
  std::vector<Member> members;

  [[nodiscard]] double volume() const { return members.back().volume_sum; }
};

/// Sorts the outflow of a surface into sources, after cancelling its inflow.
std::vector<Source> find_sources(const ResonanceGas& gas, const Surface& surface);

}  // namespace spinodal
