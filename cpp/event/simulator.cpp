#include "event/simulator.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "common/memory.hpp"
#include "common/numerics.hpp"
#include "event/eos_setting.hpp"
#include "fluid/evolve.hpp"
#include "sampler/sampler.hpp"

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

EventSummary summarise(const InitialState& start, const History& history, const Surface& surface,
                       const Expectation& expected) {
  const Totals spectators = totals(surface.spectators);
  double energy = 0;
  for (const Particle& particle : start.particles) {
    energy += particle.spectator ? 0 : particle.momentum.t;
  }
  return {.state_id = state_id(start.particles),
          .impact_b = start.impact_parameter,
          .participants = surface.charges.baryon_number,
          .participant_charge = surface.charges.charge,
          .participant_strangeness = surface.charges.strangeness,
          .spectator_baryon_number = spectators.charges.baryon_number,
          .initial_energy = energy,
          .spectator_energy = spectators.momentum.t,
          .grid_baryon_number = history.records.back().baryon_number,
          .grid_energy = history.records.back().energy,
          .surface_baryon_number = surface.baryon_number(),
          .surface_energy = surface.energy(),
          .ground_state_energy = expected.energy_terms.ground_state,
          .pressure_energy = expected.energy_terms.pressure,
          .negative_flux_energy = expected.energy_terms.negative_flux,
          .clumping = history.clumping(),
          .freeze_out_time = surface.end_time,
          .floors = history.counts.floors,
          .off_table = history.counts.off_table,
          .cell_updates = history.counts.cell_updates,
          .expected_rapidity = expected.rapidity};
}

double ball(double radius) { return 4 * std::numbers::pi / 3 * cube(radius); }

}  // namespace

InitialState cascade_state(const Cascade& cascade, const Settings& settings, double elab,
                           std::int64_t event) {
  Random random(settings.stream(elab, event, "initial"));
  return cascade.run(settings.collision(elab), random);
}

Simulator::Simulator(Settings settings)
    : settings_(std::move(settings)),
      eos_(load_eos(settings_)),
      cascade_(hadrons_),
      gas_(hadrons_) {}

std::string Simulator::eos_checksums() const {
  nlohmann::json checksums;
  for (const auto& [name, eos] : eos_) checksums[name] = eos.checksum();
  return checksums.dump();
}

InitialState Simulator::initial_state(double elab, std::int64_t event) const {
  return cascade_state(cascade_, settings_, elab, event);
}

void Simulator::run(const InitialState& start, double elab, std::int64_t event, int threads,
                    const EventSink& sink) const {
  const Fluid fluid = Fluid::from_particles(start.particles, settings_.smearing);

  for (const std::string& name : settings_.eos) {
    EvolveOptions options;
    options.image_time = image_time;
    options.threads = threads;
    options.on_step = sink.on_step;
    History history = evolve(fluid, eos_.at(name).table(), settings_.fluid, options);
    if (!history.surface) throw std::runtime_error("the freeze-out surface could not be closed");
    const Sampler sampler(gas_, *history.surface);
    sink.on_event({.eos = name,
                   .summary = summarise(start, history, *history.surface, sampler.expectation()),
                   .image = std::move(history.image),
                   .surface = settings_.keeps("surface") ? history.surface->elements
                                                         : std::vector<SurfaceElement>()});

    for (const int test_particles : settings_.test_particles) {
      for (int number = 0; number < settings_.samples; ++number) {
        const auto stream = [&](std::string_view stage) {
          return settings_.stream(elab, event, stage).add(name).add(test_particles).add(number);
        };
        Random random(stream("sample"));
        sink.on_sample({test_particles, number, stream("decay").value(),
                        sampler.sample(test_particles, Conservation::all, random)});
      }
    }
  }
}

// The volumes are generous fits to central collisions of lead from 1 to 15 A GeV.
void require_memory(const Settings& settings, int workers) {
  const double elab = std::min(std::ranges::max(settings.elab), max_elab);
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
  const double stored = 21.0 * settings.keeps("particles") + 37.0 * settings.keeps("primordial");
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
