#pragma once

#include <string>

namespace spinodal {

/// How particles become a fluid.
struct SmearingParameters {
  double spacing = 0.2;
  /// The Gaussian's standard deviation before contraction.
  double width = 1.0;
};

/// The physics of the evolution, apart from the equation of state.
struct FluidParameters {
  /// The length a in the gradient pressure -a² (εs/ρs²) ρ ∇²ρ.
  double gradient_length = 0.033;
  double freeze_out_energy_density = 0.586;
  /// "adaptive" has cells of twice the spacing in frozen-out matter. A box is always "uniform".
  std::string grid = "adaptive";
  /// The share of each limited slope that is used. Less than one adds first-order diffusion.
  double slope_factor = 1;
  /// The grid grows where T⁰⁰ at its edge exceeds this. Thinner matter waits there.
  double edge_energy_density = 1e-3;
  /// The transverse size and the duration of a merged surface element. Zero merges nothing.
  double surface_patch = 0.8;
};

}  // namespace spinodal
