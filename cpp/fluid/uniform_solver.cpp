#include <algorithm>

#include "common/numerics.hpp"
#include "fluid/box_boundary.hpp"
#include "fluid/level.hpp"
#include "fluid/scheme.hpp"

namespace spinodal {
namespace {

/// Turns (ε, ρ, uⁱ) into (T⁰⁰, N⁰, T⁰ⁱ).
template <class Real>
void convert_to_conserved(BlockFields<Real, conserved::count>& fields, const PressureTable& table) {
  for (int i = 0; i < block_cells; ++i) {
    scheme::Primitive<double> q{};
    for (int field = 0; field < conserved::count; ++field) q[field] = fields[field][i];
    const double energy = q[primitive::energy];
    const double pressure = energy > 0 ? table.look_up(energy, q[primitive::density]).pressure : 0;
    const double gamma = std::sqrt(scheme::gamma_squared(&q[primitive::velocity]));
    fields[conserved::energy][i] = (energy + pressure) * gamma * gamma - pressure;
    fields[conserved::baryons][i] *= gamma;
    for (int a = 0; a < 3; ++a) fields[conserved::momentum + a][i] *= (energy + pressure) * gamma;
  }
}

template <class Real>
class UniformSolver final : public Solver {
 public:
  UniformSolver(const Fluid& fluid, const SolverSetup<Real>& setup)
      : level_(fluid.lattice, setup, 1.0 / 3),
        freeze_out_(setup.parameters.freeze_out_energy_density),
        edge_(setup.parameters.edge_energy_density) {
    Grid<Real>& grid = level_.grid();
    if (fluid.box) domain_ = fluid.box->cells();
    for (const Fluid::Patch& patch : fluid.patches) {
      Block<Real>& block = grid.at(patch.position);
      std::ranges::copy(patch.fields.values, block.conserved.values);
      if (fluid.box) convert_to_conserved(block.conserved, *setup.table);
      const CellBox inside = cells_of_block(block.position).overlap(domain_);
      block.extent = {inside.length(0), inside.length(1), inside.length(2)};
    }
    // The first pass starts without a guess, and the second polishes its result.
    for (int pass = 0; pass < 2; ++pass) level_.recover(grid.blocks());
    for (Block<Real>* block : grid.blocks()) {
      if (fluid.box || block->report.peak_energy_density > edge_) {
        grid.set_role(*block, BlockRole::evolved);
      }
    }
    grid.list_evolved();
    if (fluid.box) boundary_ = BoxBoundary<Real>(*fluid.box, grid);
    complete(0);
  }

  [[nodiscard]] double max_step() const override { return level_.max_step(); }

  void step(double duration) override {
    level_.grid().grow(edge_);
    level_.predict(duration);
    complete(1);
    const auto outflow = boundary_.outflow(1);
    for (int f = 0; f < conserved::count; ++f) {
      escaped_[f] += outflow[f] * duration * square(level_.grid().lattice().spacing);
    }
    level_.correct();
    complete(0);
  }

  [[nodiscard]] SolverCounts counts() const override {
    SolverCounts counts;
    level_.add_counts(counts);
    return counts;
  }
  [[nodiscard]] CellSums integrals() const override {
    CellSums total;
    level_.add_integrals(total);
    return total;
  }
  [[nodiscard]] std::array<double, conserved::count> escaped() const override { return escaped_; }
  [[nodiscard]] double peak_energy_density() const override { return level_.peak_energy_density(); }
  [[nodiscard]] CellBox hull() const override { return level_.hull().overlap(domain_); }

  [[nodiscard]] Frame frame(const CellBox& cells, std::span<const int> fields) const override {
    Frame frame(level_.grid().lattice(), cells, fields);
    level_.grid().copy_to(frame);
    return frame;
  }
  /// The margin in density takes in the cells that will have crossed by the next frame.
  [[nodiscard]] Frame dense_frame() const override {
    return frame(level_.hull_above(0.7 * freeze_out_).grown(1).overlap(domain_),
                 frame_fields::rest_frame);
  }
  [[nodiscard]] Frame block_frame(const Index& position) const override {
    return frame(cells_of_block(position).overlap(domain_), frame_fields::rest_frame);
  }

 private:
  void complete(int level) {
    boundary_.fill(level, primitive::lab_density, primitive::count);
    level_.add_gradient_pressure(level);
    boundary_.fill(level, 0, primitive::at_faces);
  }

  Level<Real> level_;
  double freeze_out_, edge_;
  CellBox domain_ = CellBox::everywhere();
  BoxBoundary<Real> boundary_;
  std::array<double, conserved::count> escaped_{};
};

}  // namespace

template <class Real>
std::unique_ptr<Solver> uniform_solver(const Fluid& fluid, const SolverSetup<Real>& setup) {
  return std::make_unique<UniformSolver<Real>>(fluid, setup);
}

template std::unique_ptr<Solver> uniform_solver(const Fluid&, const SolverSetup<float>&);
template std::unique_ptr<Solver> uniform_solver(const Fluid&, const SolverSetup<double>&);

}  // namespace spinodal
