#pragma once

#include <array>
#include <vector>

#include "fluid/fluid.hpp"
#include "fluid/grid.hpp"

namespace spinodal {

/// The two layers of cells outside each wall of a box. They repeat the cells at the opposite wall
/// if the box is periodic, and otherwise the outermost cell.
template <class Real>
class BoxBoundary {
 public:
  /// No walls.
  BoxBoundary() = default;
  /// Adds the ghost blocks that the layers need. The grid's own blocks must be awake.
  BoxBoundary(const Box& box, Grid<Real>& grid);

  /// Copies the primitive fields from `first` up to, but without, `last`.
  void fill(int level, int first, int last) const;

  /// The flux out through the open walls, summed over their cells.
  [[nodiscard]] std::array<double, conserved::count> outflow(int level) const;

 private:
  struct Cell {
    Block<Real>* block;
    int offset;
  };
  struct Link {
    Cell ghost, source;
    /// How many cells follow one another in both blocks.
    int length;
  };

  int threads_ = 1;
  std::vector<Link> links_;
  /// For each open wall, the cells that touch it.
  std::array<std::vector<Cell>, 6> outlets_;
};

}  // namespace spinodal
