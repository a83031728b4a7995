#include "bindings.hpp"
#include "event/simulator.hpp"
#include "initial/cascade.hpp"

namespace spinodal::bindings {

void bind_initial(py::module_& module) {
  py::class_<Cascade>(module, "Cascade")
      .def(py::init<const HadronTable&>(), py::keep_alive<1, 2>())
      .def("run", [](const Cascade& cascade, const Settings& settings, std::int64_t event) {
        InitialState state;
        {
          const py::gil_scoped_release release;
          state = cascade_state(cascade, settings, settings.elab.front(), event);
        }
        return py::make_tuple(to_array(state.particles), state.impact_parameter);
      });

  module.def("start_time", [](const Settings& settings) {
    return settings.collision(settings.elab.front()).start_time();
  });
}

}  // namespace spinodal::bindings
