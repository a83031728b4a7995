#pragma once

#include <cstdint>
#include <memory>

#include "fluid/fluid.hpp"
#include "fluid/frame.hpp"
#include "fluid/kernels.hpp"

namespace spinodal {

/// How many equal steps of at most `max_step` cover `duration`, forgiving its rounding.
inline double steps_within(double duration, double max_step) {
  return std::max(std::ceil(duration / max_step - 1e-6), 1.0);
}

/// Counts of cells, summed over time steps.
struct SolverCounts {
  std::int64_t cell_updates = 0;
  /// Cells whose speed was capped, or that were treated as vacuum for their negative energy.
  std::int64_t floors = 0;
  std::int64_t off_table = 0;
};

template <class Real>
struct SolverSetup {
  const PressureTable* table;
  FluidParameters parameters;
  Kernels<Real> kernels;
  int threads;
};

/// Steps a fluid through time. It conserves energy, momentum and baryon number to rounding, and
/// gives the same result on any number of threads. Cells are those of the fluid's lattice.
class Solver {
 public:
  Solver() = default;
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  virtual ~Solver() = default;

  /// The longest stable step in the present state.
  [[nodiscard]] virtual double max_step() const = 0;
  virtual void step(double duration) = 0;

  [[nodiscard]] virtual SolverCounts counts() const = 0;
  /// Integrals over the grid.
  [[nodiscard]] virtual CellSums integrals() const = 0;
  /// What has left through the open walls of a box.
  [[nodiscard]] virtual std::array<double, conserved::count> escaped() const { return {}; }
  [[nodiscard]] virtual double peak_energy_density() const = 0;

  /// A box around all matter.
  [[nodiscard]] virtual CellBox hull() const = 0;
  /// Any fields over at least these cells.
  [[nodiscard]] virtual Frame frame(const CellBox& cells, std::span<const int> fields) const = 0;
  /// The rest-frame fields around all matter that is near or above the freeze-out density.
  [[nodiscard]] virtual Frame dense_frame() const = 0;
  /// The rest-frame fields of one block's cells, on the lattice that evolves them.
  [[nodiscard]] virtual Frame block_frame(const Index& position) const = 0;
};

/// Cells of the fluid's spacing everywhere.
template <class Real>
std::unique_ptr<Solver> uniform_solver(const Fluid& fluid, const SolverSetup<Real>& setup);

/// Cells of the fluid's spacing in and around dense matter, and of twice that elsewhere.
/// The fluid must not be in a box.
template <class Real>
std::unique_ptr<Solver> adaptive_solver(const Fluid& fluid, const SolverSetup<Real>& setup);

}  // namespace spinodal
