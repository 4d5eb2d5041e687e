// The supervisor's end of a worker.
#pragma once

#include "platform/process.hpp"
#include "runner/protocol.hpp"

namespace clsweep {

// SIGINT, SIGTERM or SIGHUP arrived, or the budget is spent.
struct Stopped : std::exception {
  static Mishap as_mishap() { return {Cause::interrupted, "The check was interrupted."}; }
};

// A driver may take this long over anything that is no case's own, however short the timeout.
constexpr double least_patience_seconds = 5;

// How a worker ended before it had answered.
struct Loss {
  Cause cause = Cause::crashed;  // crashed, timeout, or driver_failed if the worker said why itself
  std::string what;              // completes "The worker ..."

  static Loss after(double limit_seconds);
  [[nodiscard]] Mishap as_mishap() const;
  [[nodiscard]] Result as_result_of(const Case& spec) const;
};

using Answer = std::variant<Message, Loss>;
using OnMessage = std::function<void(const Message&)>;

// Asked several times a second. It gives the limit that has run out, if one has, and may throw Stopped.
using Overdue = std::function<std::optional<double>()>;

class WorkerLink {
 public:
  // `kind` is that of the device that it will measure. With `verbose`, what the driver prints is passed on.
  explicit WorkerLink(std::optional<Kind> kind, bool verbose = false, std::vector<std::string> wrapper = {});

  void send(const Order& order);

  // Follows the order to its last message. After a loss or an exception the worker is of no more use.
  std::optional<Loss> follow(const OnMessage& on_message, const Overdue& overdue);

  // Gives the orders in turn, with a limit on the time between two messages. Throws Stopped.
  std::optional<Loss> carry_out(std::span<const Order> orders, double patience_seconds,
                                const OnMessage& on_message);

  // For an order that has one message: that, or the loss, if either comes within this time.
  std::optional<Answer> poll(double wait_seconds);
  Child& process() { return child_; }

 private:
  Child child_;
  bool verbose_;
  std::string last_words_;  // that the driver printed during this order
};

// Starts a worker that only carries out these orders.
std::optional<Loss> run_worker(std::span<const Order> orders, double patience_seconds,
                               const OnMessage& on_message, bool verbose = false);
inline std::optional<Loss> run_worker(const Order& order, double patience_seconds,
                                      const OnMessage& on_message) {
  return run_worker(std::span(&order, 1), patience_seconds, on_message);
}

}  // namespace clsweep
