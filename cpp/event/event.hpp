#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "sampler/expectation.hpp"
#include "surface/surface.hpp"

namespace spinodal {

/// The numbers that describe an evolved event, under the names of their branches.
struct EventSummary {
  /// A hash of the initial particles, below 2⁶³.
  std::int64_t state_id;
  double impact_b;
  std::int32_t participants, participant_charge, participant_strangeness, spectator_baryon_number;
  double initial_energy, spectator_energy;
  double grid_baryon_number, grid_energy, surface_baryon_number, surface_energy;
  double ground_state_energy, pressure_energy, negative_flux_energy;
  double clumping, freeze_out_time;
  std::int64_t floors, off_table, cell_updates;
  RapidityHistogram expected_rapidity;
};

/// One initial state, evolved with one equation of state.
struct EvolvedEvent {
  std::string eos;
  EventSummary summary;
  std::vector<float> image;
  /// Empty unless the settings keep it.
  std::vector<SurfaceElement> surface;
};

/// One draw of hadrons from an evolved event's surface, before decays.
struct Sample {
  std::int32_t test_particles, number;
  std::uint64_t decay_seed;
  Particles hadrons;
};

/// Receives each evolved event of an initial state, followed by its samples.
struct EventSink {
  std::function<void(EvolvedEvent)> on_event;
  std::function<void(Sample)> on_sample;
  /// Called at every time step, if it is set. It may throw to abandon the event.
  std::function<void()> on_step;
};

}  // namespace spinodal
