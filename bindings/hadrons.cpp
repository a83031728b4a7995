#include "bindings.hpp"
#include "hadrons/hadron_table.hpp"

namespace spinodal::bindings {

void bind_hadrons(py::module_& module) {
  py::class_<Channel>(module, "Channel")
      .def_readonly("ratio", &Channel::ratio)
      .def_readonly("products", &Channel::products)
      .def_readonly("threshold", &Channel::threshold);

  py::class_<Species>(module, "Species")
      .def_readonly("name", &Species::name)
      .def_readonly("pdgcode", &Species::pdgcode)
      .def_property_readonly("baryon_number",
                             [](const Species& s) { return s.charges.baryon_number; })
      .def_property_readonly("charge", [](const Species& s) { return s.charges.charge; })
      .def_property_readonly("strangeness", [](const Species& s) { return s.charges.strangeness; })
      .def_readonly("degeneracy", &Species::degeneracy)
      .def_readonly("multiplet_size", &Species::multiplet_size)
      .def_readonly("mass", &Species::mass)
      .def_readonly("width", &Species::width)
      .def_readonly("min_mass", &Species::min_mass)
      .def_readonly("max_mass", &Species::max_mass)
      .def_readonly("channels", &Species::channels)
      .def("line_shape", py::vectorize(&Species::line_shape));

  py::class_<HadronTable>(module, "HadronTable")
      .def(py::init())
      .def_property_readonly("species", &HadronTable::species);
}

}  // namespace spinodal::bindings
