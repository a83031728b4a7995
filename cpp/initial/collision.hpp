#pragma once

#include "common/particle.hpp"

namespace spinodal {

struct Nucleus {
  int mass_number = 208;
  int charge = 82;

  /// The radius that times the collision: 6.53 fm for lead, in proportion to A^(1/3).
  [[nodiscard]] double radius() const;
  /// How far from z = 0 the centre is at t = 0, before Lorentz contraction.
  [[nodiscard]] double start_distance() const;
};

/// What collides. The projectile moves towards +z, in the frame where both have the same speed.
struct Collision {
  Nucleus projectile, target;
  /// Kinetic energy per nucleon of the projectile in the target's frame.
  double elab = 3.5;
  /// The impact parameter is drawn from this range, uniformly in area.
  double min_impact = 0, max_impact = 0;
  /// Added to the time at which the fluid starts.
  double start_delay = 0;

  /// The four-velocity of the projectile.
  [[nodiscard]] FourVector beam_velocity() const;
  /// When the cascade ends and the fluid starts: 2R sqrt(2 m / elab) for two lead nuclei. For any
  /// pair, the centres have then passed each other by the same fraction of the summed radii.
  [[nodiscard]] double start_time() const;
};

/// All hadrons at the one time when the fluid starts.
struct InitialState {
  Particles particles;
  double impact_parameter = 0;
};

}  // namespace spinodal
