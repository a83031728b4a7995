#include "bindings.hpp"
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

  py::class_<Totals>(module, "Totals")
      .def_property_readonly("energy", [](const Totals& sum) { return sum.momentum.t; })
      .def_property_readonly("charges", [](const Totals& sum) { return to_tuple(sum.charges); });

  py::class_<EvolvedEvent>(module, "EvolvedEvent")
      .def_readonly("eos", &EvolvedEvent::eos)
      .def_readonly("state_id", &EvolvedEvent::state_id)
      .def_readonly("impact_parameter", &EvolvedEvent::impact_parameter)
      .def_readonly("participants", &EvolvedEvent::participants)
      .def_readonly("spectators", &EvolvedEvent::spectators)
      .def_readonly("history", &EvolvedEvent::history)
      .def_readonly("expectation", &EvolvedEvent::expectation);

  py::class_<Sample>(module, "Sample")
      .def_readonly("test_particles", &Sample::test_particles)
      .def_readonly("number", &Sample::number)
      .def_readonly("decay_seed", &Sample::decay_seed)
      .def_property_readonly("hadrons", [](const Sample& s) { return to_array(s.hadrons); });

  py::class_<Simulator>(module, "Simulator")
      .def(py::init<Settings>())
      .def("eos", &Simulator::eos, py::return_value_policy::reference_internal)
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
