#include <algorithm>
#include <bitset>
#include <cmath>
#include <vector>

#include "common/parallel.hpp"
#include "fluid/level.hpp"
#include "fluid/seams.hpp"

namespace spinodal {
namespace {

/// Coarse cells above this share of the freeze-out density are refined, and so are their
/// neighbours.
constexpr double refinement_threshold = 0.9;

/// Frozen-out matter has a low speed of sound, so the coarse level takes longer steps for its size.
constexpr double coarse_courant = 0.5;

Lattice doubled(Lattice lattice) {
  lattice.spacing *= 2;
  return lattice;
}

/// The smallest box of whole coarse cells around fine ones, in fine cells.
CellBox child_cells(CellBox parents) {
  if (parents.empty()) return {};
  for (int axis = 0; axis < 3; ++axis) {
    parents.low[axis] *= 2;
    parents.high[axis] *= 2;
  }
  return parents;
}

int octant(const Index& position) {
  return std::abs(position[0] % 2) + 2 * std::abs(position[1] % 2) + 4 * std::abs(position[2] % 2);
}

template <class Real>
class AdaptiveSolver final : public Solver {
 public:
  AdaptiveSolver(const Fluid& fluid, const SolverSetup<Real>& setup)
      : fine_(fluid.lattice, setup, 1.0 / 3),
        coarse_(doubled(fluid.lattice), setup, coarse_courant),
        threshold_(refinement_threshold * setup.parameters.freeze_out_energy_density),
        edge_(setup.parameters.edge_energy_density) {
    Grid<Real>& coarse = coarse_.grid();
    Blocks parents;
    for (const Fluid::Patch& patch : fluid.patches) parents.push_back(&parent_of(patch.position));
    parallel_for(parents.size(), setup.threads, 32, [&](std::size_t i) {
      restrict(fluid.patches[i].fields, fluid.patches[i].position, *parents[i]);
    });
    coarse_.recover(coarse.blocks());
    for (Block<Real>* block : coarse.blocks()) {
      if (block->report.peak_energy_density > edge_) {
        coarse.set_role(*block, BlockRole::evolved);
      }
    }
    coarse.list_evolved();

    // Blocks that the fluid has start from its own fine cells.
    const Blocks added = add_wanted_blocks();
    for (const Fluid::Patch& patch : fluid.patches) {
      if (Block<Real>* block = fine_.grid().find(patch.position)) {
        std::ranges::copy(patch.fields.values, block->conserved.values);
      }
    }
    fine_.recover(added);
    coarse_.add_gradient_pressure(0);
  }

  [[nodiscard]] double max_step() const override { return coarse_.max_step(); }

  void step(double duration) override {
    drop_unwanted_blocks();
    coarse_.grid().grow(edge_);
    seams_.rebuild(fine_.grid(), coarse_.grid());

    const double courant = duration / coarse_.grid().lattice().spacing;
    seams_.sample(coarse_.grid(), 0);
    coarse_.predict(duration);
    coarse_.add_gradient_pressure(1);
    coarse_.correct(
        [&](auto& block, auto& fluxes) { seams_.add_coarse_fluxes(block, fluxes, courant); });
    coarse_.add_gradient_pressure(0);
    seams_.sample(coarse_.grid(), 1);

    complete_fine(0, 0);
    for (double done = 0; done < 1;) {
      const double steps_left = steps_within((1 - done) * duration, fine_.max_step());
      const double share = (1 - done) / steps_left;
      fine_.predict(share * duration);
      complete_fine(1, done + share / 2);
      fine_.correct([&](auto& block, auto& fluxes) {
        seams_.add_fine_fluxes(block, fluxes, share * courant);
      });
      done = steps_left > 1 ? done + share : 1;
      complete_fine(0, done);
    }

    const Blocks& fine = fine_.grid().evolved();
    Blocks changed;
    for (const Block<Real>* block : fine) changed.push_back(&parent_of(block->position));
    parallel_for(fine.size(), fine_.grid().threads(), 32, [&](std::size_t i) {
      restrict(fine[i]->conserved, fine[i]->position, *changed[i]);
    });
    seams_.reflux(changed);
    std::ranges::sort(changed);
    changed.erase(std::ranges::unique(changed).begin(), changed.end());
    coarse_.recover(changed);
    coarse_.add_gradient_pressure(0);
    fine_.recover(add_wanted_blocks());
  }

