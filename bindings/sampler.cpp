#include "sampler/sampler.hpp"

#include "bindings.hpp"
#include "event/settings.hpp"

namespace spinodal::bindings {

void bind_sampler(py::module_& module) {
  module.attr("rapidity_bins") = rapidity_bins;
  module.attr("rapidity_bin_width") = rapidity_bin_width;

  py::enum_<Conservation>(module, "Conservation")
      .value("none", Conservation::none)
      .value("baryon_number", Conservation::baryon_number)
      .value("all", Conservation::all);

  py::class_<ResonanceGas>(module, "ResonanceGas")
      .def(py::init<const HadronTable&>(), py::keep_alive<1, 2>())
      .def("solve", [](const ResonanceGas& gas, double energy, std::array<double, 3> charges) {
        const GasState state = gas.solve(energy, charges).state;
        return py::make_tuple(state.temperature, state.alpha);
      });

  py::class_<EnergyTerms>(module, "EnergyTerms")
      .def_readonly("ground_state", &EnergyTerms::ground_state)
      .def_readonly("pressure", &EnergyTerms::pressure)
      .def_readonly("negative_flux", &EnergyTerms::negative_flux);

  py::class_<Expectation>(module, "Expectation")
      .def_readonly("energy_terms", &Expectation::energy_terms)
      .def_readonly("rapidity", &Expectation::rapidity);

  py::class_<Sampler>(module, "Sampler")
      .def(py::init([](const ResonanceGas& gas, const Surface& surface) {
             return without_gil([&] { return Sampler(gas, surface); });
           }),
           py::keep_alive<1, 2>(), py::keep_alive<1, 3>())
      .def("expectation", &Sampler::expectation, ReleaseGil())
      .def("sample", [](const Sampler& sampler, const Settings& settings, Conservation conservation,
                        std::int64_t number) {
        const int test_particles = settings.test_particles.front();
        Random random(Hash().add(settings.seed).add(test_particles).add(number));
        return to_array(
            without_gil([&] { return sampler.sample(test_particles, conservation, random); }));
      });
}

}  // namespace spinodal::bindings
