#include <cmath>

#include "check.hpp"
#include "initial/nucleus.hpp"

using namespace spinodal;
using namespace spinodal::initial;

int main() {
  test::Checker check;
  const HadronTable hadrons;
  Random random(Hash().add(1));

  for (const Nucleus nucleus : {Nucleus{1, 1}, {1, 0}, {2, 1}, {12, 6}, {208, 82}, {300, 0}}) {
    FourVector momentum;
    FourVector centre;
    int charge = 0;
    for (const auto& [hadron, position] : sample_nucleus(nucleus, hadrons, random)) {
      momentum += hadron.momentum;
      centre += position;
      charge += hadrons.species()[hadron.species].charges.charge;
    }
    const double mass = nucleus.charge * hadrons.find(proton_code).mass +
                        (nucleus.mass_number - nucleus.charge) * hadrons.find(neutron_code).mass;
    check.that(charge == nucleus.charge, "a nucleus has Z protons");
    check.near(momentum.t, mass, 1e-10, "binding pays for the Fermi motion");
    check.near(spatial_dot(momentum, momentum), 0, 1e-20, "a nucleus is at rest");
    check.near(spatial_dot(centre, centre), 0, 1e-20, "a nucleus is at the origin");
  }

  constexpr int draws = 500;
  double mean_r_squared = 0;
  double inner_p_squared = 0;
  int inner = 0;
  for (int draw = 0; draw < draws; ++draw) {
    for (const auto& [hadron, position] : sample_nucleus({208, 82}, hadrons, random)) {
      const double r_squared = spatial_dot(position, position);
      mean_r_squared += r_squared / (208 * draws);
      if (r_squared > 16) continue;
      ++inner;
      inner_p_squared += spatial_dot(hadron.momentum, hadron.momentum);
    }
  }
  // Textbook values. The Fermi momentum is 0.27 GeV, and a full sphere has <p^2> = 3/5 of its
  // square.
  check.near(std::sqrt(mean_r_squared), 5.5, 0.15, "the rms radius of lead");
  check.near(inner / (draws * 4.18879 * 64), 0.165, 0.01, "the density inside lead");
  check.near(std::sqrt(inner_p_squared / inner / 0.6), 0.27, 0.01,
             "the Fermi momentum inside lead");
  return check.exit_code();
}
