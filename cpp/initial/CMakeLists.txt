target_sources(spinodal PRIVATE
  cascade.cpp
  collision.cpp
  excitation.cpp
  fusion.cpp
  kinematics.cpp
  measured_cross_sections.cpp
  multiple_production.cpp
  nucleus.cpp
  reactions.cpp
  resonances.cpp
  world_lines.cpp)
# Otherwise GCC keeps a branch wherever a lane is masked out, and the searches stay scalar.
set_source_files_properties(world_lines.cpp TARGET_DIRECTORY spinodal
  PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
