#include "fluid/box_boundary.hpp"

#include "fluid/scheme.hpp"

namespace spinodal {

template <class Real>
BoxBoundary<Real>::BoxBoundary(const Box& box, Grid<Real>& grid) {
  const auto locate = [&](const Index& cell) {
    Block<Real>& block = grid.at(block_of_cell(cell));
    if (block.role == BlockRole::dormant) grid.set_role(block, BlockRole::ghost);
    return Cell{&block, static_cast<int>(cells_of_block(block.position).offset(cell))};
  };
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    const int length = box.shape[axis];
    layers_outside(box.cells(), face, 2).for_each([&](const Index& ghost) {
      Index source = ghost;
      source[axis] = box.periodic ? ghost[axis] - floor_divide(ghost[axis], length) * length
                                  : std::clamp(ghost[axis], 0, length - 1);
      links_.push_back({locate(ghost), locate(source)});
      if (!box.periodic && std::abs(ghost[axis] - source[axis]) == 1) {
        outlets_[face].push_back(links_.back().source);
      }
    });
  }
}

template <class Real>
void BoxBoundary<Real>::fill(int level, int first, int last) const {
  for (const auto& [ghost, source] : links_) {
    for (int field = first; field < last; ++field) {
      ghost.block->primitives[level][field][ghost.offset] =
          source.block->primitives[level][field][source.offset];
    }
  }
}

// A ghost equals the cell at an open wall, so that cell has no slope and meets itself at the face.
template <class Real>
std::array<double, conserved::count> BoxBoundary<Real>::outflow(int level) const {
  constexpr std::array flux_along{scheme::face_flux<0, double>, scheme::face_flux<1, double>,
                                  scheme::face_flux<2, double>};
  std::array<double, conserved::count> total{};
  for (int face = 0; face < 6; ++face) {
    for (const Cell& cell : outlets_[face]) {
      scheme::Primitive<double> state;
      for (int field = 0; field < primitive::count; ++field) {
        state[field] = cell.block->primitives[level][field][cell.offset];
      }
      const auto flux = flux_along[face / 2](state, state);
      for (int field = 0; field < conserved::count; ++field) {
        total[field] += face % 2 == 0 ? -flux[field] : flux[field];
      }
    }
  }
  return total;
}

template class BoxBoundary<float>;
template class BoxBoundary<double>;

}  // namespace spinodal
