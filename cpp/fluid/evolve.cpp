#include "fluid/evolve.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <stdexcept>

#include "surface/finder.hpp"

namespace spinodal {
namespace {

constexpr double record_interval = 0.2;
constexpr double clumping_window = 6;
constexpr double max_time = 200;
/// Two times that differ by less are the same.
constexpr double instant = 1e-9;

void check(const Fluid& fluid, const EvolveOptions& options) {
  const auto require_within = [](const char* key, double time, double latest) {
    if (time >= 0 && time <= latest) return;
    std::ostringstream message;
    message << key << " = " << time << " is not allowed: it takes a time from 0 to " << latest
            << " fm/c";
    throw std::invalid_argument(message.str());
  };
  const double end = options.until.value_or(max_time);
  require_within("until", end, max_time);
  require_within("image_time", options.image_time.value_or(0), end);
  for (const double time : options.snapshots) require_within("snapshots", time, end);
  if (options.threads < 1) throw std::invalid_argument("threads must be at least 1");
  if (fluid.box && fluid.box->periodic && !options.until && options.snapshots.empty()) {
    throw std::invalid_argument("a periodic box never freezes out: give until or snapshots");
  }
}

/// Trilinear interpolation between the cell centres.
std::vector<float> density_image(const Solver& solver, const Lattice& lattice) {
  const auto index_of = [&](const Index& pixel) {
    std::array<double, 3> index{};
    for (int axis = 0; axis < 3; ++axis) {
      const double x = axis < 2 ? (pixel[axis] + 0.5 - image_pixels / 2.0) * image_pixel_size : 0;
      index[axis] = (x - lattice.centre(axis, 0)) / lattice.spacing;
    }
    return index;
  };
  const auto corners_of = [](const std::array<double, 3>& index) {
    CellBox corners;
    for (int axis = 0; axis < 3; ++axis) {
      corners.low[axis] = static_cast<int>(std::floor(index[axis]));
      corners.high[axis] = corners.low[axis] + 2;
    }
    return corners;
  };
  const Frame slab = solver.frame(
      corners_of(index_of({})).hull(corners_of(index_of({image_pixels, image_pixels, 0}))),
      frame_fields::baryons);

  std::vector<float> image;
  for (int pixel = 0; pixel < image_pixels * image_pixels; ++pixel) {
    const auto index = index_of({pixel / image_pixels, pixel % image_pixels, 0});
    double density = 0;
    corners_of(index).for_each([&](const Index& cell) {
      double weight = 1;
      for (int axis = 0; axis < 3; ++axis) weight *= 1 - std::abs(index[axis] - cell[axis]);
      density += weight * slab[0][slab.cells.offset(cell)];
    });
    image.push_back(density);
  }
  return image;
}

std::unique_ptr<Solver> solver_for(const Fluid& fluid, const PressureTable& table,
                                   const FluidParameters& parameters,
                                   const EvolveOptions& options) {
  const auto with = [&]<class Real>(const Kernels<Real>& kernels) {
    const SolverSetup<Real> setup{&table, parameters, kernels, options.threads};
    const bool uniform = fluid.box || parameters.grid == "uniform";
    return uniform ? uniform_solver(fluid, setup) : adaptive_solver(fluid, setup);
  };
  return options.kernels == "scalar" ? with(scalar_kernels())
                                     : with(vector_kernels(options.kernels));
}

/// Drives a solver from one time at which something is observed to the next.
class Evolution {
 public:
  Evolution(const Fluid& fluid, const PressureTable& table, const FluidParameters& parameters,
            const EvolveOptions& options, Solver& solver)
      : fluid_(fluid),
        table_(table),
        options_(options),
        freeze_out_(parameters.freeze_out_energy_density),
        solver_(solver),
        stops_(options.snapshots) {
    if (options.image_time) stops_.push_back(*options.image_time);
    if (options.until) stops_.push_back(*options.until);
    std::ranges::sort(stops_, std::greater());
    if (!fluid.box || !fluid.box->periodic) {
      finder_ = std::make_unique<SurfaceFinder>(fluid.lattice, parameters, options.threads);
    }
  }

  History run() {
    if (finder_) {
      for (const Fluid::Patch& patch : fluid_.patches) {
        finder_->add_initial_slice(solver_.block_frame(patch.position));
      }
      follow_surface();
    }
    observe();
    while (!stops_.empty() || (finder_ && !options_.until)) {
      if (time_ >= max_time) throw std::runtime_error("the fluid has not frozen out at 200 fm/c");
      advance_to(stops_.empty() ? next_record() : std::min(next_record(), stops_.back()));
      observe();
    }
    if (history_.records.back().time < time_) record();
    history_.counts = solver_.counts();
    return std::move(history_);
  }

 private:
  [[nodiscard]] double next_record() const { return history_.records.size() * record_interval; }

  void advance_to(double end) {
    while (time_ < end) {
      const double steps_left = steps_within(end - time_, solver_.max_step());
      const double duration = (end - time_) / steps_left;
      solver_.step(duration);
      if (options_.on_step) options_.on_step();
      time_ = steps_left > 1 ? time_ + duration : end;
      // The surface's cells are at most as long in time as in space.
      if (finder_ &&
          (time_ == end || time_ + duration > finder_->time() + fluid_.lattice.spacing + instant)) {
        follow_surface();
      }
    }
  }

