#pragma once

#include <unordered_map>
#include <vector>

#include "common/cell_box.hpp"
#include "surface/surface.hpp"

namespace spinodal {

/// Merges the pieces of surface that share a patch of space and the direction of their flow.
///
/// An element keeps its pieces' summed volume u·dσ, baryon number, energy, and four-momentum
/// ε u^μ u·dσ. So what the pieces' velocities differ by becomes heat.
class Merger {
 public:
  struct Piece {
    FourVector position, normal, velocity;
    double energy_density, density, pressure;
  };

  /// A patch is about `size` wide, and half as long along the beam, where the velocity changes
  /// fastest. Thin matter, which holds few hadrons, gets larger patches. Size zero merges nothing.
  Merger(double spacing, double size);

  /// The cells along z of a patch of dense matter.
  [[nodiscard]] int depth() const { return patch_shape_[2]; }

  void add(const Index& cell, const Piece& piece);
  /// Appends the elements of the pieces added so far, and forgets those.
  void flush(std::vector<SurfaceElement>& elements);

 private:
  struct Sums {
    FourVector weighted_position, normal, momentum;
    double volume = 0, baryon_number = 0, energy = 0, size = 0;
  };

  double spacing_;
  bool merging_;
  /// In cells.
  Index patch_shape_;
  std::unordered_map<std::uint64_t, std::size_t> slots_;
  std::vector<Sums> sums_;
  /// Successive pieces mostly share a patch.
  std::uint64_t last_key_ = 0;
  std::size_t last_slot_ = 0;
};

}  // namespace spinodal
