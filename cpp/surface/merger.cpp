#include "surface/merger.hpp"

#include <algorithm>
#include <cmath>

namespace spinodal {

namespace {

/// Patches double in size below each of these energy densities, in GeV/fm³.
constexpr std::array thin_energies{0.1, 0.003};

int whole_cells(double length) { return std::max<int>(std::lround(length), 1); }

}  // namespace

Merger::Merger(double spacing, double size)
    : spacing_(spacing),
      merging_(size > 0),
      patch_shape_{whole_cells(size / spacing), whole_cells(size / spacing),
                   whole_cells(size / 2 / spacing)} {}

void Merger::add(const Index& cell, const Piece& piece) {
  const double volume = dot(piece.velocity, piece.normal);
  unsigned doublings = 0;
  for (const double thin : thin_energies) {
    doublings += merging_ && piece.energy_density < thin ? 1 : 0;
  }
  const auto scale = static_cast<int>(1U << doublings);
  Index patch;
  for (int axis = 0; axis < 3; ++axis) {
    patch[axis] = floor_divide(cell[axis], patch_shape_[axis] * scale);
  }
  const std::uint64_t key = key_of(patch) << 3U | doublings << 1U | (volume < 0 ? 1U : 0U);
  if (sums_.empty() || key != last_key_) {
    last_key_ = key;
    last_slot_ = slots_.try_emplace(key, sums_.size()).first->second;
    if (last_slot_ == sums_.size()) {
      sums_.emplace_back().size = patch_shape_[0] * scale * spacing_;
    }
  }
  Sums& sums = sums_[last_slot_];
  sums.weighted_position += piece.position * volume;
  sums.normal += piece.normal;
  sums.momentum += piece.velocity * (piece.energy_density * volume);
  sums.volume += volume;
  sums.baryon_number += piece.density * volume;
  sums.energy += (piece.energy_density + piece.pressure) * piece.velocity.t * volume -
                 piece.pressure * piece.normal.t;
}

void Merger::flush(std::vector<SurfaceElement>& elements) {
  for (const Sums& sums : sums_) {
    // Pieces that the flow runs exactly along carry nothing.
    if (sums.volume == 0) continue;
    const double mass = std::copysign(invariant_mass(sums.momentum), sums.volume);
    const FourVector velocity = sums.momentum / mass;
    elements.push_back(
        {.position = sums.weighted_position / sums.volume,
         .normal = sums.normal + velocity * (sums.volume - dot(velocity, sums.normal)),
         .velocity = velocity,
         .energy_density = mass / sums.volume,
         .density = sums.baryon_number / sums.volume,
         .energy = sums.energy,
         .size = sums.size});
  }
  sums_.clear();
  slots_.clear();
}

}  // namespace spinodal
