#pragma once

#include <array>
#include <bitset>

#include "common/cell_box.hpp"

namespace spinodal {

/// A block's cells along x, y and z. A row along x fills the widest vector.
inline constexpr Index block_shape{16, 4, 4};
inline constexpr Index block_stride{1, 16, 64};
inline constexpr int block_cells = 256;

inline CellBox cells_of_block(const Index& position) {
  CellBox box;
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] = position[axis] * block_shape[axis];
    box.high[axis] = box.low[axis] + block_shape[axis];
  }
  return box;
}

inline Index block_of_cell(const Index& cell) {
  return {floor_divide(cell[0], block_shape[0]), floor_divide(cell[1], block_shape[1]),
          floor_divide(cell[2], block_shape[2])};
}

/// The positions of the blocks that hold any of these cells.
inline CellBox blocks_of_cells(const CellBox& cells) {
  if (cells.empty()) return {};
  const Index last = block_of_cell({cells.high[0] - 1, cells.high[1] - 1, cells.high[2] - 1});
  return {block_of_cell(cells.low), {last[0] + 1, last[1] + 1, last[2] + 1}};
}

/// Face 2a of a block is its low side along axis a, and face 2a + 1 its high side.
inline Index across(Index position, int face) {
  position[face / 2] += face % 2 == 0 ? -1 : 1;
  return position;
}

/// The `depth` layers of cells just outside a face of a box.
inline CellBox layers_outside(CellBox cells, int face, int depth) {
  const int axis = face / 2;
  cells.low[axis] = face % 2 == 0 ? cells.low[axis] - depth : cells.high[axis];
  cells.high[axis] = cells.low[axis] + depth;
  return cells;
}

/// T⁰⁰, N⁰ and the three T⁰ⁱ.
namespace conserved {
enum Field { energy, baryons, momentum, count = momentum + 3 };
}

namespace primitive {
enum Field {
  // Reconstructed at the faces: ε, ρ, the three uⁱ, and p/ε with and without the gradient term.
  // As a ratio, the pressure at a face cannot outgrow its energy density, even in a clump's wall.
  energy,
  density,
  velocity,
  total_ratio = velocity + 3,
  uniform_ratio,
  // Constant across a cell.
  signal_speed,
  // N⁰, which only the gradient term reads.
  lab_density,
  count
};
inline constexpr int reconstructed = signal_speed, at_faces = lab_density;
}  // namespace primitive

/// One array per field, so that a kernel loads whole vectors.
template <class Real, int fields>
struct alignas(64) BlockFields {
  Real values[fields * block_cells];

  Real* operator[](int field) { return values + field * block_cells; }
  const Real* operator[](int field) const { return values + field * block_cells; }
};

/// The flux through every face of a block's cells.
template <class Real>
struct alignas(64) BlockFluxes {
  /// Each axis has one more face than cells. Rows along x have room for whole vectors of faces.
  static constexpr std::array<Index, 3> strides{{{1, 20, 80}, {1, 16, 80}, {1, 16, 64}}};
  static constexpr int faces = 320;
  /// Where the first face along x is.
  static constexpr int x_start = 2;

  Real values[3][conserved::count][faces];

  /// The lower face along `axis` of a cell of the block.
  static constexpr int offset(int axis, const Index& cell) {
    return (axis == 0 ? x_start : 0) + cell[0] + cell[1] * strides[axis][1] +
           cell[2] * strides[axis][2];
  }
};

/// What a block's last update found.
struct BlockReport {
  double peak_energy_density = 0;
  /// The largest ρ²/(ε + p), which sets the speed of the shortest waves.
  double peak_stiffness = 0;
  int floors = 0, off_table = 0;
};

enum class BlockRole {
  /// Holds too little to be worth moving. Its faces are closed, so what it holds is kept.
  dormant,
  evolved,
  /// Is filled from elsewhere, and serves its neighbours' stencils.
  ghost,
};

/// The unit in which the grid is allocated and updated.
template <class Real>
struct Block {
  using Primitives = BlockFields<Real, primitive::count>;

  BlockFields<Real, conserved::count> conserved{};
  /// At the start of the step, and at its middle.
  Primitives primitives[2]{};

  Index position{};
  BlockRole role = BlockRole::dormant;
  /// How many cells along each axis belong to the fluid. A box may end inside a block.
  Index extent = block_shape;
  /// Behind a closed face stands a block of vacuum, and nothing flows through it.
  std::array<const Block*, 6> neighbours{};
  std::array<bool, 6> open{};
  /// The evolved block that is updated after this one, or else this one.
  const Block* next = this;
  /// Bit x + 2y + 4z is set where a finer block covers that eighth of this one.
  std::bitset<8> covered;
  /// The seams between fine and coarse cells that it takes part in: at most six for each eighth.
  std::array<int, 48> seams{};
  int seam_count = 0;
  BlockReport report;
};

}  // namespace spinodal
