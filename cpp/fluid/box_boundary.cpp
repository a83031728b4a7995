#include "fluid/box_boundary.hpp"

#include "common/parallel.hpp"
#include "fluid/scheme.hpp"

namespace spinodal {

template <class Real>
BoxBoundary<Real>::BoxBoundary(const Box& box, Grid<Real>& grid) : threads_(grid.threads()) {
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
      const Link link{locate(ghost), locate(source), 1};
      const auto follows = [&](Cell Link::* end) {
        const Link& last = links_.back();
        return (link.*end).block == (last.*end).block &&
               (link.*end).offset == (last.*end).offset + last.length;
      };
      if (!links_.empty() && follows(&Link::ghost) && follows(&Link::source)) {
        ++links_.back().length;
      } else {
        links_.push_back(link);
      }
      if (!box.periodic && std::abs(ghost[axis] - source[axis]) == 1) {
        outlets_[face].push_back(link.source);
      }
    });
  }
  // Block by block, so that each is fetched once.
  std::ranges::sort(links_, {}, [](const Link& link) {
    return std::pair(link.ghost.block->position, link.ghost.offset);
  });
}

template <class Real>
void BoxBoundary<Real>::fill(int level, int first, int last) const {
  parallel_for(links_.size(), threads_, 256, [&](std::size_t i) {
    const auto& [ghost, source, length] = links_[i];
    const Link& later = links_[std::min(i + 4, links_.size() - 1)];
    for (int field = first; field < last; ++field) {
      for (const Cell& cell : {later.ghost, later.source}) {
        __builtin_prefetch(cell.block->primitives[level][field] + cell.offset);
      }
      const Real* const from = source.block->primitives[level][field] + source.offset;
      Real* const to = ghost.block->primitives[level][field] + ghost.offset;
      // The runs beside a wall along x are too short to be worth a call.
      if (length == 2) {
        std::memcpy(to, from, 2 * sizeof(Real));
      } else {
        std::copy_n(from, length, to);
      }
    }
  });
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
