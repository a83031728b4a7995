#include "common/numerics.hpp"

#include <numbers>

namespace spinodal {

std::vector<QuadratureNode> gauss_legendre(int points) {
  std::vector<QuadratureNode> nodes;
  for (int i = 0; i < points; ++i) {
    double x = -std::cos(std::numbers::pi * (i + 0.75) / (points + 0.5));
    double slope = 1;
    for (int newton_step = 0; newton_step < 6; ++newton_step) {
      const double value = std::legendre(points, x);
      slope = points * (x * value - std::legendre(points - 1, x)) / (x * x - 1);
      x -= value / slope;
    }
    nodes.push_back({(1 + x) / 2, 1 / ((1 - x * x) * slope * slope)});
  }
  return nodes;
}

}  // namespace spinodal