  [[nodiscard]] SolverCounts counts() const override {
    SolverCounts counts;
    for (const Level<Real>* level : {&fine_, &coarse_}) level->add_counts(counts);
    return counts;
  }
  [[nodiscard]] CellSums integrals() const override {
    CellSums total;
    for (const Level<Real>* level : {&fine_, &coarse_}) level->add_integrals(total);
    return total;
  }
  [[nodiscard]] double peak_energy_density() const override {
    return std::max(fine_.peak_energy_density(), coarse_.peak_energy_density());
  }
  [[nodiscard]] CellBox hull() const override { return child_cells(coarse_.hull()); }

  [[nodiscard]] Frame frame(const CellBox& cells, std::span<const int> fields) const override {
    Frame frame = refined(child_cells(parent_cells(cells)), fields);
    fine_.grid().copy_to(frame);
    return frame;
  }
  [[nodiscard]] Frame dense_frame() const override {
    Frame frame(fine_.grid().lattice(), fine_.hull_above(threshold_).grown(1),
                frame_fields::rest_frame);
    fine_.grid().copy_to(frame);
    return frame;
  }
  [[nodiscard]] Frame block_frame(const Index& position) const override {
    const Block<Real>* const block = fine_.grid().find(position);
    const bool is_fine = block != nullptr && block->role == BlockRole::evolved;
    const Grid<Real>& grid = (is_fine ? fine_ : coarse_).grid();
    const CellBox cells = cells_of_block(position);
    Frame frame(grid.lattice(), is_fine ? cells : parent_cells(cells), frame_fields::rest_frame);
    grid.copy_to(frame);
    return frame;
  }

 private:
  using Blocks = typename Level<Real>::Blocks;

  Block<Real>& parent_of(const Index& position) {
    return coarse_.grid().at(block_of_cell(parent_cells(cells_of_block(position)).low));
  }

  /// Averages a fine block's fields into the coarse block that holds it.
  static void restrict(const auto& fields, const Index& position, Block<Real>& parent) {
    const int first =
        cells_of_block(parent.position).offset(parent_cells(cells_of_block(position)).low);
    constexpr int row = block_stride[1];
    constexpr int plane = block_stride[2];
    for (int f = 0; f < conserved::count; ++f) {
      for (const int start : {0, row, plane, row + plane}) {
        const auto* const from = fields[f] + 2 * start;
        Real sums[block_shape[0]];
        for (int x = 0; x < block_shape[0]; ++x) {
          sums[x] = (from[x] + from[x + row]) + (from[x + plane] + from[x + row + plane]);
        }
        for (int x = 0; x < block_shape[0] / 2; ++x) {
          parent.conserved[f][first + start + x] = (sums[2 * x] + sums[2 * x + 1]) / 8;
        }
      }
    }
  }

  [[nodiscard]] Frame refined(const CellBox& cells, std::span<const int> fields) const {
    Frame parents(coarse_.grid().lattice(), parent_cells(cells).grown(1), fields);
    coarse_.grid().copy_to(parents);
    Frame children(fine_.grid().lattice(), cells, fields);
    refine(parents, children);
    return children;
  }

  /// A coarse cell's neighbours reach into the fine blocks next to its own.
  static CellBox reach_of(const Block<Real>& block) {
    return blocks_of_cells(child_cells(cells_of_block(block.position).grown(1)));
  }

