#pragma once

#include <array>

#include "common/simd.hpp"

namespace spinodal {

using simd::Quad;

/// A value at each corner of a space-time cell, indexed [z + 2t][x + 2y].
using Corners = std::array<Quad, 4>;

/// The surface inside one space-time cell of unit size.
///
/// By Gauss's theorem, its dσ_μ is the dense volume of the cell's lower face along μ less that of
/// the upper face. Neighbours agree on the face that they share, so the whole surface is closed,
/// whatever its topology. A face's dense share is Σ max(f, 0) / Σ |f| over its corners.
class Cut {
 public:
  /// `excess` is f = ε - ε_freeze-out, and is positive at some corners but not at all.
  explicit Cut(const Corners& excess) {
    Corners dense;
    Corners size;
    Quad count{};
    for (int i = 0; i < 4; ++i) {
      dense[i] = excess[i] > 0 ? excess[i] : Quad{};
      size[i] = 2 * dense[i] - excess[i] + 1e-12F;
      count += excess[i] > 0 ? Quad{} + 1 : Quad{};
    }
    const Faces dense_sums = face_sums(dense);
    const Faces size_sums = face_sums(size);
    normal_ = dense_sums.lower / size_sums.lower - dense_sums.upper / size_sums.upper;

    // Weights of 1/|f|, shared out on each side, favour the corners nearest to the surface.
    const Quad dense_corners = Quad{} + sum(count);
    for (int i = 0; i < 4; ++i) {
      weights_[i] = 1 / (size[i] * (excess[i] > 0 ? dense_corners : 16 - dense_corners));
    }
    const Faces weight_sums = face_sums(weights_);
    const Quad scale = 1 / (weight_sums.lower + weight_sums.upper);
    position_ = weight_sums.upper * scale;
    for (Quad& weight : weights_) weight *= scale;
  }

  /// dσ_μ with its index down, in the order x, y, z, t.
  [[nodiscard]] Quad normal() const { return normal_; }
  /// Where it is, from 0 to 1 along each of those axes.
  [[nodiscard]] Quad position() const { return position_; }
  /// A field's value there. For f itself this is zero.
  [[nodiscard]] float interpolate(const Corners& values) const {
    return sum((weights_[0] * values[0] + weights_[1] * values[1]) +
               (weights_[2] * values[2] + weights_[3] * values[3]));
  }

 private:
  /// A sum over the corners of each face, by axis.
  struct Faces {
    Quad lower, upper;
  };

  static float sum(Quad values) { return (values[0] + values[2]) + (values[1] + values[3]); }

  static Faces face_sums(const Corners& values) {
    const Quad xy = (values[0] + values[1]) + (values[2] + values[3]);
    const Quad zt{sum(values[0]), sum(values[1]), sum(values[2]), sum(values[3])};
    return {
        __builtin_shufflevector(xy, zt, 0, 0, 4, 4) + __builtin_shufflevector(xy, zt, 2, 1, 6, 5),
        __builtin_shufflevector(xy, zt, 1, 2, 5, 6) + __builtin_shufflevector(xy, zt, 3, 3, 7, 7)};
  }

  Quad normal_, position_;
  Corners weights_;
};

}  // namespace spinodal
