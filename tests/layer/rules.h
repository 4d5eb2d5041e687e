// The faults asked for in CLSWEEP_FAULTS, and which calls they strike.
#pragma once

#include <cstdint>
#include <regex>
#include <string>
#include <string_view>
#include <vector>

#include "layer.h"

namespace fault_layer {

struct Rule {
  std::string fault;
  int64_t value = 0;  // The fault's own number: a signal, an error code, a factor, a limit.
  std::string text;   // The fault's own bytes, which need not be UTF-8.

  // Which calls match. Empty and zero match all.
  std::string at;
  std::regex device;
  std::string kernel;
  uint64_t local = 0;
  uint64_t least = 0;
  bool repeated = false;
  std::string when;  // A file that must exist.

  // Which of the matching calls are struck, counted in each process.
  uint64_t after = 0;
  uint64_t burst = 1;
  uint64_t pause = 0;
  uint64_t limit = 0;
  std::string once;  // A file whose creation uses the rule up, for all processes.

  uint64_t matched = 0;
  uint64_t struck = 0;
};

struct Call {
  std::string_view at;
  std::string device = {};  // Its real name; the platform's when devices are listed.
  std::string kernel = {};  // Its name; the whole source in a build.
  uint64_t local = 0;       // Work-items in a group, or 0 if the driver chooses.
  uint64_t amount = 0;      // Work-items launched, or bytes allocated or moved.
  bool repeated = false;    // A launch of the last command's kernel, whose answer is still in place.
};

// The rules that strike one call.
class Strikes {
 public:
  // Counts the call, logs the strikes, and carries out the faults that can happen in any call.
  explicit Strikes(const Call& call);

  const Rule* find(std::string_view fault) const;

  // What the call must return instead of reaching the driver, or CL_SUCCESS.
  cl_int error() const;

 private:
  std::vector<const Rule*> rules_;
};

// A fault that is a lasting property of the device, rather than an event in one call.
const Rule* trait(std::string_view fault, cl_device_id device);

// The same for the rule that has this `value`.
const Rule* trait(std::string_view fault, cl_device_id device, int64_t value);

}  // namespace fault_layer
