#include "surface/merger.hpp"

#include <cmath>

namespace spinodal {

void Merger::add(const Index& cell, const Piece& piece) {
  const double volume = dot(piece.velocity, piece.normal);
  const Index patch{floor_divide(cell[0], patch_shape_[0]), floor_divide(cell[1], patch_shape_[1]),
                    floor_divide(cell[2], patch_shape_[2])};
  const std::uint64_t key = key_of(patch) << 1U | (volume < 0 ? 1U : 0U);
  if (sums_.empty() || key != last_key_) {
    last_key_ = key;
    last_slot_ = slots_.try_emplace(key, sums_.size()).first->second;
    if (last_slot_ == sums_.size()) sums_.emplace_back();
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
         .energy = sums.energy});
  }
  sums_.clear();
  slots_.clear();
}

}  // namespace spinodal
