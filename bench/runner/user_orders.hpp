// A worker's side of the orders that only a user's kernel needs.
#pragma once

#include "measure/fixture.hpp"
#include "runner/protocol.hpp"

namespace clsweep {

Signature inspect_for(const Order& order, Executor& executor);

// One launch on buffers that end where their elements do, so that a simulator sees every stray access.
void launch_without_guards(const Order& order, Executor& executor);

// One launch, and what it wrote to the buffers that the order names. Only guards and --expect are checked.
Message launch_to_show(const Order& order, Executor& executor);

// Takes trials one after another, on the same arrays.
class TrialBench {
 public:
  // `user` is the kernel behind the context's workload.
  TrialBench(Context context, UserKernel& user) : context_(std::move(context)), user_(user) {}

  Message work_on(const Order& order);

 private:
  Message screen(std::optional<double> lead);

  Context context_;
  UserKernel& user_;
  std::optional<Fixture> fixture_;  // from `warm` to `screen`
  bool probe_agrees_ = false;
  int probes_left_ = 3;
};

}  // namespace clsweep
