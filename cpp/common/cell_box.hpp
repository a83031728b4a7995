#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace spinodal {

/// Integer coordinates along x, y and z.
using Index = std::array<int, 3>;

/// Division that rounds down, also below zero.
constexpr int floor_divide(int value, int divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

/// A hash-map key that is unique for coordinates within ±2¹⁹, and leaves the top four bits free.
constexpr std::uint64_t key_of(const Index& index) {
  std::uint64_t key = 0;
  for (const int i : index) key = key << 20U | (static_cast<std::uint32_t>(i) & 0xfffffU);
  return key;
}

/// The indices from `low` up to, but without, `high`. The default is empty.
struct CellBox {
  static constexpr int far = std::numeric_limits<int>::max() / 4;
  Index low{far, far, far}, high{-far, -far, -far};

  static CellBox everywhere() { return {{-far, -far, -far}, {far, far, far}}; }

  friend bool operator==(const CellBox&, const CellBox&) = default;

  [[nodiscard]] int length(int axis) const { return std::max(high[axis] - low[axis], 0); }
  [[nodiscard]] bool empty() const { return length(0) == 0 || length(1) == 0 || length(2) == 0; }
  [[nodiscard]] std::size_t size() const {
    return static_cast<std::size_t>(length(0)) * length(1) * length(2);
  }
  /// The position of a cell in an array over the box, in which x runs fastest.
  [[nodiscard]] std::size_t offset(const Index& cell) const {
    return (static_cast<std::size_t>(cell[2] - low[2]) * length(1) + cell[1] - low[1]) * length(0) +
           cell[0] - low[0];
  }

  [[nodiscard]] CellBox hull(const CellBox& other) const {
    CellBox box;
    for (int axis = 0; axis < 3; ++axis) {
      box.low[axis] = std::min(low[axis], other.low[axis]);
      box.high[axis] = std::max(high[axis], other.high[axis]);
    }
    return box;
  }
  [[nodiscard]] CellBox overlap(const CellBox& other) const {
    CellBox box;
    for (int axis = 0; axis < 3; ++axis) {
      box.low[axis] = std::max(low[axis], other.low[axis]);
      box.high[axis] = std::min(high[axis], other.high[axis]);
    }
    return box.empty() ? CellBox{} : box;
  }
  [[nodiscard]] CellBox grown(int margin) const {
    if (empty()) return {};
    return {{low[0] - margin, low[1] - margin, low[2] - margin},
            {high[0] + margin, high[1] + margin, high[2] + margin}};
  }

  /// Calls visit(first cell) for each row along x.
  void for_each_row(auto&& visit) const {
    for (int z = low[2]; z < high[2]; ++z) {
      for (int y = low[1]; y < high[1]; ++y) visit(Index{low[0], y, z});
    }
  }
  void for_each(auto&& visit) const {
    for_each_row([&](Index cell) {
      for (; cell[0] < high[0]; ++cell[0]) visit(cell);
    });
  }
};

/// Where cells are in space.
struct Lattice {
  double spacing = 0;
  /// The lower corner of cell (0, 0, 0).
  std::array<double, 3> origin{};

  /// The lattice on which the cells from (0, 0, 0) to `shape` are centred on the origin.
  static Lattice centred(const Index& shape, double spacing) {
    return {spacing, {-shape[0] * spacing / 2, -shape[1] * spacing / 2, -shape[2] * spacing / 2}};
  }

  [[nodiscard]] double centre(int axis, double index) const {
    return origin[axis] + (index + 0.5) * spacing;
  }
  [[nodiscard]] double cell_volume() const { return spacing * spacing * spacing; }
};

}  // namespace spinodal
