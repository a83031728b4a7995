#pragma once

#include <functional>
#include <vector>

#include "fluid/grid.hpp"
#include "fluid/solver.hpp"

namespace spinodal {

/// A grid of one spacing, and the stages of a time step on it.
template <class Real>
class Level {
 public:
  using Blocks = std::vector<Block<Real>*>;
  using FluxObserver = std::function<void(const Block<Real>&, const BlockFluxes<Real>&)>;

  /// `max_courant` is dt/dx. Beyond 1/3 it lowers the cap on the signal speed.
  Level(const Lattice& lattice, const SolverSetup<Real>& setup, double max_courant);

  Grid<Real>& grid() { return grid_; }
  [[nodiscard]] const Grid<Real>& grid() const { return grid_; }

  /// Recovers the primitives of blocks whose conserved fields were changed from outside.
  void recover(const Blocks& blocks);
  /// Completes a level of primitives, once the ghosts hold their lab_density.
  void add_gradient_pressure(int level);
  /// The first stage of a step, which fills level 1.
  void predict(double duration);
  /// The second stage. `observer` is called for every block, from several threads at once.
  void correct(const FluxObserver& observer = {});

  /// The longest stable step, for the cells that no finer block covers.
  [[nodiscard]] double max_step() const;
  void add_counts(SolverCounts& counts) const;
  void add_integrals(CellSums& total) const;
  /// The cells of the blocks that hold any matter.
  [[nodiscard]] CellBox hull() const;
  /// The cells of the evolved blocks in which ε exceeds `threshold` somewhere.
  [[nodiscard]] CellBox hull_above(double threshold) const;
  [[nodiscard]] double peak_energy_density() const;

 private:
  void for_each(const Blocks& blocks, auto&& update) const;

  Kernels<Real> kernels_;
  StepConstants constants_;
  double max_courant_;
  Grid<Real> grid_;
  SolverCounts counts_;
};

}  // namespace spinodal
