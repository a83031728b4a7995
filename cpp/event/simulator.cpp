#include "event/simulator.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "common/memory.hpp"
#include "common/numerics.hpp"

namespace spinodal {
namespace {

std::int64_t state_id(const Particles& particles) {
  Hash hash;
  for (const Particle& particle : particles) {
    for (const FourVector& v : {particle.position, particle.momentum}) {
      hash.add(v.t).add(v.x).add(v.y).add(v.z);
    }
    hash.add(particle.pdgcode);
  }
  return static_cast<std::int64_t>(hash.value() >> 1U);
}

double ball(double radius) { return 4 * std::numbers::pi / 3 * cube(radius); }

}  // namespace

Simulator::Simulator(Settings settings)
    : settings_(std::move(settings)), cascade_(hadrons_), gas_(hadrons_) {
  for (const std::string& name : settings_.eos) eos_.emplace(name, EquationOfState::named(name));
}

InitialState Simulator::initial_state(double elab, std::int64_t event) const {
  Random random(settings_.stream(elab, event, "initial"));
  return cascade_.run(settings_.collision(elab), random);
}

void Simulator::run(const InitialState& start, double elab, std::int64_t event, int threads,
                    const EventSink& sink) const {
  const Fluid fluid = Fluid::from_particles(start.particles, settings_.smearing);
  Particles participants = start.particles;
  std::erase_if(participants, [](const Particle& particle) { return particle.spectator; });

  for (const std::string& name : settings_.eos) {
    EvolveOptions options;
    options.image_time = image_time;
    options.threads = threads;
    options.on_step = sink.on_step;
    History history = evolve(fluid, eos(name).table(), settings_.fluid, options);
    if (!history.surface) throw std::runtime_error("the freeze-out surface could not be closed");
    const Surface surface = *history.surface;
    const Sampler sampler(gas_, surface);
    sink.on_event({.eos = name,
                   .state_id = state_id(start.particles),
                   .impact_parameter = start.impact_parameter,
                   .participants = totals(participants),
                   .spectators = totals(fluid.spectators),
                   .history = std::move(history),
                   .expectation = sampler.expectation()});

    for (const int test_particles : settings_.test_particles) {
      for (int number = 0; number < settings_.samples; ++number) {
        const auto stream = [&](std::string_view stage) {
          return settings_.stream(elab, event, stage).add(name).add(test_particles).add(number);
        };
        Random random(stream("sample"));
        sink.on_sample({test_particles, number,
                        sampler.sample(test_particles, Conservation::all, random),
                        stream("decay").value()});
      }
    }
  }
}

// The volumes are generous fits to central collisions of lead from 1 to 15 A GeV.
void require_memory(const Settings& settings, int workers) {
  const double elab = std::ranges::max(settings.elab);
  const int larger = std::max(settings.projectile.mass_number, settings.target.mass_number);
  const double radius = 1.2 * std::cbrt(larger);
  const double smeared = radius + 4 * settings.smearing.width;
  const double expanded = smeared + (4 + 0.7 * elab) * radius / 7;
  const double blocks = settings.fluid.grid == "uniform"
                            ? ball(expanded)
                            : ball(expanded) / 8 + ball(radius) * (1.5 + elab / 3);
  const double bytes_a_cell =
      (blocks * sizeof(Block<float>) + 2 * ball(smeared) * sizeof(Fluid::Patch)) / block_cells;
  const std::string whose =
      workers == 1 ? "the grid" : "the grids of " + std::to_string(workers) + " workers";
  require_grid_memory(workers * bytes_a_cell / cube(settings.smearing.spacing),
                      settings.smearing.spacing, whose);

  // An event's samples are in memory together, a few times over on their way to the file.
  const double hadrons = (settings.projectile.mass_number + settings.target.mass_number) *
                         (1 + elab / 4) * sum(settings.test_particles);
  const auto keeps = [&](const char* output) { return std::ranges::count(settings.keep, output); };
  const double stored = 21.0 * keeps("particles") + 37.0 * keeps("primordial");
  const double a_sample =
      settings.eos.size() * (hadrons * stored + 4000.0 * settings.test_particles.size());
  const double bytes = workers * (400 * hadrons + 6 * settings.samples * a_sample);
  if (bytes > memory_limit()) {
    std::ostringstream message;
    message.precision(3);
    message << "samples = " << settings.samples
            << " with these test_particles is not allowed here: it would need " << bytes / 1e9
            << " GB of the " << memory_limit() / 1e9
            << " GB of memory. Lower either, use fewer workers, or keep no particles";
    throw std::invalid_argument(message.str());
  }
}

}  // namespace spinodal
