#include <pybind11/stl/filesystem.h>

#include "bindings.hpp"
#include "eos/equation_of_state.hpp"
#include "eos/phases.hpp"
#include "eos/two_phase.hpp"

namespace spinodal::bindings {
namespace {

using TableValue = PressureTable::Value<double>;

Array<TableValue> look_up(const EquationOfState& eos, const Array<double>& energy_density,
                          const Array<double>& density) {
  const auto e = to_span(energy_density);
  const auto n = to_span(density);
  if (e.size() != n.size()) throw py::value_error("the densities differ in length");
  return to_array(without_gil([&] {
    std::vector<TableValue> values(e.size());
    for (std::size_t i = 0; i < e.size(); ++i) {
      values[i] = eos.table().is_beyond_domain(e[i], n[i]) ? TableValue{NAN, NAN, 1}
                                                           : eos.table().look_up(e[i], n[i]);
    }
    return values;
  }));
}

Array<ThermodynamicState> isotherm(const EquationOfState& eos, double temperature,
                                   const Array<double>& density) {
  return to_array(without_gil([&] {
    const Thermodynamics matter = eos.thermodynamics(temperature);
    std::vector<ThermodynamicState> states;
    for (const double n : to_span(density)) states.push_back(matter.at(n));
    return states;
  }));
}

EquationOfState from_grid(const std::string& name, std::vector<double> temperatures,
                          std::vector<double> densities, std::vector<double> values) {
  return EquationOfState::from_grid(
      name, {std::move(temperatures), std::move(densities), std::move(values)});
}

}  // namespace

void bind_eos(py::module_& module) {
  PYBIND11_NUMPY_DTYPE(TableValue, pressure, sound_speed_squared, off_table);
  PYBIND11_NUMPY_DTYPE(ThermodynamicState, free_energy_density, pressure, energy_density,
                       entropy_density, chemical_potential);
  PYBIND11_NUMPY_DTYPE_EX(Transition, spinodal.low, "spinodal_low", spinodal.high, "spinodal_high",
                          coexistence.low, "coexistence_low", coexistence.high, "coexistence_high");

  module.attr("crossover_width") = default_crossover_width;
  module.attr("highest_density") = highest_density;
  module.def("table_name", &table_name);
  module.def("fermi_free_energies",
             [](double mass, double states, double temperature, const Array<double>& densities) {
               return to_array(fermi_free_energies(mass, states, temperature, to_span(densities)));
             });

  py::class_<EquationOfState>(module, "EquationOfState")
      .def_static("named", &EquationOfState::named, ReleaseGil())
      .def_static(
          "two_phase", [](double width) { return EquationOfState("spinodal", two_phase(width)); },
          ReleaseGil())
      .def_static("from_grid", &from_grid, ReleaseGil())
      .def_static("from_file", &EquationOfState::from_file, ReleaseGil())
      .def("maxwell", &EquationOfState::maxwell, ReleaseGil())
      .def("maxwell_above", &EquationOfState::maxwell_above, ReleaseGil())
      .def_property_readonly("name", &EquationOfState::name)
      .def_property_readonly("is_stable", &EquationOfState::is_stable)
      .def_property_readonly(
          "max_temperature",
          [](const EquationOfState& eos) { return eos.domain().max_temperature; })
      .def_property_readonly("max_density",
                             [](const EquationOfState& eos) { return eos.domain().max_density; })
      .def_property_readonly("checksum", &EquationOfState::checksum)
      .def("look_up", &look_up)
      .def("isotherm", &isotherm)
      .def("transitions", [](const EquationOfState& eos, double temperature) {
        return to_array(eos.transitions(temperature));
      });
}

}  // namespace spinodal::bindings
