#pragma once

#include <array>
#include <vector>

#include "common/four_vector.hpp"

namespace spinodal::initial {

/// The classes of hadrons that the searches tell apart.
enum class Kind { proton, neutron, other_baryon, meson };

/// The straight path of one hadron between two interactions.
struct WorldLine {
  Kind kind = Kind::meson;
  /// Where it is at t = 0 when followed back, and (1, v).
  FourVector origin, velocity;
  /// When it decays, or the cascade stops.
  double end = 0;
  /// Hadrons of one family, from one reaction or one nucleus, do not collide with each other.
  int family = 0;

  [[nodiscard]] FourVector at(double time) const { return origin + velocity * time; }
};

/// Two hadrons at their closest.
struct Encounter {
  int other;
  /// When they are closest in the computational frame.
  float time;
  /// Their impact parameter squared, in their own rest frame.
  float distance_squared;
};

/// The hadrons that exist, laid out for the searches that visit all of them.
///
/// With some hundred hadrons in a volume a few interaction ranges thick, a vector loop over all
/// is cheaper than keeping cells. Ids are small non-negative integers that the caller chooses.
class WorldLines {
 public:
  /// The squares of the largest distances at which two baryons, and any other pair, may collide.
  WorldLines(double baryon_reach_squared, double meson_reach_squared)
      : baryon_reach_squared_(baryon_reach_squared), meson_reach_squared_(meson_reach_squared) {}

  void add(int id, const WorldLine& line, const FourVector& momentum);
  void remove(int id);

  /// The hadrons of other families that come within reach of `line`, after `now` and before either
  /// ends. The result is valid until the next call.
  const std::vector<Encounter>& encounters(const WorldLine& line, double now);

  /// The mean occupation number of the two spin states of a kind around a point of phase space, not
  /// counting the hadrons in `ignored`, which may name one twice. `momentum` must be time-like.
  [[nodiscard]] double occupancy(Kind kind, const FourVector& position, const FourVector& momentum,
                                 std::array<int, 2> ignored) const;

  /// The baryon density around a point, in the frame of this four-velocity.
  [[nodiscard]] double baryon_density(const FourVector& position, const FourVector& frame) const;

  static constexpr int lanes = 16;
  enum Column { x, y, z, vx, vy, vz, end, energy, px, py, pz, column_count };

  /// As many hadrons as the widest vector holds. A lane that ends at t = 0 is empty.
  struct alignas(64) Block {
    std::array<std::array<float, lanes>, column_count> columns{};
    std::array<int, lanes> ids{}, families{};
  };

 private:
  struct Group {
    std::vector<Block> blocks;
    int size = 0;
  };
  struct Seat {
    int group, row;
  };

  float baryon_reach_squared_, meson_reach_squared_;
  /// One for each Kind.
  std::array<Group, 4> groups_;
  std::vector<Seat> seat_of_id_;
  std::vector<Encounter> found_;
};

}  // namespace spinodal::initial
