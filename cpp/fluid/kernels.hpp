#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "eos/pressure_table.hpp"
#include "fluid/block.hpp"

namespace spinodal {

struct StepConstants {
  const PressureTable* table;
  /// a² εs/(ρs dx)².
  double dispersion;
  /// The cap on the rest-frame signal speed, which sets the scheme's damping.
  double max_signal_speed;
  double slope_factor;
  /// dt/dx.
  double courant;
};

/// The highest density moment that is recorded.
inline constexpr int max_moment = 7;

/// Sums over cells, not yet multiplied by the cell volume.
struct CellSums {
  std::array<double, conserved::count> conserved{};
  /// Σ (N⁰)^(N + 1) for N = 0 to max_moment.
  std::array<double, max_moment + 1> powers{};
};

/// One particle's share of one block: its weights along each axis, from the block's first cell.
struct Footprint {
  std::array<const float*, 3> weights;
  const float* amounts;
};

/// The loops over one block, compiled for one instruction set. Each overwrites only its own block.
template <class Real>
struct Kernels {
  /// Fills both levels of primitives from the conserved fields, whatever they held before.
  void (*recover)(Block<Real>&, const StepConstants&);
  /// Half a step with first-order fluxes, from level 0 to level 1.
  void (*predict)(Block<Real>&, const StepConstants&);
  /// The whole step with second-order fluxes of level 1, to the conserved fields and level 0.
  void (*correct)(Block<Real>&, const StepConstants&, BlockFluxes<Real>&);
  /// Sets a level's total_ratio. The neighbours' lab_density must be up to date.
  void (*add_gradient_pressure)(Block<Real>&, int level, const StepConstants&);
  /// Over the cells that no finer block covers.
  CellSums (*sum)(const Block<Real>&);
  void (*deposit)(const Footprint*, int count, BlockFields<Real, conserved::count>&);
};

/// The single-precision kernels that this processor can run, fastest first.
std::vector<std::string> available_instruction_sets();

/// Throws std::invalid_argument unless the name is "auto" or one of those.
Kernels<float> vector_kernels(std::string_view instruction_set = "auto");

/// The same source in double precision, one cell at a time: the reference.
Kernels<double> scalar_kernels();

}  // namespace spinodal
