#include "runner/worker_link.hpp"

#include <fmt/format.h>

#include "model/text.hpp"
#include "model/timing.hpp"
#include "platform/terminal.hpp"

namespace clsweep {
namespace {

Environment environment_for(const Order& order) {
  Environment changes;
  // Google Benchmark reads its flags from the environment too, and a worker must not act on them.
  for (const auto& [name, value] : environment()) {
    if (name.starts_with("BENCHMARK_")) changes[name] = std::nullopt;
  }
  const bool on_host = order.device.is_host() && (order.task == Task::measure || order.task == Task::show);
  for (const auto& [name, value] : {std::pair{"OMP_PROC_BIND", "spread"}, {"OMP_PLACES", "cores"}}) {
    // A driver's threads would inherit the pin of the thread that starts them.
    if (!on_host) changes[name] = std::nullopt;
    if (on_host && std::getenv(name) == nullptr) changes[name] = value;
  }
  if (!on_host) changes["GOMP_CPU_AFFINITY"] = std::nullopt;
  // Elsewhere OpenMP only fills and checks arrays, and its idle threads must not spin beside the candidate.
  if (order.device.kind != Kind::openmp) changes["OMP_WAIT_POLICY"] = "passive";
  return changes;
}

std::string last_words(const std::string& printed) {
  constexpr size_t most = 400;
  const std::string end = printable(printed.substr(printed.size() - std::min(printed.size(), most)));
  return end.empty() ? "" : "; its last output was: " + end;
}

}  // namespace

std::optional<Loss> run_worker(const Order& order, const Supervision& supervision) {
  Child child(environment_for(order));
  child.send(order_line(order));
  for (;;) {
    const auto line = child.next_line(0.1);
    if (supervision.verbose) {
      if (const std::string printed = child.take_printed(); !printed.empty())
        print_note(printable(printed, true));
    }
    if (line) {
      const auto message = parse_message(*line);
      if (!message) return Loss{Cause::crashed, "sent a garbled message"};
      if (message->topic == Topic::done) return std::nullopt;
      if (message->topic == Topic::failure)
        return Loss{Cause::driver_failed, "failed: " + printable(message->text, true)};
      supervision.on_message(*message);
    } else if (child.ending()) {
      // A batch system signals every process of a job at once.
      if (interrupt_signal() != 0) throw Interrupted();
      return Loss{Cause::crashed, *child.ending() + last_words(child.take_printed())};
    }
    if (interrupt_signal() != 0) throw Interrupted();
    if (const auto limit = supervision.overdue()) {
      return Loss{Cause::timeout, fmt::format("had not finished after {:g} s, and was stopped", *limit)};
    }
  }
}

std::optional<Loss> run_worker(const Order& order, double patience_seconds,
                               const std::function<void(const Message&)>& on_message) {
  Stopwatch silence;
  const auto heard = [&](const Message& message) {
    on_message(message);
    silence = {};
  };
  return run_worker(order, {heard, [&] {
                              return silence.seconds() > patience_seconds ? std::optional(patience_seconds)
                                                                          : std::nullopt;
                            }});
}

}  // namespace clsweep
