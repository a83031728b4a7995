#pragma once

#include <vector>

#include "common/particle.hpp"

namespace spinodal {

struct SurfaceElement {
  FourVector position;
  /// dσ^μ with its index up, pointing out of the dense matter, in fm³.
  FourVector normal;
  FourVector velocity;
  /// In the rest frame.
  double energy_density, density;
  /// The fluid's T^{0μ} dσ_μ, which includes the work of its pressure.
  double energy;
  /// The extent in x, y and, unless it is part of the initial slice, t. In z it is half of that.
  double size;

  /// The rest-frame volume that leaves. It is negative where matter enters the dense region.
  [[nodiscard]] double volume() const { return dot(velocity, normal); }
  [[nodiscard]] double baryon_number() const { return density * volume(); }
};

/// The closed hypersurface on which a fluid becomes hadrons: the part of the initial time slice
/// that is below the freeze-out density, and the boundary of all matter above it.
struct Surface {
  std::vector<SurfaceElement> elements;
  /// When the last dense matter was gone, or zero if there never was any.
  double end_time = 0;
  /// The participants' totals.
  Charges charges;
  Particles spectators;

  /// The signed flows through all elements.
  [[nodiscard]] double baryon_number() const;
  [[nodiscard]] double energy() const;
};

}  // namespace spinodal
