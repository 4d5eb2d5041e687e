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

Result Loss::as_result_of(const Case& spec) const {
  return failed(spec, cause, fmt::format("The worker {}{}", what, what.ends_with('.') ? "" : "."));
}

Mishap Loss::as_mishap() const { return {cause, as_result_of({}).reason.value()}; }

WorkerLink::WorkerLink(std::optional<Kind> kind, bool verbose, std::vector<std::string> wrapper)
    : child_(environment_for(kind), std::move(wrapper)), verbose_(verbose) {}

void WorkerLink::send(const Order& order) {
  last_words_.clear();
  child_.send(order_line(order));
}

std::optional<Answer> WorkerLink::poll(double wait_seconds) {
  constexpr size_t last_words_bytes = 400;
  const auto line = child_.next_line(wait_seconds);
  const std::string printed = child_.take_printed();
  if (verbose_ && !printed.empty()) print_note(printable(printed, true));
  last_words_ += printed;
  last_words_.erase(0, last_words_.size() - std::min(last_words_.size(), last_words_bytes));
  if (line) {
    auto message = parse_message(*line);
    if (!message) return Loss{Cause::crashed, "sent a garbled message"};
    if (message->error) return Loss{Cause::driver_failed, "failed: " + printable(*message->error, true)};
    return std::move(*message);
  }
  const auto ending = child_.ending();
  if (!ending) return std::nullopt;
  // A worker that is just starting still dies of the signals that end a run.
  if (interrupt_signal() != 0) throw Stopped();
  const std::string words = printable(last_words_);
  return Loss{Cause::crashed, *ending + (words.empty() ? "" : "; its last output was: " + words)};
}

std::optional<Loss> WorkerLink::follow(const OnMessage& on_message, const Overdue& overdue) {
  for (;;) {
    if (const auto answer = poll(0.1)) {
      if (const auto* loss = std::get_if<Loss>(&*answer)) return *loss;
      on_message(std::get<Message>(*answer));
      if (std::get<Message>(*answer).last) return std::nullopt;
    }
    if (const auto limit = overdue()) return Loss::after(*limit);
  }
}

std::optional<Loss> WorkerLink::carry_out(std::span<const Order> orders, double patience_seconds,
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
  for (const Order& order : orders) {
    send(order);
    if (auto loss = follow(heard, overdue)) return loss;
  }
  return std::nullopt;
}

std::optional<Loss> run_worker(std::span<const Order> orders, double patience_seconds,
                               const OnMessage& on_message, bool verbose) {
  WorkerLink link(orders[0].device ? std::optional(orders[0].device->kind) : std::nullopt, verbose);
  return link.carry_out(orders, patience_seconds, on_message);
}

}  // namespace clsweep
