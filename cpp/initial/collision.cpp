#include "initial/collision.hpp"

#include <cmath>

#include "common/constants.hpp"

namespace spinodal {
namespace {

constexpr double lead_radius = 6.53, lead_mass_number = 208;
/// Room for the diffuse surface between a nucleus and the plane z = 0.
constexpr double start_gap = 1.5;

}  // namespace

double Nucleus::radius() const { return lead_radius * std::cbrt(mass_number / lead_mass_number); }

double Nucleus::start_distance() const { return radius() + start_gap; }

FourVector Collision::beam_velocity() const {
  const double square = elab / (2 * mean_nucleon_mass);
  return {std::sqrt(1 + square), 0, 0, std::sqrt(square)};
}

double Collision::start_time() const {
  const double approach = projectile.start_distance() + target.start_distance();
  const double overshoot = (projectile.radius() + target.radius()) * (1 - start_gap / lead_radius);
  return (approach + overshoot) / (2 * beam_velocity().z) + start_delay;
}

}  // namespace spinodal
