#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/four_vector.hpp"

namespace spinodal {

/// Baryon number, electric charge and strangeness.
struct Charges {
  std::int32_t baryon_number = 0, charge = 0, strangeness = 0;

  Charges operator*(std::int32_t count) const {
    return {baryon_number * count, charge * count, strangeness * count};
  }
  Charges& operator+=(const Charges& other) {
    baryon_number += other.baryon_number;
    charge += other.charge;
    strangeness += other.strangeness;
    return *this;
  }
  Charges& operator-=(const Charges& other) { return *this += other * -1; }
  friend Charges operator+(Charges a, const Charges& b) { return a += b; }
  friend Charges operator-(Charges a, const Charges& b) { return a -= b; }
  friend bool operator==(const Charges&, const Charges&) = default;
};

/// A hadron as it passes between stages. Python sees a list of these as a NumPy record array.
struct Particle {
  FourVector position;
  FourVector momentum;
  std::int32_t pdgcode = 0;
  Charges charges;
  /// A nucleon that never collided.
  bool spectator = false;
};

using Particles = std::vector<Particle>;

/// The summed four-momentum and charges of a group of particles.
struct Totals {
  FourVector momentum;
  Charges charges;
};

Totals totals(std::span<const Particle> particles);

}  // namespace spinodal
