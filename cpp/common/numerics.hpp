#pragma once

#include <cmath>
#include <numeric>
#include <vector>

namespace spinodal {

template <class T>
constexpr T square(T x) {
  return x * x;
}

template <class T>
constexpr T cube(T x) {
  return x * x * x;
}

auto sum(const auto& values) { return std::reduce(values.begin(), values.end()); }

struct QuadratureNode {
  double x, weight;
};

/// The Gauss-Legendre rule on [0, 1].
std::vector<QuadratureNode> gauss_legendre(int points);

/// A zero of `f` in [low, high], by the Illinois variant of false position. Where `f` has the same
/// sign at both ends, the end at which it is smaller.
double find_root(auto&& f, double low, double high, double tolerance) {
  double f_low = f(low);
  double f_high = f(high);
  if (f_low * f_high >= 0) return std::abs(f_low) < std::abs(f_high) ? low : high;
  for (int i = 0; i < 200 && std::abs(high - low) > tolerance; ++i) {
    const double next = (low * f_high - high * f_low) / (f_high - f_low);
    const double f_next = f(next);
    if (f_next == 0) return next;
    if (f_next * f_high < 0) {
      low = high;
      f_low = f_high;
    } else {
      f_low /= 2;
    }
    high = next;
    f_high = f_next;
  }
  return high;
}

}  // namespace spinodal
