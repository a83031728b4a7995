target_sources(spinodal PRIVATE settings.cpp simulator.cpp)
