#include <array>
#include <cmath>

#include "check.hpp"
#include "initial/kinematics.hpp"

using namespace spinodal;
using namespace spinodal::initial;

namespace {

constexpr int draws = 40000;

/// Of n massless bodies in uniform phase space, x = 2E/√s has the density (n-1)(n-2) x (1-x)^(n-3).
void check_phase_space(test::Checker& check, Random& random, int bodies) {
  Hadrons hadrons(bodies, {.mass = 1e-4, .momentum = {}});
  std::vector<double> mean_square(bodies);
  for (int draw = 0; draw < draws; ++draw) {
    fill_phase_space(2, hadrons, random);
    for (int i = 0; i < bodies; ++i) mean_square[i] += std::pow(hadrons[i].momentum.t, 2) / draws;
  }
  for (const double value : mean_square) {
    check.near(value, 6.0 / (bodies * (bodies + 1)), 4 * 0.3 / std::sqrt(draws),
               "every body has the energy spectrum of uniform phase space");
  }
}

void check_forward_scattering(test::Checker& check, Random& random) {
  constexpr double sqrt_s = 5, slope = 8;
  Hadron first{.mass = 0.938, .momentum = {}};
  Hadron second = first;
  const double momentum = pair_momentum(sqrt_s, first.mass, second.mass);
  const FourVector before{sqrt_s / 2, 0, 0, momentum};
  double mean_t = 0;
  for (int draw = 0; draw < draws; ++draw) {
    scatter_forward(sqrt_s, momentum, slope, first, second, random);
    mean_t += dot(first.momentum - before, first.momentum - before) / draws;
  }
  check.near(mean_t, -1 / slope, 4 / slope / std::sqrt(draws), "t is exponential with the slope");
}

void check_rotation(test::Checker& check, Random& random) {
  for (const FourVector& axis :
       {random.direction(), FourVector{0, 0, 0, 1}, FourVector{0, 0, 0, -1}}) {
    const FourVector vector = random.direction();
    const FourVector rotated = rotate_from_z(vector, axis);
    check.near(spatial_dot(rotated, rotated), 1, 1e-12, "a rotation keeps the length");
    check.near(spatial_dot(rotated, axis), vector.z, 1e-12, "z becomes the axis");
  }
}

}  // namespace

int main() {
  test::Checker check;
  Random random(Hash().add(1));
  check_phase_space(check, random, 3);
  check_phase_space(check, random, 4);
  check_forward_scattering(check, random);
  check_rotation(check, random);
  return check.exit_code();
}
