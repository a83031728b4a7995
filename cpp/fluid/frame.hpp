#pragma once

#include <array>
#include <span>
#include <vector>

#include "fluid/block.hpp"

namespace spinodal {

/// The lists of fields that frames hold. A primitive keeps its number, and the conserved fields
/// follow the primitives.
namespace frame_fields {

inline constexpr int first_conserved = primitive::count;

template <int first, int count>
inline constexpr auto range = [] {
  std::array<int, count> fields{};
  for (int i = 0; i < count; ++i) fields[i] = first + i;
  return fields;
}();

inline constexpr auto primitives = range<0, primitive::count>;
inline constexpr auto conserved = range<first_conserved, spinodal::conserved::count>;
/// ε, ρ, uⁱ and p/ε.
inline constexpr auto rest_frame = range<0, primitive::total_ratio + 1>;
inline constexpr auto rest_energy = range<primitive::energy, 1>;
inline constexpr auto baryons = range<first_conserved + spinodal::conserved::baryons, 1>;
/// The rest frame, then T⁰⁰ and N⁰.
inline constexpr std::array snapshot{0, 1, 2, 3, 4, 5, first_conserved, first_conserved + 1};

}  // namespace frame_fields

/// A dense copy of some fields over a box of cells. It starts as vacuum.
struct Frame {
  Lattice lattice;
  CellBox cells;
  std::span<const int> fields;
  /// Field after field, each with x running fastest.
  std::vector<float> values;
  double time = 0;

  Frame() = default;
  Frame(const Lattice& on, const CellBox& over, std::span<const int> holding) {
    reset(on, over, holding);
  }

  /// Starts again as vacuum, in the same memory if that is large enough.
  void reset(const Lattice& on, const CellBox& over, std::span<const int> holding);

  /// By the place of a field in `fields`.
  float* operator[](int place) { return values.data() + place * cells.size(); }
  const float* operator[](int place) const { return values.data() + place * cells.size(); }
};

/// The cells of twice the size that hold these.
CellBox parent_cells(const CellBox& cells);

/// Interpolates every field of `coarse` trilinearly to `cells` of half the size, whose bounds are
/// even. The frame must reach one cell beyond their parents. `fine` has x running fastest.
void interpolate(const Frame& coarse, const CellBox& cells, float* fine, std::size_t field_stride);

/// The same into a frame. Each eight cells of a conserved field average to their parent, and
/// keep the sign of its T⁰⁰ and N⁰.
void refine(const Frame& coarse, Frame& fine);

}  // namespace spinodal
