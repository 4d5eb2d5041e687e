#include "platform/remedies.hpp"

namespace clsweep::remedies {

const char* const system_log = "dmesg";
const char* const pcie_viewer = "lspci -tv";
const char* const opencl_driver =
    "Install a driver: PoCL runs on any CPU (sudo apt install pocl-opencl-icd, or conda-forge's pocl); for a "
    "GPU, its vendor's OpenCL driver.";
const char* const no_oclgrind = "it is not installed. The package is called oclgrind.";
const char* const no_python = "python3, which is not on the PATH; install Python 3.11 or newer";

}  // namespace clsweep::remedies
