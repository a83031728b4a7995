#pragma once

#include <vector>

#include "common/memory.hpp"
#include "fluid/grid.hpp"

namespace spinodal {

/// The faces where fine blocks meet coarse cells, over one coarse step (Berger and Colella, 1989).
///
/// The coarse level steps first, and gives the fine one its ghost cells. Afterwards the coarse
/// cells beside a seam are corrected to what the fine level let through, so nothing is lost.
template <class Real>
class Seams {
 public:
  /// Finds the seams of the evolved fine blocks. Puts a ghost block behind each, removes all other
  /// fine blocks, and wakes the coarse blocks beside them.
  void rebuild(Grid<Real>& fine, Grid<Real>& coarse);

  /// Takes the ghost cells' values from the coarse level, before (0) or after (1) its step.
  void sample(const Grid<Real>& coarse, int end);
  /// Writes the ghost cells of a level of primitives, a `fraction` of the way through the step.
  void fill(int level, double fraction) const;

  /// Book the fluxes of one block's step. `courant` is that step over the coarse spacing.
  void add_coarse_fluxes(const Block<Real>& block, const BlockFluxes<Real>& fluxes, double courant);
  void add_fine_fluxes(const Block<Real>& block, const BlockFluxes<Real>& fluxes, double courant);

  /// Corrects the coarse cells, and appends their blocks to `changed`.
  void reflux(std::vector<Block<Real>*>& changed) const;

 private:
  static constexpr int max_ghosts = block_cells / 2;

  struct Seam {
    /// Of the fine block.
    int face;
    Block<Real>* ghost;
    Block<Real>* coarse;
    /// The two layers of fine cells beyond the face, and where in their block they start.
    CellBox ghost_cells;
    int first_ghost;
    /// The layer of coarse cells beyond the face, counted from the first cell of their block.
    CellBox coarse_cells;
    /// What the fine faces let through along the axis, less what the coarse ones did.
    Real mismatch[conserved::count][max_ghosts / 8];
    /// Indexed [start or end of the step][field][cell], without gaps.
    float ghost_values[2 * primitive::count * max_ghosts];
  };

  /// The first count_ are in use.
  HugeVector<Seam> seams_;
  std::size_t count_ = 0;
  int threads_ = 1;
  /// The coarse cells that the ghosts are interpolated from.
  CellBox sources_;
  Frame parents_;
};

}  // namespace spinodal
