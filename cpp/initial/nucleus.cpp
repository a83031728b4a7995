#include "initial/nucleus.hpp"

#include <cmath>
#include <numbers>

#include "common/constants.hpp"

namespace spinodal::initial {
namespace {

using std::numbers::pi;

/// In fm. With the radius below, it gives lead an rms radius of 5.4 fm.
constexpr double surface_thickness = 0.57;

class WoodsSaxon {
 public:
  explicit WoodsSaxon(int mass_number)
      : radius_(1.115 * std::cbrt(mass_number) - 0.86 / std::cbrt(mass_number)) {}

  /// The density of one nucleon.
  [[nodiscard]] double density(double r) const {
    const double skin = pi * surface_thickness;
    return shape(r) / (4 * pi / 3 * radius_ * (radius_ * radius_ + skin * skin));
  }

  [[nodiscard]] double draw_radius(Random& random) const {
    const double reach = radius_ + 8 * surface_thickness;
    while (true) {
      const double r = reach * std::cbrt(random.uniform());
      if (random.uniform() < shape(r)) return r;
    }
  }

 private:
  [[nodiscard]] double shape(double r) const {
    return 1 / (1 + std::exp((r - radius_) / surface_thickness));
  }

  double radius_;
};

}  // namespace

std::vector<BoundNucleon> sample_nucleus(const Nucleus& nucleus, const HadronTable& hadrons,
                                         Random& random) {
  const WoodsSaxon profile(nucleus.mass_number);
  std::vector<BoundNucleon> nucleons;
  FourVector centre;
  FourVector drift;
  for (int i = 0; i < nucleus.mass_number; ++i) {
    const bool proton = i < nucleus.charge;
    const int alike = proton ? nucleus.charge : nucleus.mass_number - nucleus.charge;
    const double r = profile.draw_radius(random);
    const double fermi_cubed = 3 * pi * pi * alike * profile.density(r);
    const double size = hbar_c * std::cbrt(fermi_cubed * random.uniform());
    const FourVector momentum = random.direction() * size;
    const FourVector position = random.direction() * r;
    nucleons.push_back(
        {{.species = hadrons.index(proton ? proton_code : neutron_code), .momentum = momentum},
         position});
    centre += position / nucleus.mass_number;
    drift += momentum / nucleus.mass_number;
  }
  for (auto& [hadron, position] : nucleons) {
    position -= centre;
    hadron.momentum -= drift;
    hadron.momentum.t = hadrons.species()[hadron.species].mass;
    hadron.mass = invariant_mass(hadron.momentum);
  }
  return nucleons;
}

}  // namespace spinodal::initial
