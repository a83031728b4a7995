target_sources(spinodal PRIVATE ideal_gas.cpp memory.cpp numerics.cpp particle.cpp random.cpp)
