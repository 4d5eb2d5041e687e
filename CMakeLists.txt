cmake_minimum_required(VERSION 3.22)
project(clsweep VERSION 1.1.0 LANGUAGES CXX
        DESCRIPTION "Verified GB/s and GFLOPS for GPUs, CPUs through OpenCL, OpenMP and serial C++")

option(CLSWEEP_TESTS "Build the tests" OFF)
option(CLSWEEP_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The C++ loops are measured too, so the default is optimised" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/bench/cmake")

include(GNUInstallDirs)
include(Dependencies)
include(Registry)

add_subdirectory(bench)
if(SKBUILD)
  include(Wheel)
else()
  include(Packaging)
endif()

if(CLSWEEP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
