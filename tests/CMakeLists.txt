find_package(GTest REQUIRED)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(clsweep_unit_tests ${unit_sources})
target_link_libraries(clsweep_unit_tests PRIVATE clsweep_harness GTest::gtest_main nlohmann_json::nlohmann_json)
target_compile_options(clsweep_unit_tests PRIVATE -O0)
set_target_properties(clsweep_unit_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_test(NAME unit COMMAND clsweep_unit_tests)

# Runs every form of every kernel once. tests/e2e runs it on PoCL and under Oclgrind.
add_executable(clsweep_every_form forms/every_form.cpp)
target_link_libraries(clsweep_every_form PRIVATE clsweep_harness)

add_subdirectory(layer)
add_subdirectory(nvml)

# Only compiled here, so that it cannot rot. tests/slow/test_fuzz.py links it with libFuzzer.
add_library(clsweep_fuzz_target OBJECT fuzz/parsers.cpp)
target_link_libraries(clsweep_fuzz_target PRIVATE clsweep_settings)
