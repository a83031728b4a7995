target_sources(spinodal PRIVATE raw_file.cpp settings.cpp simulator.cpp)
