#include "fluid/frame.hpp"

#include <algorithm>
#include <cmath>

#include "common/memory.hpp"

namespace spinodal {
namespace {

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

Frame::Frame(const Lattice& on, const CellBox& over, std::span<const int> holding)
    : lattice(on), cells(over), fields(holding) {
  require_grid_memory(1.0 * sizeof(float) * fields.size() * cells.size(), lattice.spacing,
                      "a copy of the grid");
  values.resize(fields.size() * cells.size());
}

CellBox parent_cells(const CellBox& cells) {
  if (cells.size() == 0) return {};
  CellBox parents;
  for (int axis = 0; axis < 3; ++axis) {
    parents.low[axis] = floor_divide(cells.low[axis], 2);
    parents.high[axis] = floor_divide(cells.high[axis] + 1, 2);
  }
  return parents;
}

void interpolate(const Frame& coarse, int place, const CellBox& cells, float* fine) {
  const std::ptrdiff_t row = coarse.cells.length(0);
  const std::ptrdiff_t plane = row * coarse.cells.length(1);
  const int pairs = cells.length(0) / 2;
  const float* const first = coarse[place] + coarse.cells.offset(parent_cells(cells).low);
  for (int z = 0; z < cells.length(2); ++z) {
    for (int y = 0; y < cells.length(1); ++y, fine += 2 * pairs) {
      // A cell lies a quarter of the way from its parent's centre to the nearest other one.
      const float* const parent = first + y / 2 * row + z / 2 * plane;
      const std::ptrdiff_t beside = y % 2 == 0 ? -row : row;
      const std::ptrdiff_t above = z % 2 == 0 ? -plane : plane;
      const auto column = [&](int x) {
        return 9 * parent[x] + 3 * (parent[x + beside] + parent[x + above]) +
               parent[x + beside + above];
      };
      float before = column(-1);
      float here = column(0);
      for (int x = 0; x < pairs; ++x) {
        const float after = column(x + 1);
        fine[2 * x] = (3 * here + before) / 64;
        fine[2 * x + 1] = (3 * here + after) / 64;
        before = here;
        here = after;
      }
    }
  }
}

void refine(const Frame& coarse, Frame& fine) {
  if (fine.cells.size() == 0) return;
  for (std::size_t place = 0; place < fine.fields.size(); ++place) {
    interpolate(coarse, place, fine.cells, fine[place]);
    const int field = fine.fields[place] - frame_fields::first_conserved;
    if (field >= 0) conserve(coarse, place, field < conserved::momentum, fine);
  }
}

}  // namespace spinodal
