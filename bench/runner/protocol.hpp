// What the supervisor and a worker say to each other, a line of JSON at a time.
#pragma once

#include "runner/options.hpp"
#include "user_kernel/user_kernel.hpp"

namespace clsweep {

enum class Task { discover, diagnose, inspect, measure, show };
constexpr auto names(Task /*tag*/) {
  return std::array{"discover", "diagnose", "inspect", "measure", "show"};
}

// A worker gets one order, carries it out, and ends.
struct Order {
  Task task = Task::discover;
  std::vector<std::string> avoid;  // discover: places that were seen already, or that crashed;
                                   // diagnose: the vendors of the GPUs that were found
  DeviceInfo device;
  Sampling sampling;
  std::vector<std::vector<Case>> heats;  // show: one case
  SamplesSoFar samples;
  std::optional<UserKernel> user;
  std::vector<std::string> build_options;  // inspect
  Extent offset;                           // show
};

enum class Topic {
  entering,    // text: the place that discovery turns to
  platform,    // text: its place
  device,      // found, or with its cache measured
  hint,        // text: why a GPU may be missing
  signature,   // for the next build options
  working_on,  // index: a case, counted through all heats
  sample,      // index: likewise
  result,      // index: likewise
  shown,       // text: the elements, separated by spaces; result: their check
  failure,     // text: why the task cannot go on
  done,        // the task is finished, or needs a fresh worker
};
constexpr auto names(Topic /*tag*/) {
  return std::array{"entering", "platform", "device", "hint",    "signature", "working_on",
                    "sample",   "result",   "shown",  "failure", "done"};
}

struct Message {
  Topic topic = Topic::done;
  uint64_t index = 0;
  std::string text;
  std::optional<Sample> sample;
  std::optional<Result> result;
  std::optional<DeviceInfo> device;
  std::optional<Platform> platform;
  std::optional<Signature> signature;
};

std::string order_line(const Order& order);
std::string message_line(const Message& message);
Order parse_order(std::string_view line);

// Nothing if the line is garbled.
std::optional<Message> parse_message(std::string_view line);

}  // namespace clsweep
