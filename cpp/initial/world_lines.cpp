#include "initial/world_lines.hpp"

#include <algorithm>
#include <bit>
#include <numbers>
#include <numeric>
#include <span>

#include "common/constants.hpp"
#include "common/wide_loop.hpp"

// Loops over lanes are kept from being unrolled, which would hide them from the vectoriser.
namespace spinodal::initial {
namespace {

using std::numbers::pi;
using Block = WorldLines::Block;
using enum WorldLines::Column;
constexpr int lanes = WorldLines::lanes;
/// 1 << lane. Processors before AVX2 cannot shift each lane by its own count.
constexpr auto lane_bits = [] {
  std::array<unsigned, lanes> bits{};
  for (unsigned i = 0; i < lanes; ++i) bits[i] = 1U << i;
  return bits;
}();

/// The occupancy is averaged over a bump of these radii in space and in momentum. It holds about
/// one nucleon when full: a smaller cell would mostly be empty.
constexpr float cell_radius = 3.0F, cell_momentum = 0.25F;
/// The baryon density is averaged over a bump that holds about two nucleons of a nucleus.
constexpr float density_radius = 2.0F;
/// The integral of a bump of unit radius.
constexpr double bump_volume = 8 * pi / 15;

struct Vector {
  float x, y, z;

  static Vector from(const FourVector& a) {
    return {static_cast<float>(a.x), static_cast<float>(a.y), static_cast<float>(a.z)};
  }
  /// Three columns from `first` on.
  static Vector from(const Block& block, int first, int lane) {
    return {block.columns[first][lane], block.columns[first + 1][lane],
            block.columns[first + 2][lane]};
  }
  Vector operator+(const Vector& b) const { return {x + b.x, y + b.y, z + b.z}; }
  Vector operator-(const Vector& b) const { return {x - b.x, y - b.y, z - b.z}; }
  Vector operator*(float factor) const { return {x * factor, y * factor, z * factor}; }
  [[nodiscard]] float dot(const Vector& b) const { return x * b.x + y * b.y + z * b.z; }
};

/// max(1 - square / radius^2, 0), written so that it has no branch.
inline float bump(float square, float radius) {
  const float half = 0.5F - square * (0.5F / (radius * radius));
  return half + std::abs(half);
}

/// A point and a frame, from which the hadrons around are weighed.
struct Probe {
  Probe(const FourVector& position, const FourVector& frame)
      : place(Vector::from(position)),
        boost(Vector::from(frame)),
        time(position.t),
        gamma(frame.t) {}

  /// A bump in the distance of a hadron, as measured in the frame. Zero for an empty lane.
  [[nodiscard]] float nearness(const Block& block, int lane, float radius) const {
    const Vector offset =
        Vector::from(block, x, lane) + Vector::from(block, vx, lane) * time - place;
    const float stretch = offset.dot(boost);
    return bump(offset.dot(offset) + stretch * stretch, radius) *
           static_cast<float>(block.columns[end][lane] > 0);
  }

