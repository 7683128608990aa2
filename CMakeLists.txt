cmake_minimum_required(VERSION 3.25)
project(dagcc VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Small C compiler for ARMv7/NEON, Sunway SW64 and RISC-V")

option(DAGCC_BUILD_TESTS "Build the tests, which need the outside judges" ${PROJECT_IS_TOP_LEVEL})
option(DAGCC_INSTALL "Add the rules for installing and packaging" ${PROJECT_IS_TOP_LEVEL})
option(DAGCC_WERROR "Treat compiler warnings as errors" ${PROJECT_IS_TOP_LEVEL})

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(fmt 9 REQUIRED)
include(cmake/Library.cmake)
include(cmake/DagccGolden.cmake)

add_subdirectory(src)

if(DAGCC_INSTALL)
  include(cmake/Install.cmake)
endif()

if(DAGCC_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
