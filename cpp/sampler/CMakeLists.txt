target_sources(spinodal PRIVATE
  expectation.cpp hadron_groups.cpp inflow.cpp momentum.cpp multiplicity.cpp quantum_table.cpp
  resonance_gas.cpp sampler.cpp sources.cpp)
