#include "fluid/level.hpp"

#include <algorithm>
#include <cmath>

#include "common/constants.hpp"
#include "common/numerics.hpp"

namespace spinodal {
namespace {

/// Treats subnormal numbers as zero on this thread. Arithmetic on them is many times slower, and
/// the tails of a wave decay into them.
class FlushSubnormals {
#ifdef __SSE2__
 public:
  FlushSubnormals() { _mm_setcsr(saved_ | 0x8040U); }
  FlushSubnormals(const FlushSubnormals&) = delete;
  FlushSubnormals& operator=(const FlushSubnormals&) = delete;
  ~FlushSubnormals() { _mm_setcsr(saved_); }

 private:
  unsigned saved_ = _mm_getcsr();
#endif
};

}  // namespace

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
      threads_(setup.threads),
      grid_(lattice) {}

template <class Real>
void Level<Real>::for_each(const Blocks& blocks, auto&& update) const {
#pragma omp parallel num_threads(threads_) if (blocks.size() >= 32)
  {
    [[maybe_unused]] const FlushSubnormals flush;
#pragma omp for schedule(static)
    for (std::size_t i = 0; i < blocks.size(); ++i) update(*blocks[i]);
  }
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
    if (block->covered == 0) stiffness = std::max(stiffness, block->report.peak_stiffness);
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
  [[maybe_unused]] const FlushSubnormals flush;
  const double volume = grid_.lattice().cell_volume();
  for (const Block<Real>* block : grid_.blocks()) {
    if (block->role == BlockRole::ghost) continue;
    const CellSums part = kernels_.sum(*block);
    for (int f = 0; f < conserved::count; ++f) total.conserved[f] += part.conserved[f] * volume;
    for (int n = 0; n <= max_moment; ++n) total.powers[n] += part.powers[n] * volume;
  }
}

template <class Real>
CellBox Level<Real>::hull() const {
  CellBox cells;
  for (const Block<Real>* block : grid_.blocks())
    cells = cells.hull(cells_of_block(block->position));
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
    if (block->covered == 0) peak = std::max(peak, block->report.peak_energy_density);
  }
  return peak;
}

template class Level<float>;
template class Level<double>;

}  // namespace spinodal
