#include "initial/world_lines.hpp"

#include <algorithm>
#include <cstring>
#include <numbers>

#include "common/constants.hpp"

namespace spinodal::initial {
namespace {

/// The occupancy is averaged with weights 1 - (r / R)^2 and 1 - (q / Q)^2 in the probe's rest
/// frame. The cell holds about one nucleon when full: a smaller one would mostly be empty.
constexpr float cell_radius = 3.0F, cell_momentum = 0.25F;

struct Vector {
  float x, y, z;

  static Vector from(const FourVector& a) {
    return {static_cast<float>(a.x), static_cast<float>(a.y), static_cast<float>(a.z)};
  }
  Vector operator+(const Vector& b) const { return {x + b.x, y + b.y, z + b.z}; }
  Vector operator-(const Vector& b) const { return {x - b.x, y - b.y, z - b.z}; }
  Vector operator*(float factor) const { return {x * factor, y * factor, z * factor}; }
  [[nodiscard]] float dot(const Vector& b) const { return x * b.x + y * b.y + z * b.z; }
};

struct Vectors {
  const float *x, *y, *z;

  Vector operator[](int i) const { return {x[i], y[i], z[i]}; }
};

/// The time and squared distance of closest approach as fractions, so a search needs no division.
struct Approach {
  float time_above, time_below, distance_above, distance_below;

  /// `offset` is the first position less the second, at t = 0.
  Approach(const Vector& offset, const Vector& first, const Vector& second) {
    const Vector relative = first - second;
    const float closing = offset.dot(relative);
    time_above = -closing;
    time_below = relative.dot(relative);
    // The part of the offset orthogonal to both four-velocities, written with the first and the
    // difference: unlike the symmetric form, this keeps its digits for similar velocities.
    const float along = offset.dot(first);
    const float mixed = first.dot(relative);
    const float inverse_gamma_squared = 1 - first.dot(first);
    distance_below = inverse_gamma_squared * time_below + mixed * mixed;
    distance_above = offset.dot(offset) * distance_below + along * along * time_below -
                     closing * (2 * along * mixed + closing * inverse_gamma_squared);
  }
};

template <class T>
void fill_from_back(std::vector<T>& column, int row) {
  column[row] = column.back();
  column.pop_back();
}

}  // namespace

void WorldLines::add(int id, const WorldLine& line, int species, const FourVector& momentum) {
  if (id >= std::ssize(row_of_id_)) row_of_id_.resize(id + 1);
  row_of_id_[id] = static_cast<int>(ids_.size());
  ids_.push_back(id);
  families_.push_back(line.family);
  species_.push_back(species);
  const std::array<double, column_count> row{line.origin.x,   line.origin.y,      line.origin.z,
                                             line.velocity.x, line.velocity.y,    line.velocity.z,
                                             line.end,        line.reach_squared, momentum.t,
                                             momentum.x,      momentum.y,         momentum.z};
  for (int column = 0; column < column_count; ++column) columns_[column].push_back(row[column]);
}

void WorldLines::remove(int id) {
  const int row = row_of_id_[id];
  row_of_id_[ids_.back()] = row;
  for (auto& column : columns_) fill_from_back(column, row);
  for (auto* column : {&ids_, &families_, &species_}) fill_from_back(*column, row);
}

const std::vector<Encounter>& WorldLines::encounters(const WorldLine& line, double now) {
  const int count = static_cast<int>(ids_.size());
  const Vectors origins{columns_[x].data(), columns_[y].data(), columns_[z].data()};
  const Vectors velocities{columns_[vx].data(), columns_[vy].data(), columns_[vz].data()};
  const float* ends = columns_[end].data();
  const float* reaches = columns_[reach_squared].data();
  const Vector origin = Vector::from(line.origin);
  const Vector velocity = Vector::from(line.velocity);
  const float earliest = now;
  const float latest = line.end;
  const float reach = line.reach_squared;

  near_.resize(count + 1);
  std::uint8_t* __restrict near = near_.data();
  for (int i = 0; i < count; ++i) {
    const Approach pass(origin - origins[i], velocity, velocities[i]);
    const float until = ends[i] < latest ? ends[i] : latest;
    const float range = reaches[i] > reach ? reaches[i] : reach;
    near[i] = static_cast<int>(pass.time_above > earliest * pass.time_below) &
              static_cast<int>(pass.time_above < until * pass.time_below) &
              static_cast<int>(pass.distance_above < range * pass.distance_below);
  }

  near[count] = 1;
  const auto next_near = [&](int from) {
    return static_cast<int>(
        static_cast<std::uint8_t*>(std::memchr(near + from, 1, count + 1 - from)) - near);
  };
  found_.clear();
  for (int i = next_near(0); i < count; i = next_near(i + 1)) {
    if (families_[i] == line.family) continue;
    const Approach pass(origin - origins[i], velocity, velocities[i]);
    found_.push_back({ids_[i], std::max<double>(pass.time_above / pass.time_below, now),
                      pass.distance_above / pass.distance_below});
  }
  return found_;
}

double WorldLines::occupancy(int species, const FourVector& position, const FourVector& momentum,
                             std::array<int, 2> ignored) const {
  const int count = static_cast<int>(ids_.size());
  const Vectors origins{columns_[x].data(), columns_[y].data(), columns_[z].data()};
  const Vectors velocities{columns_[vx].data(), columns_[vy].data(), columns_[vz].data()};
  const Vectors momenta{columns_[px].data(), columns_[py].data(), columns_[pz].data()};
  const float* energies = columns_[energy].data();
  const FourVector four_velocity = momentum / invariant_mass(momentum);
  const Vector boost = Vector::from(four_velocity);
  const Vector place = Vector::from(position);
  const float gamma = four_velocity.t;
  const float time = position.t;

  const auto weight = [&](int i) {
    const Vector offset = origins[i] + velocities[i] * time - place;
    const float stretch = offset.dot(boost);
    const float r_squared = offset.dot(offset) + stretch * stretch;
    const float rest_energy = gamma * energies[i] - boost.dot(momenta[i]);
    const float q_squared =
        rest_energy * rest_energy - energies[i] * energies[i] + momenta[i].dot(momenta[i]);
    const float in_space = 1 - r_squared * (1 / (cell_radius * cell_radius));
    const float in_momentum = 1 - q_squared * (1 / (cell_momentum * cell_momentum));
    // (a + |a|) / 2 is max(a, 0) without a branch.
    return (in_space + std::abs(in_space)) * (in_momentum + std::abs(in_momentum)) *
           (species_[i] == species ? 0.25F : 0.0F);
  };
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < count; ++i) sum += weight(i);
  for (const int id : ignored) {
    if (id >= 0) sum -= weight(row_of_id_[id]);
  }

  using std::numbers::pi;
  const double side = cell_radius * cell_momentum / (2 * pi * hbar_c);
  const double states = 2 * (8 * pi / 15) * (8 * pi / 15) * side * side * side;
  return sum / states;
}

}  // namespace spinodal::initial
