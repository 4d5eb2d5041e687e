# An OpenCL loader layer that makes a real driver misbehave; README.md lists its faults.
find_package(OpenCL REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

add_library(clsweep_fault_layer MODULE rules.cpp discovery.cpp programs.cpp commands.cpp layer.cpp)
target_compile_features(clsweep_fault_layer PRIVATE cxx_std_20)
# Only the headers: a layer reaches the driver through the table that the loader hands it.
target_include_directories(clsweep_fault_layer SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_link_libraries(clsweep_fault_layer PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(clsweep_fault_layer PRIVATE -Wall -Wextra)
set_target_properties(clsweep_fault_layer PROPERTIES UNITY_BUILD ON LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
