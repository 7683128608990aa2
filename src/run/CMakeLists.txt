find_package(nlohmann_json 3 REQUIRED)
dagcc_library(run DEPENDS ir)
target_link_libraries(dagcc_run PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# The JSON library takes a long time to optimize, and runs once.
set_source_files_properties(sunway/statistics.cpp PROPERTIES
  COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
# Each instruction handler tail-calls the next, which uses no stack only in optimized code.
set_source_files_properties(sunway/isa/integer.cpp sunway/isa/floating.cpp sunway/isa/vector.cpp
  PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
