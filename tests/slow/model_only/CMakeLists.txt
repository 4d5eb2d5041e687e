# The tests of bench/model and reference/ for a cross-compiler. GoogleTest is built from Debian's source
# package and fmt is used as headers, so no library of the other architecture is needed.
cmake_minimum_required(VERSION 3.22)
project(clsweep_model_only LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
cmake_path(SET root NORMALIZE "${PROJECT_SOURCE_DIR}/../../..")
set(googletest /usr/src/googletest/googletest)

add_library(googletest OBJECT ${googletest}/src/gtest-all.cc ${googletest}/src/gtest_main.cc)
target_include_directories(googletest SYSTEM PUBLIC ${googletest} ${googletest}/include)
# -Wno-psabi: notes on how GCC before version 7 passed arguments on Arm.
target_compile_options(googletest PUBLIC -Wno-psabi)

file(GLOB model CONFIGURE_DEPENDS "${root}/bench/model/*.cpp" "${root}/tests/unit/model_*.cpp")
file(GLOB references CONFIGURE_DEPENDS "${root}/tests/unit/reference_*.cpp")
# Only an optimised loop shows what the target's vector and fused instructions do to the answers.
set_source_files_properties(${references} PROPERTIES COMPILE_OPTIONS -O3)

find_package(OpenMP REQUIRED)
add_executable(model_tests ${model} ${references})
target_include_directories(model_tests PRIVATE "${root}" "${root}/bench")
target_compile_definitions(model_tests PRIVATE FMT_HEADER_ONLY _FILE_OFFSET_BITS=64)
target_compile_options(model_tests PRIVATE
  -ffp-contract=off -fno-math-errno -Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
target_link_libraries(model_tests PRIVATE googletest OpenMP::OpenMP_CXX)
