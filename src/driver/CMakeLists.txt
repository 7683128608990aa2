find_package(CLI11 2 REQUIRED)
find_package(zstd 1.4 REQUIRED)

dagcc_library(driver DEPENDS frontend opt armv7 sunway riscv64 run diff explore)
target_link_libraries(dagcc_driver PRIVATE $<BUILD_INTERFACE:CLI11::CLI11> zstd::libzstd_static)
# CLI11 takes a long time to optimize, and runs once.
set_source_files_properties(options/command_line.cpp PROPERTIES
  COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(commands/queries.cpp PROPERTIES
  COMPILE_DEFINITIONS DAGCC_VERSION="${PROJECT_VERSION}" SKIP_PRECOMPILE_HEADERS ON)

# The run-time part of -fprofile-generate is compiled anew for each file, from source.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/profile.c)
file(READ ${PROJECT_SOURCE_DIR}/runtime/profile.c text)
file(CONFIGURE OUTPUT profile_runtime.cpp @ONLY CONTENT [[#include "driver/profiling.h"

const std::string_view dagcc::driver::kProfileRuntime = R"source(@text@)source";
]])
target_sources(dagcc_driver PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/profile_runtime.cpp)

add_executable(dagcc main.cpp)
add_executable(dagcc::dagcc ALIAS dagcc)
target_link_libraries(dagcc PRIVATE dagcc_driver)
dagcc_compile_options(dagcc)
set_target_properties(dagcc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Loading shared libraries would take longer than compiling a small file. Sanitizers need them.
option(DAGCC_STATIC "Link dagcc statically" ON)
if(DAGCC_STATIC AND fmt_VERSION VERSION_LESS 10 AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_link_options(dagcc PRIVATE -static)
endif()
