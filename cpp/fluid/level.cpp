#include "fluid/level.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "common/constants.hpp"
#include "common/numerics.hpp"
#include "common/parallel.hpp"

namespace spinodal {

// The damping of a checkerboard is stable while the three axes' signals cross one cell in all.
template <class Real>
Level<Real>::Level(const Lattice& lattice, const SolverSetup<Real>& setup, double max_courant)
    : kernels_(setup.kernels),
      constants_{
          .table = setup.table,
          .dispersion = saturation_energy_density * square(setup.parameters.gradient_length /
                                                           saturation_density / lattice.spacing),
          .max_signal_speed = 1 / (3 * max_courant),
          .slope_factor = setup.parameters.slope_factor,
          .courant = 0},
      max_courant_(max_courant),
      grid_(lattice, setup.threads) {}

template <class Real>
void Level<Real>::for_each(const Blocks& blocks, auto&& update) const {
  parallel_for(blocks.size(), grid_.threads(), 16, [&](std::size_t i) { update(*blocks[i]); });
}

template <class Real>
void Level<Real>::recover(const Blocks& blocks) {
  for_each(blocks, [&](Block<Real>& block) { kernels_.recover(block, constants_); });
}

template <class Real>
void Level<Real>::add_gradient_pressure(int level) {
  if (constants_.dispersion == 0) return;
  for_each(grid_.evolved(),
           [&](Block<Real>& block) { kernels_.add_gradient_pressure(block, level, constants_); });
}

template <class Real>
void Level<Real>::predict(double duration) {
  constants_.courant = duration / grid_.lattice().spacing;
  for_each(grid_.evolved(), [&](Block<Real>& block) { kernels_.predict(block, constants_); });
}

template <class Real>
void Level<Real>::correct(const FluxObserver& observer) {
  for_each(grid_.evolved(), [&](Block<Real>& block) {
    BlockFluxes<Real> fluxes;
    kernels_.correct(block, constants_, fluxes);
    if (observer) observer(block, fluxes);
  });
  for (const Block<Real>* block : grid_.evolved()) {
    counts_.cell_updates += block->extent[0] * block->extent[1] * block->extent[2];
    counts_.floors += block->report.floors;
    counts_.off_table += block->report.off_table;
  }
}

// The gradient pressure gives the shortest waves a frequency of 6 √(dispersion × stiffness)/dx,
// which the scheme follows up to about one radian a step.
template <class Real>
double Level<Real>::max_step() const {
  double stiffness = 0;
  for (const Block<Real>* block : grid_.evolved()) {
    if (block->covered.none()) stiffness = std::max(stiffness, block->report.peak_stiffness);
  }
  return grid_.lattice().spacing /
         std::max(1 / max_courant_, 6 * std::sqrt(constants_.dispersion * stiffness));
}

template <class Real>
void Level<Real>::add_counts(SolverCounts& counts) const {
  counts.cell_updates += counts_.cell_updates;
  counts.floors += counts_.floors;
  counts.off_table += counts_.off_table;
}

template <class Real>
void Level<Real>::add_integrals(CellSums& total) const {
  Blocks blocks = grid_.evolved();
  std::ranges::copy_if(grid_.blocks(), std::back_inserter(blocks),
                       [](const Block<Real>* block) { return block->role == BlockRole::dormant; });
  std::vector<CellSums> parts(blocks.size());
  parallel_for(blocks.size(), grid_.threads(), 32,
               [&](std::size_t i) { parts[i] = kernels_.sum(*blocks[i]); });
  const double volume = grid_.lattice().cell_volume();
  for (const CellSums& part : parts) {
    for (int f = 0; f < conserved::count; ++f) total.conserved[f] += part.conserved[f] * volume;
    for (int n = 0; n <= max_moment; ++n) total.powers[n] += part.powers[n] * volume;
  }
}

template <class Real>
CellBox Level<Real>::hull() const {
  CellBox cells;
  for (const Block<Real>* block : grid_.blocks()) {
    cells = cells.hull(cells_of_block(block->position));
  }
  return cells;
}

template <class Real>
CellBox Level<Real>::hull_above(double threshold) const {
  CellBox cells;
  for (const Block<Real>* block : grid_.evolved()) {
    if (block->report.peak_energy_density > threshold) {
      cells = cells.hull(cells_of_block(block->position));
    }
  }
  return cells;
}

template <class Real>
double Level<Real>::peak_energy_density() const {
  double peak = 0;
  for (const Block<Real>* block : grid_.evolved()) {
    if (block->covered.none()) peak = std::max(peak, block->report.peak_energy_density);
  }
  return peak;
}

template class Level<float>;
template class Level<double>;

}  // namespace spinodal
