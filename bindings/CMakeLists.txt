find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

pybind11_add_module(_core NO_EXTRAS
  module.cpp eos.cpp event.cpp features.cpp fluid.cpp hadrons.cpp initial.cpp sampler.cpp
  settings.cpp surface.cpp)
target_link_libraries(_core PRIVATE spinodal)
# The bindings hold no hot loop, and compile much faster this way.
target_compile_options(_core PRIVATE -O1)
install(TARGETS _core LIBRARY DESTINATION spinodal)
