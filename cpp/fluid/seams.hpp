#pragma once

#include <unordered_map>
#include <vector>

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
    /// The two layers of fine cells, and the one layer of coarse cells, beyond the face.
    CellBox ghost_cells, coarse_cells;
    /// What the fine faces let through along the axis, less what the coarse ones did.
    Real mismatch[conserved::count][max_ghosts / 8];
    float ghost_values[2][primitive::count][max_ghosts];
  };

  std::vector<Seam> seams_;
  /// The seams of each fine and coarse block that has any.
  std::unordered_map<const Block<Real>*, std::vector<int>> of_block_;
  /// The coarse cells that the ghosts are interpolated from.
  CellBox sources_;
};

}  // namespace spinodal
