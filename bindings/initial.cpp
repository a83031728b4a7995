#include "bindings.hpp"

namespace spinodal::bindings {

void bind_initial(py::module_& /*module*/) {}

}  // namespace spinodal::bindings
