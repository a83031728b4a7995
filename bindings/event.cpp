#include <pybind11/stl/filesystem.h>

#include "bindings.hpp"
#include "event/raw_file.hpp"
#include "event/simulator.hpp"

namespace spinodal::bindings {
namespace {

template <class Result>
std::function<void(Result)> forward_to(const py::function& callback) {
  return [&callback](Result result) {
    const py::gil_scoped_acquire held;
    callback(py::cast(std::move(result)));
  };
}

}  // namespace

void bind_event(py::module_& module) {
  module.attr("image_time") = image_time;
  module.def("require_memory", &require_memory);

  PYBIND11_NUMPY_DTYPE(EventSummary, state_id, impact_b, participants, participant_charge,
                       participant_strangeness, spectator_baryon_number, initial_energy,
                       spectator_energy, grid_baryon_number, grid_energy, surface_baryon_number,
                       surface_energy, ground_state_energy, pressure_energy, negative_flux_energy,
                       clumping, freeze_out_time, floors, off_table, cell_updates,
                       expected_rapidity);
  module.attr("summary_dtype") = py::dtype::of<EventSummary>();

  py::class_<EvolvedEvent>(module, "EvolvedEvent")
      .def_readonly("eos", &EvolvedEvent::eos)
      .def_property_readonly(
          "summary", [](const EvolvedEvent& e) { return Array<EventSummary>(1, &e.summary); })
      .def_property_readonly("image", [](const EvolvedEvent& e) { return to_array(e.image); })
      .def_property_readonly("surface", [](const EvolvedEvent& e) { return to_array(e.surface); });

  py::class_<Sample>(module, "Sample")
      .def_readonly("test_particles", &Sample::test_particles)
      .def_readonly("number", &Sample::number)
      .def_readonly("decay_seed", &Sample::decay_seed)
      .def_property_readonly("hadrons", [](const Sample& s) { return to_array(s.hadrons); });

  py::class_<RawHeader>(module, "RawHeader")
      .def_readonly("settings", &RawHeader::settings)
      .def_readonly("eos_checksums", &RawHeader::eos_checksums)
      .def_readonly("elab", &RawHeader::elab)
      .def_readonly("events", &RawHeader::events);
  module.def("read_raw_header", &read_raw_header);
  module.def("replay_raw_file", [](const std::filesystem::path& path, const py::function& on_state,
                                   const py::function& on_event, const py::function& on_sample) {
    replay_raw_file(path, forward_to<std::int64_t>(on_state),
                    {forward_to<EvolvedEvent>(on_event), forward_to<Sample>(on_sample), {}});
  });

  py::class_<Simulator>(module, "Simulator")
      .def(py::init<Settings>(), ReleaseGil())
      .def("eos_checksums", &Simulator::eos_checksums)
      .def("initial_state",
           [](const Simulator& simulator, double elab, std::int64_t event) {
             const auto start = without_gil([&] { return simulator.initial_state(elab, event); });
             return py::make_tuple(to_array(start.particles), start.impact_parameter);
           })
      .def(
          "run",
          [](const Simulator& simulator, const Array<Particle>& particles, double impact_parameter,
             double elab, std::int64_t event, int threads, const py::function& on_event,
             const py::function& on_sample) {
            const auto start = to_span(particles);
            simulator.run(
                {{start.begin(), start.end()}, impact_parameter}, elab, event, threads,
                {forward_to<EvolvedEvent>(on_event), forward_to<Sample>(on_sample), check_signals});
          },
          ReleaseGil());
}

}  // namespace spinodal::bindings
