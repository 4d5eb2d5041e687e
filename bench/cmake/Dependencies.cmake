# Everything comes from the system; nothing is downloaded.
find_package(benchmark 1.7 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(OpenCL REQUIRED)
find_package(PNG 1.6 REQUIRED)

# These have no CMake package that all distributions share. Each becomes the target clsweep::NAME.
function(find_plain name header)
  find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES ${name} REQUIRED)
  add_library(clsweep::${name} INTERFACE IMPORTED)
  target_include_directories(clsweep::${name} INTERFACE "${${name}_INCLUDE_DIR}")
  foreach(library IN LISTS ARGN)
    find_library(${name}_LIBRARY ${library} REQUIRED)
    target_link_libraries(clsweep::${name} INTERFACE "${${name}_LIBRARY}")
  endforeach()
endfunction()

find_plain(clhpp CL/opencl.hpp)
find_plain(hwloc hwloc.h hwloc)
find_plain(libuv uv.h uv)
find_plain(utf8cpp utf8.h)
