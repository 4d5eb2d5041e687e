# Outputs are checked bit for bit, so the compiler may not fuse a multiply and an add of its own accord.
set(numeric_flags -ffp-contract=off -fno-math-errno)

add_library(clsweep_settings INTERFACE)
target_include_directories(clsweep_settings INTERFACE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/bench")
target_link_libraries(clsweep_settings INTERFACE fmt::fmt OpenMP::OpenMP_CXX)
target_compile_definitions(clsweep_settings INTERFACE _FILE_OFFSET_BITS=64)
target_compile_options(clsweep_settings INTERFACE
  ${numeric_flags} -Wall -Wextra -Wpedantic
  -Wno-missing-field-initializers  # designated initialisers leave out what has a default
  $<$<BOOL:${CLSWEEP_WERROR}>:-Werror>)

function(sources_in out)
  list(TRANSFORM ARGN APPEND "/*.cpp")
  file(GLOB found CONFIGURE_DEPENDS ${ARGN})
  set(${out} ${found} PARENT_SCOPE)
endfunction()

# The workloads: the only code whose speed is measured, or that touches every element.
clsweep_registry(workload_sources)
sources_in(common_sources workloads/common)
add_library(clsweep_workloads OBJECT ${workload_sources} ${common_sources} backends/cpu/executor.cpp)
target_link_libraries(clsweep_workloads PUBLIC clsweep_settings)
target_precompile_headers(clsweep_workloads PRIVATE workloads/common/building.hpp <fmt/format.h>)

string(TOUPPER "${CMAKE_BUILD_TYPE}" configuration)
string(JOIN " " CLSWEEP_RECORDED_FLAGS
       ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${configuration}} ${numeric_flags} ${OpenMP_CXX_FLAGS})
file(RELATIVE_PATH CLSWEEP_DATA_FROM_PROGRAM
     "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/clsweep")
configure_file(cmake/build_info.cpp.in "${PROJECT_BINARY_DIR}/generated/build_info.cpp" @ONLY)

set(first_workloads "${PROJECT_SOURCE_DIR}/scripts/clsweep/reading/first_workloads.json")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${first_workloads}")
file(READ "${first_workloads}" CLSWEEP_FIRST_WORKLOADS)
configure_file(cmake/first_workloads.cpp.in "${PROJECT_BINARY_DIR}/generated/first_workloads.cpp" @ONLY)

# Everything else only organises, and at -O1 compiles in little more than half the time. Each room is compiled
# as one file, since most of the rest of the time goes on the libraries' headers.
add_library(clsweep_harness STATIC
  "${PROJECT_BINARY_DIR}/generated/build_info.cpp" "${PROJECT_BINARY_DIR}/generated/first_workloads.cpp")
set_target_properties(clsweep_harness PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
string(TOLOWER "${CMAKE_SYSTEM_NAME}" system)
foreach(room model platform sensors backends/opencl measure search user_kernel analysis store runner cli)
  sources_in(sources ${room} ${room}/${system})
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  cmake_path(GET room FILENAME group)
  if(CMAKE_UNITY_BUILD)  # the checking builds are never incremental, so they join the rooms too
    set(group all)
  endif()
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
  target_sources(clsweep_harness PRIVATE ${sources})
endforeach()
target_compile_options(clsweep_harness PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(clsweep_harness
  PUBLIC clsweep_settings
  PRIVATE clsweep_workloads benchmark::benchmark CLI11::CLI11 Eigen3::Eigen nlohmann_json::nlohmann_json clsweep::clhpp
          clsweep::hwloc clsweep::libuv clsweep::utf8cpp OpenCL::OpenCL PNG::PNG ${CMAKE_DL_LIBS})

# CLI11 takes long to optimise, and runs once.
set_source_files_properties(cli/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)

# Eigen is slow unless optimised, and its threads would disturb a CPU that is being timed.
set_source_files_properties(search/surrogate.cpp PROPERTIES
  COMPILE_OPTIONS -O2 COMPILE_DEFINITIONS EIGEN_DONT_PARALLELIZE SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(clsweep cli/main.cpp ${clsweep_resources})
target_link_libraries(clsweep PRIVATE clsweep_harness)
set_target_properties(clsweep PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# The program looks for the results collection and the Python commands beside itself.
configure_file("${PROJECT_SOURCE_DIR}/results/yardsticks.jsonl" "${PROJECT_BINARY_DIR}" COPYONLY)
if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/scripts" "${PROJECT_BINARY_DIR}/scripts" SYMBOLIC)
endif()