  Vector place, boost;
  float time, gamma;
};

SPINODAL_WIDE_LOOP float sum_in_phase_space(std::span<const Block> blocks, const Probe probe,
                                            const std::array<int, 2> ignored) {
  std::array<float, lanes> sums{};
  for (const Block& block : blocks) {
#pragma GCC unroll 1
    for (int i = 0; i < lanes; ++i) {
      const Vector momentum = Vector::from(block, px, i);
      const float own_energy = block.columns[energy][i];
      const float seen_energy = probe.gamma * own_energy - probe.boost.dot(momentum);
      const float seen_squared =
          seen_energy * seen_energy - own_energy * own_energy + momentum.dot(momentum);
      const int counts = static_cast<int>(block.ids[i] != ignored[0]) *
                         static_cast<int>(block.ids[i] != ignored[1]);
      sums[i] += probe.nearness(block, i, cell_radius) * bump(seen_squared, cell_momentum) *
                 static_cast<float>(counts);
    }
  }
  return std::reduce(sums.begin(), sums.end());
}

SPINODAL_WIDE_LOOP float sum_in_space(std::span<const Block> blocks, const Probe probe) {
  std::array<float, lanes> sums{};
  for (const Block& block : blocks) {
#pragma GCC unroll 1
    for (int i = 0; i < lanes; ++i) {
      const float flux = probe.gamma - probe.boost.dot(Vector::from(block, vx, i));
      sums[i] += probe.nearness(block, i, density_radius) * flux;
    }
  }
  return std::reduce(sums.begin(), sums.end());
}

SPINODAL_WIDE_LOOP void find_encounters(std::span<const Block> blocks, const WorldLine& line,
                                        float now, float reach_squared,
                                        std::vector<Encounter>& found) {
  const Vector origin = Vector::from(line.origin);
  const Vector velocity = Vector::from(line.velocity);
  const float inverse_gamma_squared = 1 - velocity.dot(velocity);
  const float latest = line.end;
  const int family = line.family;
  for (const Block& block : blocks) {
    std::array<float, lanes> times, distances;
    unsigned near = 0;
#pragma GCC unroll 1
    for (int i = 0; i < lanes; ++i) {
      const Vector offset = origin - Vector::from(block, x, i);
      const Vector relative = velocity - Vector::from(block, vx, i);
      const float speed_squared = relative.dot(relative);
      const float closing = offset.dot(relative);
      const float along = offset.dot(velocity);
      const float mixed = velocity.dot(relative);
      // Equal velocities give NaN, which fails every comparison below.
      times[i] = -closing / speed_squared;
      // The part of the offset that is orthogonal to both four-velocities. Unlike the form that is
      // symmetric in the two, this one keeps its digits for similar velocities.
      distances[i] =
          offset.dot(offset) + (along * along * speed_squared -
                                closing * (2 * along * mixed + closing * inverse_gamma_squared)) /
                                   (inverse_gamma_squared * speed_squared + mixed * mixed);
      const unsigned meets = static_cast<unsigned>(times[i] > now) &
                             static_cast<unsigned>(times[i] < latest) &
                             static_cast<unsigned>(times[i] < block.columns[end][i]) &
                             static_cast<unsigned>(distances[i] < reach_squared) &
                             static_cast<unsigned>(block.families[i] != family);
      near |= -meets & lane_bits[i];
    }
    for (; near != 0; near &= near - 1) {
      const int i = std::countr_zero(near);
      found.push_back({block.ids[i], times[i], distances[i]});
    }
  }
}

}  // namespace

void WorldLines::add(int id, const WorldLine& line, const FourVector& momentum) {
  const int kind = static_cast<int>(line.kind);
  Group& group = groups_[kind];
  if (id >= std::ssize(seat_of_id_)) seat_of_id_.resize(id + 1);
  seat_of_id_[id] = {kind, group.size};
  const int lane = group.size++ % lanes;
  if (lane == 0) group.blocks.emplace_back();
  Block& block = group.blocks.back();
  block.ids[lane] = id;
  block.families[lane] = line.family;
  const FourVector& origin = line.origin;
  const FourVector& velocity = line.velocity;
  const std::array<double, column_count> values{origin.x,   origin.y,   origin.z,  velocity.x,
                                                velocity.y, velocity.z, line.end,  momentum.t,
                                                momentum.x, momentum.y, momentum.z};
  for (int column = 0; column < column_count; ++column) {
    block.columns[column][lane] = values[column];
  }
}

void WorldLines::remove(int id) {
  const Seat seat = seat_of_id_[id];
  Group& group = groups_[seat.group];
  // The last hadron of the group takes the free seat.
  Block& from = group.blocks.back();
  Block& to = group.blocks[seat.row / lanes];
  const int last = --group.size % lanes;
  const int lane = seat.row % lanes;
  seat_of_id_[from.ids[last]] = seat;
  to.ids[lane] = from.ids[last];
  to.families[lane] = from.families[last];
  for (int column = 0; column < column_count; ++column) {
    to.columns[column][lane] = from.columns[column][last];
  }
  from.columns[end][last] = 0;
  if (last == 0) group.blocks.pop_back();
}

const std::vector<Encounter>& WorldLines::encounters(const WorldLine& line, double now) {
  found_.clear();
  for (const Group& group : groups_) {
    const bool meson = line.kind == Kind::meson || &group == &groups_.back();
    find_encounters(group.blocks, line, now, meson ? meson_reach_squared_ : baryon_reach_squared_,
                    found_);
  }
  return found_;
}

double WorldLines::occupancy(Kind kind, const FourVector& position, const FourVector& momentum,
                             std::array<int, 2> ignored) const {
  const Probe probe(position, momentum / invariant_mass(momentum));
  const double side = cell_radius * cell_momentum / (2 * pi * hbar_c);
  const double states = 2 * bump_volume * bump_volume * side * side * side;
  return sum_in_phase_space(groups_[static_cast<int>(kind)].blocks, probe, ignored) / states;
}

double WorldLines::baryon_density(const FourVector& position, const FourVector& frame) const {
  const Probe probe(position, frame);
  double sum = 0;
  for (const Kind kind : {Kind::proton, Kind::neutron, Kind::other_baryon}) {
    sum += sum_in_space(groups_[static_cast<int>(kind)].blocks, probe);
  }
  // The bump is contracted by γ in the computational frame.
  return sum * frame.t / (bump_volume * density_radius * density_radius * density_radius);
}

}  // namespace spinodal::initial
