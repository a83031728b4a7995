target_sources(spinodal PRIVATE
  equation_of_state.cpp free_energy.cpp maxwell.cpp phases.cpp pressure_table.cpp
  table_columns.cpp table_file.cpp tabulated.cpp two_phase.cpp)
