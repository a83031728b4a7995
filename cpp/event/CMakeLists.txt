target_sources(spinodal PRIVATE settings.cpp)
