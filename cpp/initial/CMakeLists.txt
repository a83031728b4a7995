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
