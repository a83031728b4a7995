#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "fluid/fluid.hpp"
#include "fluid/frame.hpp"
#include "fluid/solver.hpp"
#include "surface/surface.hpp"

namespace spinodal {

/// The density image: N⁰ at z = 0, on square pixels that are centred on the beam axis.
inline constexpr int image_pixels = 100;
inline constexpr double image_pixel_size = 0.2;

struct EvolveOptions {
  /// Without it, the evolution ends once the fluid has frozen out and all else asked for is done.
  std::optional<double> until;
  std::vector<double> snapshots;
  std::optional<double> image_time;
  /// "auto", "scalar", or one of available_instruction_sets().
  std::string kernels = "auto";
  int threads = 1;
  /// Called at every time step. It may throw to abandon the evolution.
  std::function<void()> on_step;
};

/// The fluid as a whole at one time.
struct Record {
  double time;
  /// On the grid.
  double baryon_number, energy, momentum[3];
  /// What has left through the walls of an open box.
  double escaped_baryon_number, escaped_energy, escaped_momentum[3];
  /// ⟨ρ⟩ = ∫ρ² / ∫ρ with ρ = N⁰, and M_N = ⟨ρᴺ⟩/⟨ρ⟩ᴺ at index N. Without baryons, 0 and 1.
  double mean_density, moments[max_moment + 1];
};

struct History {
  /// Every 0.2 fm/c, and at the end.
  std::vector<Record> records;
  /// By rising time.
  std::vector<Frame> snapshots;
  /// Indexed [x][y].
  std::vector<float> image;
  /// Absent if the evolution ended before freeze-out, or if dense matter touched a wall.
  std::optional<Surface> surface;
  SolverCounts counts;

  /// The largest M₇(t)/M₇(0) up to 6 fm/c, or to the end of freeze-out if that is sooner.
  [[nodiscard]] double clumping() const;
};

History evolve(const Fluid& fluid, const PressureTable& table, const FluidParameters& parameters,
               const EvolveOptions& options);

}  // namespace spinodal
