#include "event/settings.hpp"

#include "bindings.hpp"

namespace spinodal::bindings {

void bind_settings(py::module_& module) {
  py::class_<Settings>(module, "Settings")
      .def(py::init(&Settings::from_json))
      .def("to_json", &Settings::to_json)
      .def("differences", &Settings::differences)
      .def_static("describe", &Settings::describe);
}

}  // namespace spinodal::bindings
