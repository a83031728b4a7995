#pragma once

#include <algorithm>
#include <cmath>

namespace spinodal {

/// Contravariant components, with the metric (+, -, -, -).
struct FourVector {
  double t = 0, x = 0, y = 0, z = 0;

  FourVector& operator+=(const FourVector& other) {
    t += other.t;
    x += other.x;
    y += other.y;
    z += other.z;
    return *this;
  }
  FourVector& operator-=(const FourVector& other) { return *this += other * -1.0; }
  FourVector operator*(double factor) const {
    return {t * factor, x * factor, y * factor, z * factor};
  }
  FourVector operator/(double divisor) const { return *this * (1 / divisor); }
  friend FourVector operator+(FourVector a, const FourVector& b) { return a += b; }
  friend FourVector operator-(FourVector a, const FourVector& b) { return a -= b; }
};

inline double spatial_dot(const FourVector& a, const FourVector& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

inline double dot(const FourVector& a, const FourVector& b) {
  return a.t * b.t - spatial_dot(a, b);
}

/// Zero for a space-like vector.
inline double invariant_mass(const FourVector& p) { return std::sqrt(std::max(dot(p, p), 0.0)); }

/// The components of `a`, given in a frame that moves with four-velocity `u`, in the frame of `u`.
inline FourVector boost_from_rest(const FourVector& a, const FourVector& u) {
  const double along = spatial_dot(a, u);
  const double shift = a.t + along / (1 + u.t);
  return {a.t * u.t + along, a.x + shift * u.x, a.y + shift * u.y, a.z + shift * u.z};
}

inline FourVector boost_to_rest(const FourVector& a, const FourVector& u) {
  return boost_from_rest(a, {u.t, -u.x, -u.y, -u.z});
}

}  // namespace spinodal
