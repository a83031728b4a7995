#include "surface/surface.hpp"

#include "bindings.hpp"
#include "event/settings.hpp"
#include "surface/finder.hpp"

namespace spinodal::bindings {

void bind_surface(py::module_& module) {
  PYBIND11_NUMPY_DTYPE_EX(SurfaceElement, position.t, "t", position.x, "x", position.y, "y",
                          position.z, "z", normal.t, "dsigma0", normal.x, "dsigmax", normal.y,
                          "dsigmay", normal.z, "dsigmaz", velocity.t, "u0", velocity.x, "ux",
                          velocity.y, "uy", velocity.z, "uz", energy_density, "energy_density",
                          density, "rest_density", energy, "energy", size, "size");
  module.attr("element_dtype") = py::dtype::of<SurfaceElement>();

  module.def("find_surface", [](const Array<float>& energy_density, double time_step,
                                const Settings& settings) {
    const Index shape{static_cast<int>(energy_density.shape(3)),
                      static_cast<int>(energy_density.shape(2)),
                      static_cast<int>(energy_density.shape(1))};
    const Lattice lattice = Lattice::centred(shape, settings.smearing.spacing);
    return without_gil([&] {
      return find_surface(to_span(energy_density), lattice, shape, time_step, settings.fluid);
    });
  });

  py::class_<Surface>(module, "Surface")
      .def(py::init([](const Array<SurfaceElement>& elements, std::array<int, 3> charges) {
        const auto given = to_span(elements);
        return Surface{.elements = {given.begin(), given.end()},
                       .charges = {charges[0], charges[1], charges[2]},
                       .spectators = {}};
      }))
      .def_property_readonly("elements", [](const Surface& s) { return to_array(s.elements); })
      .def_readonly("end_time", &Surface::end_time)
      .def_property_readonly("charges", [](const Surface& s) { return to_tuple(s.charges); })
      .def_property_readonly("baryon_number", &Surface::baryon_number)
      .def_property_readonly("energy", &Surface::energy);
}

}  // namespace spinodal::bindings
