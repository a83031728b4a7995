target_sources(spinodal PRIVATE eos_setting.cpp raw_file.cpp settings.cpp simulator.cpp)
