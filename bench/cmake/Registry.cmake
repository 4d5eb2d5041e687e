# Finds the workloads and embeds the kernels, so that a new workload needs no edit to shared code.
# Sets `out_sources` to the workloads' files and the generated registry.
function(clsweep_registry out_sources)
  file(GLOB workloads CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/bench/workloads/*.cpp")
  foreach(path IN LISTS workloads)
    cmake_path(GET path STEM name)
    string(APPEND CLSWEEP_DECLARATIONS "Workload declare_${name}();\n")
    string(APPEND CLSWEEP_CALLS "declare_${name}(), ")
  endforeach()

  file(GLOB kernels CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/*.cl")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernels})
  foreach(path IN LISTS kernels)
    cmake_path(GET path STEM name)
    file(READ "${path}" text)
    string(APPEND CLSWEEP_KERNELS "  if (name == \"${name}\") return R\"opencl(${text})opencl\";\n")
  endforeach()

  set(registry "${PROJECT_BINARY_DIR}/generated/registry.cpp")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/registry.cpp.in" "${registry}" @ONLY)
  set(${out_sources} ${workloads} "${registry}" PARENT_SCOPE)
endfunction()
