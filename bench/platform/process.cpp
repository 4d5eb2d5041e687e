#include "platform/process.hpp"

#include <fmt/format.h>
#include <uv.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <vector>

#include "model/extent.hpp"
#include "platform/descriptors.hpp"
#include "platform/machine.hpp"
#include "platform/parent.hpp"
#include "platform/pauses.hpp"
#include "platform/process_group.hpp"

namespace clsweep {
namespace {

int noted_signal = 0;

// Handles one batch of events, after waiting at most so long for it.
void handle_events(double wait_seconds) {
  static uv_timer_t* const timer = [] {
    static uv_timer_t handle;
    uv_timer_init(uv_default_loop(), &handle);
    return &handle;
  }();
  const auto wait_ms = static_cast<uint64_t>(std::ceil(1000 * std::max(wait_seconds, 0.0)));
  uv_update_time(uv_default_loop());
  // It repeats, since a timer that is due before the loop polls would leave the poll without an end.
  uv_timer_start(
      timer, [](uv_timer_t* /*timer*/) {}, wait_ms, wait_ms);
  uv_run(uv_default_loop(), wait_ms > 0 ? UV_RUN_ONCE : UV_RUN_NOWAIT);
  uv_timer_stop(timer);
}

void require_started(int status) {
  if (status == UV_ENOENT) throw NoSuchProgram("cannot start a worker: its program is gone");
  if (status < 0) throw std::runtime_error(fmt::format("cannot start a worker: {}", uv_strerror(status)));
}

}  // namespace

struct Child::Handles {
  // A pipe from the child, with the text that has come down it.
  struct Inflow {
    uv_pipe_t pipe{};
    std::array<char, 64 * KiB> piece{};
    std::string text;
    uint64_t total_bytes = 0;

    uv_stream_t* stream() { return reinterpret_cast<uv_stream_t*>(&pipe); }

    void start() {
      pipe.data = this;
      const auto lend = [](uv_handle_t* handle, size_t /*wanted*/, uv_buf_t* buffer) {
        auto& self = *static_cast<Inflow*>(handle->data);
        *buffer = uv_buf_init(self.piece.data(), self.piece.size());
      };
      uv_read_start(stream(), lend, [](uv_stream_t* from, ssize_t got, const uv_buf_t* buffer) {
        auto& self = *static_cast<Inflow*>(from->data);
        if (got < 0) uv_read_stop(from);
        if (got <= 0) return;
        self.text.append(buffer->base, static_cast<size_t>(got));
        self.total_bytes += static_cast<uint64_t>(got);
      });
    }
  };

  uv_process_t process{};
  Inflow channel;
  Inflow printed;
  size_t searched = 0;                  // no line of the channel ends before this
  std::unique_ptr<ProcessGroup> group;  // until it has ended
  std::optional<std::string> ending;

  Handles() {
    for (Inflow* inflow : {&channel, &printed}) uv_pipe_init(uv_default_loop(), &inflow->pipe, 0);
  }
  Handles(const Handles&) = delete;
  Handles& operator=(const Handles&) = delete;

  ~Handles() {
    std::vector<void*> all = {&channel.pipe, &printed.pipe};
    if (process.loop != nullptr) all.push_back(&process);
    size_t open = all.size();
    for (void* handle : all) {
      static_cast<uv_handle_t*>(handle)->data = &open;
      uv_close(static_cast<uv_handle_t*>(handle),
               [](uv_handle_t* closed) { --*static_cast<size_t*>(closed->data); });
    }
    while (open > 0) handle_events(0);
  }

