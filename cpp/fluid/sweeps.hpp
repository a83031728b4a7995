#pragma once

#include "fluid/scheme.hpp"

// The fluxes through a block's faces, one axis at a time. A sweep of second order
// reconstructs linearly. One of first order takes the cells as constant.
namespace spinodal::sweeps {

using scheme::Conserved;
using scheme::Primitive;
using simd::Lane;
using simd::lanes;
using simd::load;
using simd::store;

/// Asks for the cache lines of `count` values ahead of their use. A grid is larger than the nearer
/// caches, and its blocks are too small for the hardware to foresee.
template <int count, class Real>
void prefetch(const Real* values) {
#pragma GCC unroll 16
  for (int i = 0; i < count; i += 64 / sizeof(Real)) __builtin_prefetch(values + i, 0, 2);
  // Without this, GCC finds that the function has no effect and drops its calls.
  asm volatile("");
}

/// The layers of the neighbours along y and z that a sweep of this order reads, for one field.
template <int order, class Real>
void prefetch_neighbours(const Block<Real>& block, int level, int field, int side) {
  const int layer = side == 0 ? block_shape[1] - order : 0;
  const Real* const rows = block.neighbours[2 + side]->primitives[level][field];
  for (int z = 0; z < block_shape[2]; ++z) {
    prefetch<order * block_stride[1]>(rows + layer * block_stride[1] + z * block_stride[2]);
  }
  const Real* const planes = block.neighbours[4 + side]->primitives[level][field];
  prefetch<order * block_stride[2]>(planes + layer * block_stride[2]);
}

/// One of 20 parts of what is updated after the sweeps: the conserved fields during the sweep along
/// y, and the other level of primitives during that along z.
template <int axis, class Real>
void prefetch_results(const Block<Real>& block, int level, int part) {
  constexpr int size = block_cells / (axis == 1 ? 4 : 2);
  constexpr int total = block_cells * (axis == 1 ? int{conserved::count} : primitive::count);
  const Real* const values = axis == 1 ? block.conserved[0] : block.primitives[1 - level][0];
  if (part * size < total) prefetch<size>(values + part * size);
}

/// The values of cells at their lower and upper faces. at(field, step) loads a field of these
/// cells, or of those one step away.
template <int order, class V>
std::array<Primitive<V>, 2> reconstruct(auto&& at, V slope_factor) {
  Primitive<V> low;
  Primitive<V> high;
#pragma GCC unroll 8
  for (int field = 0; field < primitive::at_faces; ++field) {
    low[field] = high[field] = at(field, 0);
    if (order == 1 || field >= primitive::reconstructed) continue;
    const V slope = scheme::half_slope(at(field, -1), low[field], at(field, 1));
    low[field] -= slope_factor * slope;
    high[field] += slope_factor * slope;
  }
  return {low, high};
}

template <int axis, class V>
void store_flux(const Conserved<V>& flux, int offset, BlockFluxes<Lane<V>>& fluxes) {
  for (int field = 0; field < conserved::count; ++field) {
    store(fluxes.values[axis][field] + offset, flux[field]);
  }
}

/// Along y or z, where a vector of cells stays in its lanes.
template <int axis, int order, class V>
void across_rows(const Block<Lane<V>>& block, int level, V slope_factor,
                 BlockFluxes<Lane<V>>& fluxes) {
  constexpr int length = block_shape[axis];
  constexpr int other = 3 - axis;
  const Lane<V>* const blocks[]{block.neighbours[2 * axis]->primitives[level][0],
                                block.primitives[level][0],
                                block.neighbours[2 * axis + 1]->primitives[level][0]};

  for (int column = 0; column < block_shape[0] * block_shape[other]; column += lanes<V>) {
    Index first{column % block_shape[0], 0, 0};
    first[other] = column / block_shape[0];
    const int start = first[0] + first[other] * block_stride[other];
    const auto faces_of = [&](int i) {
      const auto at = [&](int field, int step) {
        const int place = length + i + step;
        return load<V>(blocks[place / length] + field * block_cells + start +
                       place % length * block_stride[axis]);
      };
      return reconstruct<order>(at, slope_factor);
    };

    Primitive<V> below = faces_of(-1)[1];
#pragma GCC unroll 8
    for (int i = 0; i <= length; ++i) {
      if (first[0] == 0) prefetch_results<axis>(block, level, first[other] * (length + 1) + i);
      const auto [low, high] = faces_of(i);
      first[axis] = i;
      store_flux<axis>(scheme::face_flux<axis>(below, low), fluxes.offset(axis, first), fluxes);
      below = high;
    }
  }
}

/// Along x. The rows, each with two cells from either neighbour, are laid end to end and treated
/// as one line. The faces between two rows are computed and ignored.
template <int order, class V>
void along_rows(const Block<Lane<V>>& block, int level, V slope_factor,
                BlockFluxes<Lane<V>>& fluxes) {
  constexpr int width = block_shape[0];
  constexpr int rows = block_cells / width;
  constexpr int pitch = BlockFluxes<Lane<V>>::strides[0][1];
  constexpr int first = 16;
  constexpr int last = first + rows * pitch;
  alignas(64) Lane<V> line[primitive::at_faces][last + 16];
  alignas(64) Lane<V> slopes[primitive::reconstructed][last];

  for (int field = 0; field < primitive::at_faces; ++field) {
    const Lane<V>* const before = block.neighbours[0]->primitives[level][field];
    const Lane<V>* const own = block.primitives[level][field];
    const Lane<V>* const after = block.neighbours[1]->primitives[level][field];
    line[field][first - 1] = line[field][last] = 0;
    for (int row = 0; row < rows; ++row) {
      Lane<V>* const to = line[field] + first + row * pitch;
      std::memcpy(to, before + (row + 1) * width - 2, 2 * sizeof *to);
      std::memcpy(to + 2, own + row * width, width * sizeof *to);
      std::memcpy(to + 2 + width, after + row * width, 2 * sizeof *to);
    }
  }

  for (int field = 0; order == 2 && field < primitive::reconstructed; ++field) {
    slopes[field][first - 1] = 0;
    for (int i = first; i < last; i += lanes<V>) {
      const Lane<V>* const q = line[field] + i;
      store(slopes[field] + i, scheme::half_slope(load<V>(q - 1), load<V>(q), load<V>(q + 1)));
    }
  }

  for (int i = first; i < last; i += lanes<V>) {
    if (const int part = (i - first) / 16; i % 16 == 0 && part < 2 * primitive::at_faces) {
      prefetch_neighbours<order>(block, level, part % primitive::at_faces,
                                 part / primitive::at_faces);
    }
    Primitive<V> left;
    Primitive<V> right;
#pragma GCC unroll 8
    for (int field = 0; field < primitive::at_faces; ++field) {
      left[field] = load<V>(line[field] + i - 1);
      right[field] = load<V>(line[field] + i);
      if (order == 1 || field >= primitive::reconstructed) continue;
      left[field] += slope_factor * load<V>(slopes[field] + i - 1);
      right[field] -= slope_factor * load<V>(slopes[field] + i);
    }
    store_flux<0>(scheme::face_flux<0>(left, right), i - first, fluxes);
  }
}

/// Lets nothing through the faces of a block that have no neighbour.
template <class Real>
void close_faces(const Block<Real>& block, BlockFluxes<Real>& fluxes) {
  for (int face = 0; face < 6; ++face) {
    if (block.open[face]) continue;
    const int axis = face / 2;
    CellBox layer{{0, 0, 0}, block_shape};
    layer.low[axis] = face % 2 * block_shape[axis];
    layer.high[axis] = layer.low[axis] + 1;
    layer.for_each_row([&](const Index& row) {
      for (auto& field : fluxes.values[axis]) {
        Real* const first = field + fluxes.offset(axis, row);
        first[0] = 0;
        if (axis > 0) std::fill_n(first, block_shape[0], 0);
      }
    });
  }
}

}  // namespace spinodal::sweeps