  void follow_surface() {
    Frame frame = solver_.dense_frame();
    frame.time = time_;
    const double peak = solver_.peak_energy_density();
    if (!finder_->add(std::move(frame))) {
      if (!options_.until && options_.snapshots.empty()) {
        throw std::invalid_argument(
            "dense matter touches the box's walls, so it has no closed surface: give until or "
            "snapshots");
      }
      finder_.reset();
    } else if (!finder_->is_open() && peak <= std::min(last_peak_, freeze_out_)) {
      // While the peak still rises, the colliding matter may yet become dense.
      history_.surface = finder_->finish(fluid_.charges, fluid_.spectators);
      finder_.reset();
    }
    last_peak_ = peak;
  }

  void observe() {
    const auto is_now = [&](double time) { return std::abs(time - time_) < instant; };
    if (is_now(next_record())) record();
    for (const double time : options_.snapshots) {
      if (!is_now(time)) continue;
      history_.snapshots.push_back(solver_.frame(solver_.hull(), frame_fields::snapshot));
      history_.snapshots.back().time = time;
    }
    if (options_.image_time && is_now(*options_.image_time)) {
      history_.image = density_image(solver_, fluid_.lattice);
    }
    while (!stops_.empty() && is_now(stops_.back())) stops_.pop_back();
  }

  /// Frozen-out matter may leave the free energy's domain, and is only counted as off the table.
  void require_domain() const {
    const Frame frame = solver_.dense_frame();
    frame.cells.for_each([&](const Index& cell) {
      const double energy = frame[primitive::energy][frame.cells.offset(cell)];
      const double density = frame[primitive::density][frame.cells.offset(cell)];
      if (energy < freeze_out_ || !table_.is_beyond_domain(energy, density)) return;
      const auto at = [&](int axis) { return frame.lattice.centre(axis, cell[axis]); };
      std::ostringstream message;
      message.precision(3);
      message << "at t = " << time_ << " fm/c and (x, y, z) = (" << at(0) << ", " << at(1) << ", "
              << at(2) << ") fm, matter of " << energy << " GeV/fm^3 and " << density
              << " fm^-3 is hotter or denser than the equation of state reaches: extend its table";
      throw std::runtime_error(message.str());
    });
  }

  void record() {
    const auto [on_grid, powers] = solver_.integrals();
    if (!std::isfinite(on_grid[conserved::energy] + on_grid[conserved::baryons])) {
      throw std::runtime_error("the fluid is no longer finite at t = " + std::to_string(time_) +
                               " fm/c");
    }
    if (table_.is_bounded()) require_domain();
    Record& record = history_.records.emplace_back();
    record.time = time_;
    record.baryon_number = on_grid[conserved::baryons];
    record.energy = on_grid[conserved::energy];
    std::copy_n(&on_grid[conserved::momentum], 3, record.momentum);
    const auto escaped = solver_.escaped();
    record.escaped_baryon_number = escaped[conserved::baryons];
    record.escaped_energy = escaped[conserved::energy];
    std::copy_n(&escaped[conserved::momentum], 3, record.escaped_momentum);
    const bool has_baryons = powers[0] > 0 && powers[max_moment] > 0;
    record.mean_density = has_baryons ? powers[1] / powers[0] : 0;
    for (int n = 0; n <= max_moment; ++n) {
      record.moments[n] =
          has_baryons ? powers[n] / powers[0] / std::pow(record.mean_density, n) : 1;
    }
  }

  const Fluid& fluid_;
  const PressureTable& table_;
  const EvolveOptions& options_;
  double freeze_out_;
  Solver& solver_;
  /// The times still asked for, latest first.
  std::vector<double> stops_;
  /// Present while the surface is open.
  std::unique_ptr<SurfaceFinder> finder_;
  double time_ = 0;
  double last_peak_ = 0;
  History history_;
};

}  // namespace

double History::clumping() const {
  const double end = std::min(clumping_window, surface ? surface->end_time : clumping_window);
  double largest = 0;
  for (const Record& record : records) {
    if (record.time < end + instant) largest = std::max(largest, record.moments[max_moment]);
  }
  return largest / records.front().moments[max_moment];
}

History evolve(const Fluid& fluid, const PressureTable& table, const FluidParameters& parameters,
               const EvolveOptions& options) {
  check(fluid, options);
  History history =
      Evolution(fluid, table, parameters, options, *solver_for(fluid, table, parameters, options))
          .run();
  for (Frame& snapshot : history.snapshots) {
    if (snapshot.time > 0 || fluid.box || parameters.grid == "uniform") break;
    // At the start, the fluid has its own fine cells everywhere.
    FluidParameters uniform = parameters;
    uniform.grid = "uniform";
    const auto start = solver_for(fluid, table, uniform, options);
    snapshot = start->frame(start->hull(), frame_fields::snapshot);
  }
  return history;
}

}  // namespace spinodal
