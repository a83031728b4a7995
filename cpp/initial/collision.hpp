#pragma once

#include "common/particle.hpp"

namespace spinodal {

struct Nucleus {
  int mass_number = 208;
  int charge = 82;
};

/// What collides. The projectile moves towards +z, in the frame where both have the same speed.
struct Collision {
  Nucleus projectile, target;
  /// Kinetic energy per nucleon of the projectile in the target's frame.
  double elab = 3.5;
  /// The impact parameter is drawn from this range, uniformly in area.
  double min_impact = 0, max_impact = 0;
};

/// All hadrons at the one time when the fluid starts.
struct InitialState {
  Particles particles;
  double impact_parameter = 0;
};

}  // namespace spinodal
