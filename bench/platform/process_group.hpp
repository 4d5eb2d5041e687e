// What each system does in its own way for platform/process.cpp.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace clsweep {

// A living child with whatever it starts. All of them end with this object.
class ProcessGroup {
 public:
  static std::unique_ptr<ProcessGroup> of(int pid);
  virtual ~ProcessGroup() = default;

  // These may be called in any state.
  virtual void suspend() = 0;
  virtual void resume() = 0;
  virtual void kill() = 0;

  // Whether another program had stopped the child, which then goes on.
  virtual bool wake_if_stopped() = 0;

  virtual double cpu_seconds() = 0;
};

// As in "was killed by signal 11".
std::string ending_text(int64_t status, int signal);

// Whether a worker finds its channel when another program starts it.
bool can_wrap_workers();

// Sets up the signals that do not end a run, and returns those that do.
std::vector<int> prepare_signals();

}  // namespace clsweep
