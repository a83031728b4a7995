#include "bindings.hpp"
#include "common/constants.hpp"

PYBIND11_MODULE(_core, module) {
  using namespace spinodal;
  using namespace spinodal::bindings;

  PYBIND11_NUMPY_DTYPE_EX(Particle, position.t, "t", position.x, "x", position.y, "y", position.z,
                          "z", momentum.t, "p0", momentum.x, "px", momentum.y, "py", momentum.z,
                          "pz", pdgcode, "pdgcode", charges.baryon_number, "baryon_number",
                          charges.charge, "charge", charges.strangeness, "strangeness", spectator,
                          "spectator");
  module.attr("particle_dtype") = py::dtype::of<Particle>();
  module.attr("saturation_density") = saturation_density;
  module.attr("saturation_energy_density") = saturation_energy_density;

  bind_settings(module);
  bind_hadrons(module);
  bind_eos(module);
  bind_initial(module);
  bind_surface(module);
  bind_fluid(module);
  bind_sampler(module);
  bind_features(module);
  bind_event(module);
}
