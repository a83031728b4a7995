#include "bindings.hpp"
#include "eos/equation_of_state.hpp"
#include "event/settings.hpp"
#include "fluid/evolve.hpp"

namespace spinodal::bindings {
namespace {

void bind_frame(py::module_& module) {
  py::class_<Frame>(module, "Frame")
      .def_readonly("time", &Frame::time)
      .def_property_readonly("spacing", [](const Frame& frame) { return frame.lattice.spacing; })
      .def("centres",
           [](const Frame& frame, int axis) {
             std::vector<double> centres(frame.cells.length(axis));
             int index = frame.cells.low.at(axis);
             for (double& centre : centres) centre = frame.lattice.centre(axis, index++);
             return to_array(centres);
           })
      .def_property_readonly("values", [](const py::object& self) {
        const auto& frame = self.cast<const Frame&>();
        const CellBox& cells = frame.cells;
        return Array<float>({static_cast<int>(frame.fields.size()), cells.length(2),
                             cells.length(1), cells.length(0)},
                            frame.values.data(), self);
      });
}

void bind_history(py::module_& module) {
  PYBIND11_NUMPY_DTYPE(Record, time, baryon_number, energy, momentum, escaped_baryon_number,
                       escaped_energy, escaped_momentum, mean_density, moments);
  py::class_<History>(module, "History")
      .def_property_readonly("records", [](const History& h) { return to_array(h.records); })
      .def_readonly("snapshots", &History::snapshots)
      .def_property_readonly("image", [](const History& h) { return to_array(h.image); })
      .def_readonly("surface", &History::surface)
      .def_property_readonly("clumping", &History::clumping)
      .def_property_readonly("cell_updates", [](const History& h) { return h.counts.cell_updates; })
      .def_property_readonly("floors", [](const History& h) { return h.counts.floors; })
      .def_property_readonly("off_table", [](const History& h) { return h.counts.off_table; });
}

}  // namespace

void bind_fluid(py::module_& module) {
  bind_frame(module);
  bind_history(module);
  module.attr("image_pixels") = image_pixels;
  module.attr("image_pixel_size") = image_pixel_size;
  module.def("instruction_sets", &available_instruction_sets);

  py::class_<Fluid>(module, "Fluid")
      .def_static(
          "from_particles",
          [](const Array<Particle>& particles, const Settings& settings) {
            return Fluid::from_particles(to_span(particles), settings.smearing);
          },
          ReleaseGil())
      .def_static(
          "from_fields",
          [](const Array<double>& fields, Index shape, bool periodic, const Settings& settings) {
            return Fluid::from_fields(to_span(fields), {shape, periodic},
                                      settings.smearing.spacing);
          },
          ReleaseGil())
      .def_property_readonly("spacing", [](const Fluid& fluid) { return fluid.lattice.spacing; })
      .def_property_readonly("periodic", [](const Fluid& f) { return f.box && f.box->periodic; })
      .def_property_readonly("charges", [](const Fluid& fluid) { return to_tuple(fluid.charges); })
      .def_property_readonly("spectators", [](const Fluid& f) { return to_array(f.spectators); });

  module.def(
      "evolve",
      [](const Fluid& fluid, const EquationOfState& eos, const Settings& settings,
         std::optional<double> until, std::vector<double> snapshots,
         std::optional<double> image_time, std::string kernels, int threads) {
        return evolve(
            fluid, eos.table(), settings.fluid,
            {until, std::move(snapshots), image_time, std::move(kernels), threads, check_signals});
      },
      ReleaseGil());
}

}  // namespace spinodal::bindings
