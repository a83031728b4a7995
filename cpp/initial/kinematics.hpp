#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "common/random.hpp"
#include "initial/hadron.hpp"

// These functions take hadrons whose masses are set, and give them momenta that sum to
// (sqrt_s, 0, 0, 0). The masses must sum to less than sqrt_s.
namespace spinodal::initial {

/// The momentum of either of two bodies in their rest frame, or zero below their threshold.
inline double pair_momentum(double sqrt_s, double first_mass, double second_mass) {
  const double sum = first_mass + second_mass;
  if (sqrt_s <= sum) return 0;
  const double difference = first_mass - second_mass;
  const double s = sqrt_s * sqrt_s;
  return std::sqrt((s - sum * sum) * (s - difference * difference)) / (2 * sqrt_s);
}

/// The spatial part of `momentum`, with the energy that belongs to `mass`.
inline FourVector on_shell(FourVector momentum, double mass) {
  momentum.t = std::sqrt(mass * mass + spatial_dot(momentum, momentum));
  return momentum;
}

/// `vector` under a rotation that takes the z axis to the unit vector `axis`.
FourVector rotate_from_z(const FourVector& vector, const FourVector& axis);

/// Two bodies, the first around +z with dσ/dt ∝ exp(slope t). A slope of zero is isotropic.
void scatter_forward(double sqrt_s, double incoming_momentum, double slope, Hadron& first,
                     Hadron& second, Random& random);

/// Two or more bodies, uniform in Lorentz-invariant phase space.
void fill_phase_space(double sqrt_s, std::span<Hadron> hadrons, Random& random);

/// Keeps the hadrons' transverse momenta, which must sum to zero, and scales the differences of
/// `rapidities` until the energy is used up. False if the transverse masses alone exceed it.
bool stretch_along_z(double sqrt_s, std::span<const double> rapidities, std::span<Hadron> hadrons);

}  // namespace spinodal::initial
