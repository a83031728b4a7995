#pragma once

#include <functional>
#include <map>
#include <string>

#include "eos/equation_of_state.hpp"
#include "event/settings.hpp"
#include "fluid/evolve.hpp"
#include "initial/cascade.hpp"
#include "sampler/sampler.hpp"

namespace spinodal {

/// When the density image is taken, in fm/c.
inline constexpr double image_time = 3;

/// One initial state, evolved with one equation of state.
struct EvolvedEvent {
  std::string eos;
  /// A hash of the initial particles, below 2⁶³.
  std::int64_t state_id;
  double impact_parameter;
  Totals participants, spectators;
  History history;
  Expectation expectation;
};

/// One draw of hadrons from an evolved event's surface, before decays.
struct Sample {
  int test_particles, number;
  Particles hadrons;
  /// The seed of this sample's decays.
  std::uint64_t decay_seed;
};

/// Receives each evolved event, followed by its samples.
struct EventSink {
  std::function<void(EvolvedEvent)> on_event;
  std::function<void(Sample)> on_sample;
  /// Called at every time step. It may throw to abandon the event.
  std::function<void()> on_step;
};

/// Runs the stages of an event in their order. Its tables take half a second to build, and then
/// serve any number of events and threads.
class Simulator {
 public:
  explicit Simulator(Settings settings);
  Simulator(const Simulator&) = delete;
  Simulator& operator=(const Simulator&) = delete;
  ~Simulator() = default;

  [[nodiscard]] const EquationOfState& eos(const std::string& name) const { return eos_.at(name); }

  /// The built-in cascade's state for an event.
  [[nodiscard]] InitialState initial_state(double elab, std::int64_t event) const;

  /// Evolves `start` with every equation of state, and samples each surface.
  void run(const InitialState& start, double elab, std::int64_t event, int threads,
           const EventSink& sink) const;

 private:
  Settings settings_;
  HadronTable hadrons_;
  Cascade cascade_;
  ResonanceGas gas_;
  std::map<std::string, EquationOfState> eos_;
};

/// Throws std::invalid_argument, naming the key, if so many events at once would not fit in memory.
void require_memory(const Settings& settings, int workers);

}  // namespace spinodal
