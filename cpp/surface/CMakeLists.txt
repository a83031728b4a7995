target_sources(spinodal PRIVATE finder.cpp merger.cpp surface.cpp)
