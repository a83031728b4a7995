#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "common/four_vector.hpp"

namespace spinodal::initial {

/// The straight path of one hadron between two interactions.
struct WorldLine {
  /// Where it is at t = 0 when followed back, and (1, v).
  FourVector origin, velocity;
  /// When it decays, or the cascade stops.
  double end = 0;
  /// The square of the largest distance at which it may collide.
  double reach_squared = 0;
  /// Hadrons of one family, from one reaction or one nucleus, do not collide with each other.
  int family = 0;

  [[nodiscard]] FourVector at(double time) const { return origin + velocity * time; }
};

/// Two hadrons at their closest.
struct Encounter {
  int other;
  /// When they are closest in the computational frame.
  double time;
  /// Their impact parameter squared, in their own rest frame.
  double distance_squared;
};

/// The hadrons that exist, as columns of floats, for the two searches that visit all of them.
///
/// With some hundred hadrons in a volume a few interaction ranges thick, a vector loop over all
/// is cheaper than keeping cells. Ids are small non-negative integers that the caller chooses.
class WorldLines {
 public:
  /// `species` and `momentum` serve occupancy().
  void add(int id, const WorldLine& line, int species, const FourVector& momentum);
  void remove(int id);

  /// The hadrons that come within the larger of the two reaches of `line`, after `now` and before
  /// either ends. The result is valid until the next call.
  const std::vector<Encounter>& encounters(const WorldLine& line, double now);

  /// The mean occupation number of the two spin states of a species around a point of phase space,
  /// not counting the hadrons in `ignored`. `momentum` must be time-like.
  [[nodiscard]] double occupancy(int species, const FourVector& position,
                                 const FourVector& momentum, std::array<int, 2> ignored) const;

 private:
  enum Column { x, y, z, vx, vy, vz, end, reach_squared, energy, px, py, pz, column_count };

  std::array<std::vector<float>, column_count> columns_;
  std::vector<std::int32_t> ids_, families_, species_;
  std::vector<int> row_of_id_;
  std::vector<std::uint8_t> near_;
  std::vector<Encounter> found_;
};

}  // namespace spinodal::initial
