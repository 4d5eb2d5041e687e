#include "runner/worker_link.hpp"

#include <fmt/format.h>

#include "model/text.hpp"
#include "platform/pauses.hpp"
#include "platform/terminal.hpp"
#include "platform/threads.hpp"
#include "platform/topology.hpp"

namespace clsweep {
namespace {

Environment environment_for(std::optional<Kind> kind) {
  const bool on_host = kind == Kind::openmp || kind == Kind::serial;
  Environment changes = default_pinning();
  const auto places = kind == Kind::serial ? places_by_speed() : std::nullopt;
  // A driver's threads would inherit the pin of the thread that starts them.
  if (!on_host || places) {
    for (const char* name : {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"})
      changes[name] = std::nullopt;
  }
  // The serial loops run in the first place.
  if (places) {
    changes["OMP_PLACES"] = places;
    changes["OMP_PROC_BIND"] = "close";
  }
  // Google Benchmark reads its flags from the environment too, and a worker must not act on them.
  for (const auto& [name, value] : environment()) {
    if (name.starts_with("BENCHMARK_")) changes[name] = std::nullopt;
  }
  // Elsewhere OpenMP only fills and checks arrays, and its idle threads must not spin beside what is
  // measured.
  if (kind != Kind::openmp) changes["OMP_WAIT_POLICY"] = "passive";
  return changes;
}

}  // namespace

Loss Loss::after(double limit_seconds) {
  return {Cause::timeout, fmt::format("had not finished after {:g} s, and was stopped", limit_seconds)};
}

WorkerLink::WorkerLink(std::optional<Kind> kind, bool verbose)
    : child_(environment_for(kind)), verbose_(verbose) {}

std::optional<Loss> WorkerLink::follow(const OnMessage& on_message, const Overdue& overdue) {
  constexpr size_t last_words_bytes = 400;
  std::string last_words;
  for (;;) {
    const auto line = child_.next_line(0.1);
    const std::string printed = child_.take_printed();
    if (verbose_ && !printed.empty()) print_note(printable(printed, true));
    last_words += printed;
    last_words.erase(0, last_words.size() - std::min(last_words.size(), last_words_bytes));

    if (line) {
      const auto message = parse_message(*line);
      if (!message) return Loss{Cause::crashed, "sent a garbled message"};
      if (message->error) return Loss{Cause::driver_failed, "failed: " + printable(*message->error, true)};
      on_message(*message);
      if (message->last) return std::nullopt;
    } else if (const auto ending = child_.ending()) {
      // A worker that is just starting still dies of the signals that end a run.
      if (interrupt_signal() != 0) throw Stopped();
      const std::string words = printable(last_words);
      return Loss{Cause::crashed, *ending + (words.empty() ? "" : "; its last output was: " + words)};
    }
    if (const auto limit = overdue()) return Loss::after(*limit);
  }
}

std::optional<Loss> run_worker(std::span<const Order> orders, double patience_seconds,
                               const OnMessage& on_message) {
  const Waiting waiting;
  RunningWatch silence;
  const auto heard = [&](const Message& message) {
    on_message(message);
    silence = {};
  };
  const auto overdue = [&] {
    if (interrupt_signal() != 0) throw Stopped();
    return silence.seconds() > patience_seconds ? std::optional(patience_seconds) : std::nullopt;
  };
  WorkerLink link(orders[0].device ? std::optional(orders[0].device->kind) : std::nullopt);
  for (const Order& order : orders) {
    link.send(order);
    if (auto loss = link.follow(heard, overdue)) return loss;
  }
  return std::nullopt;
}

}  // namespace clsweep
