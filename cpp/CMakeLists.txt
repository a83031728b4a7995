find_package(OpenMP REQUIRED COMPONENTS CXX)
# The suffixes are where the build requirements in pyproject.toml put these headers.
find_package(Eigen3 REQUIRED NO_MODULE PATH_SUFFIXES cmeel.prefix/share/eigen3/cmake)
find_path(JSON_INCLUDE_DIR nlohmann/json.hpp PATH_SUFFIXES nlohmann_json/include REQUIRED)

add_library(spinodal STATIC)
target_include_directories(spinodal PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(spinodal SYSTEM PRIVATE ${JSON_INCLUDE_DIR})
target_compile_definitions(spinodal PRIVATE EIGEN_DONT_PARALLELIZE)
target_link_libraries(spinodal PUBLIC OpenMP::OpenMP_CXX PRIVATE Eigen3::Eigen)

foreach(stage common hadrons eos initial fluid surface sampler features event executable)
  add_subdirectory(${stage})
endforeach()
