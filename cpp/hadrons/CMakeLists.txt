file(READ hadrons.json HADRONS_JSON)
file(CONFIGURE OUTPUT hadrons_json.hpp @ONLY CONTENT
  "#pragma once\ninline constexpr const char* hadrons_json = R\"json(@HADRONS_JSON@)json\";\n")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS hadrons.json)

target_include_directories(spinodal SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_sources(spinodal PRIVATE hadron_table.cpp)
