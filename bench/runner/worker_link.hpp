// The supervisor's end of a worker.
#pragma once

#include "platform/process.hpp"
#include "runner/protocol.hpp"

namespace clsweep {

// SIGINT or SIGTERM arrived.
struct Interrupted : std::exception {};

// How a worker ended before it was done.
struct Loss {
  Cause cause = Cause::crashed;  // crashed, timeout, or error if the worker said why itself
  std::string what;              // completes "The worker ..."
};

struct Supervision {
  std::function<void(const Message&)> on_message;

  // Asked several times a second. Where it gives the limit that has run out, the worker is killed.
  std::function<std::optional<double>()> overdue;
  bool verbose = false;  // passes on what the driver prints
};

// Starts a worker and follows it to its end. Throws Interrupted.
std::optional<Loss> run_worker(const Order& order, const Supervision& supervision);

// The same, with a limit on the time between two messages.
std::optional<Loss> run_worker(const Order& order, double patience_seconds,
                               const std::function<void(const Message&)>& on_message);

}  // namespace clsweep
