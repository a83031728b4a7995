#pragma once

#include <map>
#include <string>

#include "eos/equation_of_state.hpp"
#include "event/event.hpp"
#include "event/settings.hpp"
#include "initial/cascade.hpp"
#include "sampler/resonance_gas.hpp"

namespace spinodal {

/// When the density image is taken, in fm/c.
inline constexpr double image_time = 3;

/// What the built-in cascade gives for an event of a run.
InitialState cascade_state(const Cascade& cascade, const Settings& settings, double elab,
                           std::int64_t event);

/// Runs the stages of an event in their order. Its tables take half a second to build, and then
/// serve any number of events and threads.
class Simulator {
 public:
  /// Throws std::invalid_argument if a table of an equation of state is missing or bad.
  explicit Simulator(Settings settings);
  Simulator(const Simulator&) = delete;
  Simulator& operator=(const Simulator&) = delete;
  ~Simulator() = default;

  /// A JSON object with the checksum of each equation of state's table.
  [[nodiscard]] std::string eos_checksums() const;

  /// The built-in cascade's state for an event.
  [[nodiscard]] InitialState initial_state(double elab, std::int64_t event) const;

  /// Evolves `start` with every equation of state, and samples each surface.
  void run(const InitialState& start, double elab, std::int64_t event, int threads,
           const EventSink& sink) const;

 private:
  Settings settings_;
  std::map<std::string, EquationOfState> eos_;
  HadronTable hadrons_;
  Cascade cascade_;
  ResonanceGas gas_;
};

/// Throws std::invalid_argument, naming the key, if so many events at once would not fit in memory.
void require_memory(const Settings& settings, int workers);

}  // namespace spinodal
