target_sources(spinodal PRIVATE
  adaptive_solver.cpp box_boundary.cpp evolve.cpp fluid.cpp frame.cpp grid.cpp kernels.cpp
  level.cpp seams.cpp smearing.cpp uniform_solver.cpp)

# The hot loops are built for each instruction set, and kernels.cpp picks one at run time.
function(add_vector_kernels name)
  add_library(${name}_kernels OBJECT vector_kernels.cpp)
  target_include_directories(${name}_kernels PRIVATE ..)
  target_compile_definitions(${name}_kernels PRIVATE ENTRY_POINT=${name}_kernels)
  target_compile_options(${name}_kernels PRIVATE -O3 -ffp-contract=fast ${ARGN})
  target_sources(spinodal PRIVATE $<TARGET_OBJECTS:${name}_kernels>)
endfunction()

add_vector_kernels(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_vector_kernels(avx2 -mavx2 -mfma)
  add_vector_kernels(avx512 -mavx2 -mfma -mavx512f -mavx512dq)
endif()
