# Everything comes from the system; nothing is downloaded.
find_package(benchmark 1.7 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(OpenCL REQUIRED)

# These two have no CMake package on Debian.
find_path(CLHPP_INCLUDE_DIR CL/opencl.hpp REQUIRED)
find_path(HWLOC_INCLUDE_DIR hwloc.h REQUIRED)
find_library(HWLOC_LIBRARY hwloc REQUIRED)

add_library(clsweep::clhpp INTERFACE IMPORTED)
target_include_directories(clsweep::clhpp INTERFACE "${CLHPP_INCLUDE_DIR}")
target_link_libraries(clsweep::clhpp INTERFACE OpenCL::OpenCL)

add_library(clsweep::hwloc INTERFACE IMPORTED)
target_include_directories(clsweep::hwloc INTERFACE "${HWLOC_INCLUDE_DIR}")
target_link_libraries(clsweep::hwloc INTERFACE "${HWLOC_LIBRARY}")