  bool has_line() {
    searched = std::min(channel.text.find('\n', searched), channel.text.size());
    return searched < channel.text.size();
  }
};

Child::Child(const Environment& changes, std::vector<std::string> wrapper)
    : handles_(std::make_unique<Handles>()) {
  static const std::string program = machine::own_executable().string();
  if (!wrapper.empty() && !can_wrap_workers()) require_started(UV_ENOENT);
  std::vector<std::string> words = std::move(wrapper);
  words.insert(words.end(), {program, "worker"});
  std::vector<std::string> entries = environment_with(changes);
  std::vector<char*> arguments = pointers_to(words);
  std::vector<char*> variables = pointers_to(entries);

  std::array<uv_file, 2> output{};
  require_started(uv_pipe(output.data(), UV_NONBLOCK_PIPE, 0));
  const Descriptor their_output(output[1]);
  uv_pipe_open(&handles_->printed.pipe, output[0]);
  const auto both_ways = static_cast<uv_stdio_flags>(UV_CREATE_PIPE | UV_READABLE_PIPE | UV_WRITABLE_PIPE);
  std::array<uv_stdio_container_t, channel_in_child + 1> streams = {
      {{UV_IGNORE},
       {UV_INHERIT_FD, {.fd = output[1]}},
       {UV_INHERIT_FD, {.fd = output[1]}},
       {both_ways, {.stream = handles_->channel.stream()}}}};
  const auto on_end = [](uv_process_t* process, int64_t status, int signal) {
    auto& child = *static_cast<Handles*>(process->data);
    child.group.reset();
    child.ending = ending_text(status, signal);
  };
  const uv_process_options_t options{.exit_cb = on_end,
                                     .file = words[0].c_str(),
                                     .args = arguments.data(),
                                     .env = variables.data(),
                                     .stdio_count = streams.size(),
                                     .stdio = streams.data()};
  handles_->process.data = handles_.get();
  require_started(uv_spawn(uv_default_loop(), &handles_->process, &options));
  handles_->group = ProcessGroup::of(handles_->process.pid);
  handles_->channel.start();
  handles_->printed.start();
}

Child::~Child() {
  kill();
  // A process that is stuck in a driver may never end.
  const RunningWatch watch;
  while (!handles_->ending && watch.seconds() < (noted_signal != 0 ? 0.2 : 5)) handle_events(0.05);
}

void Child::send(std::string line) {
  struct Write {
    uv_write_t request{};
    std::string text;
  };
  auto* write = new Write{.text = std::move(line)};
  write->request.data = write;
  const auto done = [](uv_write_t* request, int /*status*/) { delete static_cast<Write*>(request->data); };
  const uv_buf_t buffer = uv_buf_init(write->text.data(), static_cast<unsigned>(write->text.size()));
  // A write fails only if the child has ended, which next_line finds out.
  if (uv_write(&write->request, handles_->channel.stream(), &buffer, 1, done) < 0) delete write;
}

std::optional<std::string> Child::next_line(double wait_seconds) {
  Handles& child = *handles_;
  const int earlier_signal = noted_signal;
  const RunningWatch watch;
  while (!child.has_line() && !child.ending && noted_signal == earlier_signal &&
         watch.seconds() < wait_seconds) {
    handle_events(wait_seconds - watch.seconds());
    if (child.printed.text.size() > MiB) child.printed.text.erase(0, child.printed.text.size() - MiB / 2);
  }
  if (child.group && child.group->wake_if_stopped()) note_workers_pause();
  // Its last lines can arrive after the news of its end.
  for (uint64_t seen = UINT64_MAX; child.ending && seen != child.channel.total_bytes;) {
    seen = child.channel.total_bytes;
    handle_events(0);
  }
  if (!child.has_line()) return std::nullopt;
  std::string line = child.channel.text.substr(0, child.searched);
  child.channel.text.erase(0, std::exchange(child.searched, 0) + 1);
  return line;
}

std::optional<std::string> Child::ending() const {
  return handles_->has_line() ? std::nullopt : handles_->ending;
}
std::string Child::take_printed() { return std::exchange(handles_->printed.text, {}); }
void Child::suspend() {
  if (handles_->group) handles_->group->suspend();
}
void Child::resume() {
  if (handles_->group) handles_->group->resume();
}
void Child::kill() {
  if (handles_->group) handles_->group->kill();
}
double Child::cpu_seconds() const { return handles_->group ? handles_->group->cpu_seconds() : 0; }

void catch_interrupts() {
  static std::map<int, uv_signal_t> handles;
  for (const int number : prepare_signals()) {
    if (handles.contains(number)) continue;
    uv_signal_init(uv_default_loop(), &handles[number]);
    uv_signal_start(
        &handles[number], [](uv_signal_t* /*handle*/, int signal) { noted_signal = signal; }, number);
  }
}

int interrupt_signal() {
  handle_events(0);
  return noted_signal;
}

}  // namespace clsweep
