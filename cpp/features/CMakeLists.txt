target_sources(spinodal PRIVATE pair_histogram.cpp)
