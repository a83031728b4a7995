#include "fluid/seams.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include "common/parallel.hpp"

namespace spinodal {
namespace {

/// The cells, counted from the first one of their block.
CellBox within_block(CellBox cells) {
  const Index first = cells_of_block(block_of_cell(cells.low)).low;
  for (int axis = 0; axis < 3; ++axis) {
    cells.low[axis] -= first[axis];
    cells.high[axis] -= first[axis];
  }
  return cells;
}

int block_offset(const Index& cell) {
  return cell[0] + cell[1] * block_stride[1] + cell[2] * block_stride[2];
}

/// Fills a seam's ghost cells. Known lengths let the compiler unroll and vectorise it.
template <int axis, class Real>
void blend(const float* start, float fraction, Real* ghosts) {
  constexpr Index length{axis == 0 ? 2 : block_shape[0], axis == 1 ? 2 : block_shape[1],
                         axis == 2 ? 2 : block_shape[2]};
  constexpr int count = length[0] * length[1] * length[2];
  for (int field = 0; field < primitive::count; ++field, start += count, ghosts += block_cells) {
    const float* const end = start + primitive::count * count;
    Real values[count];
    for (int i = 0; i < count; ++i) values[i] = start[i] + fraction * (end[i] - start[i]);
    for (int row = 0; row < length[1] * length[2]; ++row) {
      std::memcpy(ghosts + block_offset({0, row % length[1], row / length[1]}),
                  values + row * length[0], length[0] * sizeof(Real));
    }
  }
}

}  // namespace

template <class Real>
void Seams<Real>::rebuild(Grid<Real>& fine, Grid<Real>& coarse) {
  for (const Grid<Real>* grid : {&fine, &coarse}) {
    for (Block<Real>* block : grid->blocks()) block->seam_count = 0;
  }
  sources_ = {};
  std::size_t count = 0;
  for (Block<Real>* block : fine.evolved()) {
    for (int face = 0; face < 6; ++face) {
      if (block->neighbours[face]->role == BlockRole::evolved) continue;
      if (count == seams_.size()) seams_.resize(count + 64);
      Seam& seam = seams_[count];
      seam.face = face;
      seam.ghost = &fine.at(across(block->position, face));
      seam.ghost_cells = layers_outside(cells_of_block(block->position), face, 2);
      seam.first_ghost = block_offset(within_block(seam.ghost_cells).low);
      const CellBox parents = parent_cells(seam.ghost_cells);
      seam.coarse = &coarse.at(block_of_cell(parents.low));
      seam.coarse_cells = within_block(parents);
      fine.set_role(*seam.ghost, BlockRole::ghost);
      coarse.set_role(*seam.coarse, BlockRole::evolved);
      for (auto& field : seam.mismatch) std::ranges::fill(field, 0);
      sources_ = sources_.hull(parents.grown(1));
      block->seams[block->seam_count++] = count;
      seam.coarse->seams[seam.coarse->seam_count++] = count++;
    }
  }
  count_ = count;
  threads_ = fine.threads();

  for (Block<Real>* block : fine.blocks()) {
    const auto evolved = [](const Block<Real>* other) { return other->role == BlockRole::evolved; };
    if (!evolved(block) && std::ranges::none_of(block->neighbours, evolved)) {
      fine.set_role(*block, BlockRole::dormant);
    }
  }
  fine.remove_dormant();
  coarse.list_evolved();
}

template <class Real>
void Seams<Real>::sample(const Grid<Real>& coarse, int end) {
  // No block goes within a step, so the second copy overwrites all of the first.
  if (end == 0) parents_.reset(coarse.lattice(), sources_, frame_fields::primitives);
  coarse.copy_to(parents_);
  parallel_for(count_, threads_, 16, [&](std::size_t i) {
    Seam& seam = seams_[i];
    const std::size_t size = seam.ghost_cells.size();
    interpolate(parents_, seam.ghost_cells, seam.ghost_values + end * primitive::count * size,
                size);
  });
}

template <class Real>
void Seams<Real>::fill(int level, double fraction) const {
  constexpr std::array blend_along{blend<0, Real>, blend<1, Real>, blend<2, Real>};
  // Two seams along different axes may share ghost cells, so each axis has its own pass.
  for (int axis = 0; axis < 3; ++axis) {
    parallel_for(count_, threads_, 64, [&](std::size_t i) {
      const Seam& seam = seams_[i];
      if (seam.face / 2 != axis) return;
      blend_along[axis](seam.ghost_values, fraction,
                        seam.ghost->primitives[level][0] + seam.first_ghost);
    });
  }
}

template <class Real>
void Seams<Real>::add_coarse_fluxes(const Block<Real>& block, const BlockFluxes<Real>& fluxes,
                                    double courant) {
  for (const int index : std::span(block.seams).first(block.seam_count)) {
    Seam& seam = seams_[index];
    const int axis = seam.face / 2;
    int next = 0;
    seam.coarse_cells.for_each([&](Index cell) {
      // Cells below a fine block meet it with their upper face.
      cell[axis] += 1 - seam.face % 2;
      for (int f = 0; f < conserved::count; ++f) {
        seam.mismatch[f][next] -= Real(courant) * fluxes.values[axis][f][fluxes.offset(axis, cell)];
      }
      ++next;
    });
  }
}

template <class Real>
void Seams<Real>::add_fine_fluxes(const Block<Real>& block, const BlockFluxes<Real>& fluxes,
                                  double courant) {
  for (const int index : std::span(block.seams).first(block.seam_count)) {
    Seam& seam = seams_[index];
    const int axis = seam.face / 2;
    const int inner = axis == 0 ? 1 : 0;
    const int outer = axis == 2 ? 1 : 2;
    const int inner_stride = fluxes.strides[axis][inner];
    const int outer_stride = fluxes.strides[axis][outer];
    Index first{};
    first[axis] = seam.face % 2 * block_shape[axis];
    for (int f = 0; f < conserved::count; ++f) {
      Real* sum = seam.mismatch[f];
      for (int j = 0; j < block_shape[outer]; j += 2) {
        const Real* flux = fluxes.values[axis][f] + fluxes.offset(axis, first) + j * outer_stride;
        for (int i = 0; i < block_shape[inner]; i += 2, flux += 2 * inner_stride) {
          *sum++ += Real(courant / 4) * (flux[0] + flux[inner_stride] + flux[outer_stride] +
                                         flux[inner_stride + outer_stride]);
        }
      }
    }
  }
}

template <class Real>
void Seams<Real>::reflux(std::vector<Block<Real>*>& changed) const {
  for (const Seam& seam : std::span(seams_).first(count_)) {
    const Real sign = seam.face % 2 == 0 ? -1 : 1;
    int next = 0;
    seam.coarse_cells.for_each([&](const Index& cell) {
      for (int f = 0; f < conserved::count; ++f) {
        seam.coarse->conserved[f][block_offset(cell)] += sign * seam.mismatch[f][next];
      }
      ++next;
    });
    changed.push_back(seam.coarse);
  }
}

template class Seams<float>;
template class Seams<double>;

}  // namespace spinodal