  /// Which of the fine blocks within its reach a coarse block needs.
  [[nodiscard]] std::bitset<64> needs_of(const Block<Real>& block) const {
    const CellBox reach = reach_of(block);
    std::bitset<64> needed;
    const Real* energy = block.primitives[0][primitive::energy];
    cells_of_block(block.position).for_each_row([&](const Index& row) {
      int first = 0;
      int last = block_shape[0];
      while (first < last && energy[first] <= threshold_) ++first;
      while (first < last && energy[last - 1] <= threshold_) --last;
      const CellBox dense{{row[0] + first, row[1], row[2]},
                          {row[0] + last, row[1] + 1, row[2] + 1}};
      blocks_of_cells(child_cells(dense.grown(1))).for_each([&](const Index& position) {
        needed[reach.offset(position)] = true;
      });
      energy += block_stride[1];
    });
    return needed;
  }

  void find_wanted_blocks() {
    Blocks dense;
    CellBox hull;
    for (Block<Real>* block : coarse_.grid().evolved()) {
      if (block->report.peak_energy_density <= threshold_) continue;
      dense.push_back(block);
      hull = hull.hull(reach_of(*block));
    }
    std::vector<std::bitset<64>> needs(dense.size());
    parallel_for(dense.size(), coarse_.grid().threads(), 16,
                 [&](std::size_t i) { needs[i] = needs_of(*dense[i]); });
    wanted_.clear();
    std::vector<bool> listed(hull.size());
    for (std::size_t i = 0; i < dense.size(); ++i) {
      const CellBox reach = reach_of(*dense[i]);
      reach.for_each([&](const Index& position) {
        if (!needs[i][reach.offset(position)] || listed[hull.offset(position)]) return;
        listed[hull.offset(position)] = true;
        wanted_.push_back(position);
      });
    }
    std::ranges::sort(wanted_);
  }

  /// Returns the new blocks, which hold only their conserved fields.
  Blocks add_wanted_blocks() {
    find_wanted_blocks();
    Blocks added;
    for (const Index& position : wanted_) {
      Block<Real>& block = fine_.grid().at(position);
      if (block.role == BlockRole::evolved) continue;
      fine_.grid().set_role(block, BlockRole::evolved);
      Block<Real>& parent = parent_of(position);
      parent.covered[octant(position)] = true;
      coarse_.grid().set_role(parent, BlockRole::evolved);
      added.push_back(&block);
    }
    parallel_for(added.size(), fine_.grid().threads(), 4, [&](std::size_t i) {
      std::copy_n(refined(cells_of_block(added[i]->position), frame_fields::conserved)[0],
                  conserved::count * block_cells, added[i]->conserved.values);
    });
    fine_.grid().list_evolved();
    coarse_.grid().list_evolved();
    return added;
  }

  /// Blocks outlive their use until the next step, so that the surface sees them once more. A clump
  /// that is too small to show on the coarse level keeps its block.
  void drop_unwanted_blocks() {
    for (Block<Real>* block : fine_.grid().evolved()) {
      if (std::ranges::binary_search(wanted_, block->position) ||
          block->report.peak_energy_density > threshold_) {
        continue;
      }
      fine_.grid().set_role(*block, BlockRole::ghost);
      parent_of(block->position).covered[octant(block->position)] = false;
    }
    fine_.grid().list_evolved();
  }

  void complete_fine(int level, double fraction) {
    seams_.fill(level, fraction);
    fine_.add_gradient_pressure(level);
  }

  Level<Real> fine_, coarse_;
  double threshold_, edge_;
  Seams<Real> seams_;
  /// Sorted.
  std::vector<Index> wanted_;
};

}  // namespace

template <class Real>
std::unique_ptr<Solver> adaptive_solver(const Fluid& fluid, const SolverSetup<Real>& setup) {
  return std::make_unique<AdaptiveSolver<Real>>(fluid, setup);
}

template std::unique_ptr<Solver> adaptive_solver(const Fluid&, const SolverSetup<float>&);
template std::unique_ptr<Solver> adaptive_solver(const Fluid&, const SolverSetup<double>&);

}  // namespace spinodal
