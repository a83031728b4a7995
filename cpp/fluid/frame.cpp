#include "fluid/frame.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "common/memory.hpp"
#include "common/simd.hpp"

namespace spinodal {
namespace {

using simd::Quad;

/// One fine row from the four coarse rows around it. A fine cell lies a quarter of the way from its
/// parent's centre to the nearest other one. This reads one value beyond the last one used.
void interpolate_row(const float* parents, std::ptrdiff_t beside, std::ptrdiff_t above, int length,
                     float* fine) {
  const auto columns = [&](int x) {
    const auto load = [&](std::ptrdiff_t offset) {
      Quad values;
      std::memcpy(&values, parents + x + offset, sizeof values);
      return values;
    };
    return (9 * load(0) + 3 * (load(beside) + load(above)) + load(beside + above)) / 64;
  };
  for (int x = 0; x < length; x += 4) {
    // The parents of these four cells are the middle two columns.
    const Quad around = columns(x / 2 - 1);
    const Quad cells = 3 * __builtin_shufflevector(around, around, 1, 1, 2, 2) +
                       __builtin_shufflevector(around, around, 0, 2, 1, 3);
    if (x + 4 > length) {
      std::memcpy(fine + x, &cells, sizeof cells / 2);
    } else {
      std::memcpy(fine + x, &cells, sizeof cells);
    }
  }
}

/// Shifts each eight cells to their parent's value. With `keep_sign`, their differences shrink
/// where they would otherwise cross zero.
void conserve(const Frame& coarse, int place, bool keep_sign, Frame& fine) {
  const std::size_t row = fine.cells.length(0);
  const std::size_t plane = row * fine.cells.length(1);
  const std::array<std::size_t, 8> children{0,     1,         row,         row + 1,
                                            plane, plane + 1, plane + row, plane + row + 1};
  parent_cells(fine.cells).for_each([&](const Index& parent) {
    const float target = coarse[place][coarse.cells.offset(parent)];
    float* const first =
        fine[place] + fine.cells.offset({2 * parent[0], 2 * parent[1], 2 * parent[2]});
    float mean = 0;
    for (const std::size_t child : children) mean += first[child] / 8;
    float fall = 0;
    for (const std::size_t child : children) {
      fall = std::max(fall, target < 0 ? first[child] - mean : mean - first[child]);
    }
    const float room = 0.99F * std::abs(target);
    const float scale = keep_sign && fall > room ? room / fall : 1;
    for (const std::size_t child : children) first[child] = target + scale * (first[child] - mean);
  });
}

}  // namespace

void Frame::reset(const Lattice& on, const CellBox& over, std::span<const int> holding) {
  lattice = on;
  cells = over;
  fields = holding;
  require_grid_memory(1.0 * sizeof(float) * fields.size() * cells.size(), lattice.spacing,
                      "a copy of the grid");
  // The spare value lets interpolate read whole vectors.
  values.assign(fields.size() * cells.size() + 1, 0);
}

CellBox parent_cells(const CellBox& cells) {
  if (cells.empty()) return {};
  CellBox parents;
  for (int axis = 0; axis < 3; ++axis) {
    parents.low[axis] = floor_divide(cells.low[axis], 2);
    parents.high[axis] = floor_divide(cells.high[axis] + 1, 2);
  }
  return parents;
}

void interpolate(const Frame& coarse, const CellBox& cells, float* fine, std::size_t field_stride) {
  const std::ptrdiff_t row = coarse.cells.length(0);
  const std::ptrdiff_t plane = row * coarse.cells.length(1);
  const std::size_t field = coarse.cells.size();
  const Index length{cells.length(0), cells.length(1), cells.length(2)};
  const float* const first = coarse[0] + coarse.cells.offset(parent_cells(cells).low);
  for (int z = 0; z < length[2]; ++z) {
    for (int y = 0; y < length[1]; ++y, fine += length[0]) {
      for (std::size_t place = 0; place < coarse.fields.size(); ++place) {
        interpolate_row(first + place * field + y / 2 * row + z / 2 * plane,
                        y % 2 == 0 ? -row : row, z % 2 == 0 ? -plane : plane, length[0],
                        fine + place * field_stride);
      }
    }
  }
}

void refine(const Frame& coarse, Frame& fine) {
  if (fine.cells.empty()) return;
  interpolate(coarse, fine.cells, fine[0], fine.cells.size());
  for (std::size_t place = 0; place < fine.fields.size(); ++place) {
    const int field = fine.fields[place] - frame_fields::first_conserved;
    if (field >= 0) conserve(coarse, place, field < conserved::momentum, fine);
  }
}

}  // namespace spinodal
