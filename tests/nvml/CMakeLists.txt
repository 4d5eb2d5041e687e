# Stand-ins for NVIDIA's management library, each in a folder of its own: `old` lacks the functions that came
# with later drivers, and `new` lacks those that NVML 13 deprecates.
find_package(OpenCL REQUIRED)

foreach(age old new)
  add_library(clsweep_nvml_${age} MODULE stand_in.cpp)
  target_compile_definitions(clsweep_nvml_${age} PRIVATE OLD_DRIVER=$<STREQUAL:${age},old>)
  target_include_directories(clsweep_nvml_${age} SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
  target_compile_options(clsweep_nvml_${age} PRIVATE -Wall -Wextra)
  set_target_properties(clsweep_nvml_${age} PROPERTIES
    OUTPUT_NAME nvidia-ml SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${age})
endforeach()
