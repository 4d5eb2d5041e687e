// What the supervisor and a worker say to each other, a line of JSON at a time. A worker answers each order
// with messages, the last of them marked as such, and then waits for the next.
#pragma once

#include "measure/evidence.hpp"
#include "measure/watts.hpp"
#include "model/sampling.hpp"
#include "user_kernel/written.hpp"

namespace clsweep {

enum class Task {
  discover,     // known: the places that were seen already, or that crashed
  diagnose,     // known: the vendors of the GPUs that were found
  inspect,      // device, user, build_options, with_dimensions
  build,        // device, programs: only to fill the driver's cache
  show,         // device, sampling, spec, offset; for a user's kernel, user and known: the buffers
  audit,        // device, sampling, user, spec: one launch, by a worker that runs under Oclgrind
  sense,        // device
  open,         // device, sampling, user: comes before any of the following
  prepare,      // side, number, spec, and the choice if one was made before
  sample,       // side, number, samples
  check,        // side, number
  release,      // side
  find_meter,   // whether the device's watts can be measured
  meter,        // spec, choice
  warm,         // spec, signature: the first launch of a trial
  screen,       // spec, signature, lead: all of a trial, or the rest of it
  test_memory,  // share, sensors
  add_load,     // spec, and the choice if one was made before
  burst,        // after the last load
  soak,         // seconds, point_seconds, renews_burst
};
constexpr auto names(Task /*tag*/) {
  return std::array{"discover", "diagnose", "inspect",     "build",    "show",    "audit",      "sense",
                    "open",     "prepare",  "sample",      "check",    "release", "find_meter", "meter",
                    "warm",     "screen",   "test_memory", "add_load", "burst",   "soak"};
}

struct Order {
  Task task = Task::discover;
  std::vector<std::string> known;
  std::optional<DeviceInfo> device;
  std::optional<Sampling> sampling;
  std::optional<UserKernel> user;
  std::string build_options;
  bool with_dimensions = false;
  std::optional<Signature> signature;
  std::optional<double> lead;  // the best time so far
  uint64_t side = 0;           // the cases of one side share their arrays
  uint64_t number = 0;         // of the case, in the plan
  std::optional<Case> spec;
  std::optional<Choice> choice;
  uint64_t samples = 0;
  Extent offset;
  std::vector<Kernel> programs;
  std::optional<double> share;  // of the free memory
  std::optional<SensorState> sensors;
  double seconds = 0;
  double point_seconds = 0;
  bool renews_burst = false;
};

struct Message {
  bool last = false;
  double seconds = 0;                // that the order took
  std::optional<std::string> error;  // why the worker cannot go on
  std::optional<Result> failure;     // the case has ended
  std::optional<std::string> place;  // that discovery turns to, or of the platform
  std::optional<Platform> platform;
  std::optional<DeviceInfo> device;  // found, or with its cache measured
  std::vector<std::string> hints;    // why a GPU may be missing
  std::optional<Signature> signature;
  std::string elements;                   // shown, separated by spaces
  std::vector<Written> written;           // by a user's kernel that is shown
  std::map<std::string, double> metrics;  // of its checks
  bool has_meter = false;
  std::optional<MeteredStretch> stretch;
  std::optional<Preparation> preparation;
  std::optional<Block> block;
  std::optional<FinalCheck> check;
  std::optional<SensorState> sensors;
  std::optional<MemoryTest> memory;  // so far
  std::optional<Soak> soak;          // so far, with only the new points
};

// For what workers note down for each other.
std::string parameter_text(const Parameter& parameter);
Parameter parse_parameter(std::string_view text);

std::string order_line(const Order& order);
std::string message_line(const Message& message);
Order parse_order(std::string_view line);

// Nothing if the line is garbled.
std::optional<Message> parse_message(std::string_view line);

}  // namespace clsweep
