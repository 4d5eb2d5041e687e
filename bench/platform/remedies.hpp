// The parts of messages that name one system's tools.
#pragma once

namespace clsweep::remedies {

extern const char* const system_log;     // "look at ..."
extern const char* const pcie_viewer;    // "look at ..."
extern const char* const opencl_driver;  // a sentence
extern const char* const no_oclgrind;    // "Oclgrind did not look, since ..."
extern const char* const no_python;      // "clsweep table needs ..."

}  // namespace clsweep::remedies
