#include "bindings.hpp"
#include "features/pair_histogram.hpp"

namespace spinodal::bindings {

void bind_features(py::module_& module) {
  module.attr("pair_bins") = pair_bins;
  module.attr("pair_bin_width") = pair_bin_width;
  module.def(
      "pair_histogram",
      [](const Array<float>& px, const Array<float>& py, const Array<float>& pz) {
        return pair_histogram(to_span(px), to_span(py), to_span(pz));
      },
      ReleaseGil());
}

}  // namespace spinodal::bindings
