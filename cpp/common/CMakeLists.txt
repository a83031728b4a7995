target_sources(spinodal PRIVATE particle.cpp random.cpp)
