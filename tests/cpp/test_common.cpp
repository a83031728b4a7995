#include <cmath>

#include "check.hpp"
#include "common/random.hpp"

using namespace spinodal;

int main() {
  test::Checker check;

  check.that(Hash().add(0).value() == 0xe220a8397b1dcdafU, "SplitMix64's first output for seed 0");
  check.that(Hash().add(1).add(2).value() != Hash().add(2).add(1).value(), "order matters");

  Random random(Hash().add(1));
  constexpr int draws = 100000;
  double mean_z = 0;
  double mean_x_squared = 0;
  for (int i = 0; i < draws; ++i) {
    const FourVector direction = random.direction();
    mean_z += direction.z / draws;
    mean_x_squared += direction.x * direction.x / draws;

    const double rapidity = random.uniform(0, 3);
    FourVector u = direction * std::sinh(rapidity);
    u.t = std::cosh(rapidity);
    const FourVector p{2, 0.3, -0.4, 1};
    check.near(boost_to_rest(p, u).t, dot(p, u), 1e-10, "the rest-frame energy is p.u");
    check.near(boost_from_rest(boost_to_rest(p, u), u).x, p.x, 1e-10, "boosts invert each other");
  }
  check.near(mean_z, 0, 4 * std::sqrt(1.0 / 3 / draws), "directions have no mean");
  check.near(mean_x_squared, 1.0 / 3, 4 * std::sqrt(4.0 / 45 / draws), "directions are isotropic");
  return check.exit_code();
}
