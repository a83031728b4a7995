#pragma once

#include <map>
#include <span>

#include "fluid/frame.hpp"
#include "fluid/parameters.hpp"
#include "surface/merger.hpp"

namespace spinodal {

/// Builds the freeze-out surface from frames of the fluid, the first of them at t = 0.
///
///     finder.add_initial_slice(part);  // for each part of the fluid
///     finder.add(frame);               // until no cell is dense
///     Surface surface = finder.finish(charges, spectators);
class SurfaceFinder {
 public:
  SurfaceFinder(const Lattice& lattice, const FluidParameters& parameters, int threads = 1);

  /// Takes the cells that are below the freeze-out density from the start.
  void add_initial_slice(const Frame& part);

  /// Takes the surface between the previous frame and this one. Returns false if dense matter
  /// touches the frame's edge, so that the surface cannot be closed.
  [[nodiscard]] bool add(Frame frame);

  /// The time of the latest frame.
  [[nodiscard]] double time() const { return previous_.time; }

  /// Whether the latest frame has any dense cell.
  [[nodiscard]] bool is_open() const { return !previous_dense_.empty(); }

  Surface finish(const Charges& charges, const Particles& spectators);

 private:
  void cut_between(const Frame& early, const Frame& late, const CellBox& region);
  void cut_slab(const Frame& early, const Frame& late, const CellBox& first_corners,
                Merger& merger) const;
  void cut_cell(const Frame& early, const Frame& late, const Index& cell, Merger& merger) const;
  void flush();

  double spacing_;
  float freeze_out_;
  double patch_size_;
  int threads_;
  /// For the initial slice, and then for each slab of patches along z. Threads share out the slabs.
  Merger slice_;
  std::map<int, Merger> slabs_;
  /// When the mergers were last flushed.
  double patch_start_ = 0;
  Frame previous_;
  /// The smallest box around the previous frame's dense cells.
  CellBox previous_dense_;
  Surface surface_;
};

/// The edge of the dense region in a sequence of energy densities of matter at rest, each over a
/// box of `shape`. Throws std::invalid_argument unless that region avoids the walls and is gone at
/// the end.
Surface find_surface(std::span<const float> energy_densities, const Lattice& lattice,
                     const Index& shape, double time_step, const FluidParameters& parameters);

}  // namespace spinodal
