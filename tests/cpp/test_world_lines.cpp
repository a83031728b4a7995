#include <cmath>
#include <map>
#include <numbers>

#include "check.hpp"
#include "common/constants.hpp"
#include "common/random.hpp"
#include "initial/kinematics.hpp"
#include "initial/world_lines.hpp"

using namespace spinodal;
using namespace spinodal::initial;

namespace {

constexpr double mass = 0.94;

FourVector point_in_cube(double half_side, Random& random) {
  const auto draw = [&] { return random.uniform(-half_side, half_side); };
  return {0, draw(), draw(), draw()};
}

/// The impact parameter squared, from an explicit boost to where the first is at rest.
double distance_squared(const WorldLine& first, const WorldLine& second) {
  const FourVector frame = first.velocity / invariant_mass(first.velocity);
  const FourVector offset = boost_to_rest(second.origin - first.origin, frame);
  const FourVector velocity = boost_to_rest(second.velocity, frame);
  return spatial_dot(offset, offset) -
         std::pow(spatial_dot(offset, velocity), 2) / spatial_dot(velocity, velocity);
}

void check_encounters(test::Checker& check, Random& random) {
  constexpr double baryon_reach = 3, meson_reach = 6, now = 0.5;
  WorldLines lines(baryon_reach, meson_reach);
  std::map<int, WorldLine> present;
  int found = 0;
  for (int id = 0; id < 300; ++id) {
    const FourVector momentum = on_shell(point_in_cube(1.5, random), mass);
    const WorldLine line{static_cast<Kind>(random() % 4), point_in_cube(4, random),
                         momentum / momentum.t, random.uniform(1, 6),
                         static_cast<int>(random() % 5)};
    std::map<int, Encounter> met;
    for (const Encounter& encounter : lines.encounters(line, now)) met[encounter.other] = encounter;
    std::size_t expected = 0;
    for (const auto& [other_id, other] : present) {
      const FourVector relative = other.velocity - line.velocity;
      const double time =
          spatial_dot(line.origin - other.origin, relative) / spatial_dot(relative, relative);
      const bool meson = line.kind == Kind::meson || other.kind == Kind::meson;
      if (other.family == line.family || time < now || time > std::min(line.end, other.end) ||
          distance_squared(line, other) > (meson ? meson_reach : baryon_reach)) {
        continue;
      }
      ++expected;
      check.near(met[other_id].time, time, 1e-4, "the time of closest approach");
      check.near(met[other_id].distance_squared, distance_squared(line, other), 1e-3,
                 "its distance");
      ++found;
    }
    check.that(met.size() == expected, "no other pair is reported");
    lines.add(id, line, momentum);
    present[id] = line;
    if (const int gone = static_cast<int>(random() % (id + 1)); present.erase(gone) > 0) {
      lines.remove(gone);
    }
  }
  check.that(found > 300, "the comparison saw many encounters");
}

/// Protons that fill a Fermi sphere wider than the cell, seen from a moving frame.
void check_fermi_sea(test::Checker& check, Random& random) {
  constexpr double fermi_momentum = 0.4, half_side = 5;
  constexpr int draws = 1500;
  const double density = std::pow(fermi_momentum / hbar_c, 3) / (3 * std::pow(std::numbers::pi, 2));
  const FourVector frame = on_shell({0, 0, 0, 1.2}, 1);
  double inside = 0, outside = 0, neutrons = 0, mean_density = 0;
  for (int draw = 0; draw < draws; ++draw) {
    WorldLines lines(1, 1);
    for (int id = 0; id < density * std::pow(2 * half_side, 3); ++id) {
      const FourVector fermi = random.direction() * (fermi_momentum * std::cbrt(random.uniform()));
      const FourVector momentum = boost_from_rest(on_shell(fermi, mass), frame);
      const FourVector velocity = momentum / momentum.t;
      const FourVector place = boost_from_rest(point_in_cube(half_side, random), frame);
      lines.add(id, {Kind::proton, place - velocity * place.t, velocity, 1, 0}, momentum);
    }
    const FourVector fast = boost_from_rest(on_shell({0, 0.8, 0, 0}, mass), frame);
    inside += lines.occupancy(Kind::proton, {}, frame * mass, {-1, -1}) / draws;
    outside += lines.occupancy(Kind::proton, {}, fast, {-1, -1}) / draws;
    neutrons += lines.occupancy(Kind::neutron, {}, frame * mass, {-1, -1}) / draws;
    mean_density += lines.baryon_density({}, frame) / draws;
  }
  check.near(inside, 1, 4 * 0.6 / std::sqrt(draws), "the bottom of a Fermi sea is full");
  check.that(outside == 0 && neutrons == 0, "other momenta and other kinds are free");
  check.near(mean_density / density, 1, 4 * 0.4 / std::sqrt(draws), "the rest-frame density");
}

void check_ignored(test::Checker& check) {
  WorldLines lines(1, 1);
  const FourVector rest{mass, 0, 0, 0};
  for (const int id : {0, 1}) lines.add(id, {Kind::proton, {}, {1, 0, 0, 0}, 1, 0}, rest);
  const double both = lines.occupancy(Kind::proton, {}, rest, {-1, -1});
  check.near(lines.occupancy(Kind::proton, {}, rest, {1, 1}), both / 2, 1e-6, "one is ignored");
  check.that(both > 0 && lines.occupancy(Kind::proton, {}, rest, {0, 1}) == 0, "both are ignored");
}

}  // namespace

int main() {
  test::Checker check;
  Random random(Hash().add(1));
  check_encounters(check, random);
  check_fermi_sea(check, random);
  check_ignored(check);
  return check.exit_code();
}
