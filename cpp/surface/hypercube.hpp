#pragma once

#include <array>
#include <cmath>

namespace spinodal {

/// A value at each corner of a space-time cell. Bits 0 to 3 of the index are x, y, z and t.
using Corners = std::array<float, 16>;

/// The surface inside one space-time cell of unit size.
///
/// By Gauss's theorem, its dσ_μ is the dense volume of the cell's lower face along μ less that of
/// the upper face. Neighbours agree on the face that they share, so the whole surface is closed,
/// whatever its topology. A face's dense share is Σ max(f, 0) / Σ |f| over its corners.
struct Cut {
  /// dσ_μ with its index down, in the order x, y, z, t.
  std::array<float, 4> normal{};
  /// Where it is, from 0 to 1.
  std::array<float, 4> position{};
  /// Interpolation weights for that point, at which f is zero.
  Corners weights{};

  /// `excess` is f = ε - ε_freeze-out, and is positive at some corners but not at all.
  explicit Cut(const Corners& excess) {
    Corners dense;
    Corners size;
    float dense_corners = 0;
    for (int i = 0; i < 16; ++i) {
      dense[i] = excess[i] > 0 ? excess[i] : 0;
      size[i] = std::abs(excess[i]) + 1e-12F;
      dense_corners += excess[i] > 0 ? 1 : 0;
    }
    // Weights of 1/|f|, shared out on each side, favour the corners nearest to the surface.
    for (int i = 0; i < 16; ++i) {
      weights[i] = 1 / (size[i] * (excess[i] > 0 ? dense_corners : 16 - dense_corners));
    }
    const Faces dense_sums = face_sums(dense);
    const Faces size_sums = face_sums(size);
    const Faces weight_sums = face_sums(weights);
    const float scale = 1 / (weight_sums[0][0] + weight_sums[1][0]);
    for (int axis = 0; axis < 4; ++axis) {
      normal[axis] =
          dense_sums[0][axis] / size_sums[0][axis] - dense_sums[1][axis] / size_sums[1][axis];
      position[axis] = weight_sums[1][axis] * scale;
    }
    for (float& weight : weights) weight *= scale;
  }

 private:
  /// Indexed [side][axis].
  using Faces = std::array<std::array<float, 4>, 2>;

  static Faces face_sums(const Corners& values) {
    std::array<float, 4> by_xy{};
    std::array<float, 4> by_zt{};
    for (int i = 0; i < 4; ++i) {
      by_xy[i] = (values[i] + values[i + 4]) + (values[i + 8] + values[i + 12]);
      by_zt[i] = (values[4 * i] + values[4 * i + 1]) + (values[4 * i + 2] + values[4 * i + 3]);
    }
    return {{{by_xy[0] + by_xy[2], by_xy[0] + by_xy[1], by_zt[0] + by_zt[2], by_zt[0] + by_zt[1]},
             {by_xy[1] + by_xy[3], by_xy[2] + by_xy[3], by_zt[1] + by_zt[3], by_zt[2] + by_zt[3]}}};
  }
};

}  // namespace spinodal
