#include "platform/process.hpp"

#include <fmt/format.h>
#include <sys/wait.h>
#include <uv.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <csignal>
#include <cstring>
#include <map>
#include <vector>

#include "model/extent.hpp"
#include "platform/files.hpp"
#include "platform/machine.hpp"
#include "platform/parent.hpp"
#include "platform/pauses.hpp"

namespace clsweep {
namespace {

int noted_signal = 0;

// The children that are not suspended, in a form that a signal handler may read. 0 is a free place.
std::array<std::atomic<int>, 1024> awake_children;

void replace_awake_child(int old_pid, int new_pid) {
  for (auto& place : awake_children) {
    if (int expected = old_pid; place.compare_exchange_strong(expected, new_pid)) return;
  }
}

// A child leads a process group, so one signal reaches whatever the driver started.
void signal_child(int pid, int number) {
  if (pid != 0 && kill(-pid, number) != 0) kill(pid, number);
}

void set_handler(int number, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART | SA_NODEFER;
  sigaction(number, &action, nullptr);
}

bool is_ignored(int number) {
  struct sigaction action {};
  return sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

// The terminal's signal does not reach the children's groups. It is raised again, and not SIGSTOP, so that
// nothing stops where there is no shell to continue it.
void stop_with_children(int number) {
  const int earlier_error = errno;
  for (const auto& pid : awake_children) signal_child(pid, SIGSTOP);
  set_handler(number, SIG_DFL);
  raise(number);
  set_handler(number, stop_with_children);
  for (const auto& pid : awake_children) signal_child(pid, SIGCONT);
  errno = earlier_error;
}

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

std::string ending_text(int64_t status, int signal) {
  if (signal == 0) return fmt::format("exited with status {}", status);
  const std::map<int, const char*> names = {{SIGSEGV, "SIGSEGV"}, {SIGABRT, "SIGABRT"}, {SIGBUS, "SIGBUS"},
                                            {SIGILL, "SIGILL"},   {SIGFPE, "SIGFPE"},   {SIGKILL, "SIGKILL"},
                                            {SIGTERM, "SIGTERM"}, {SIGTRAP, "SIGTRAP"}};
  const std::string name = names.contains(signal) ? fmt::format("{}, ", names.at(signal)) : "";
  return fmt::format("was killed by signal {} ({}{})", signal, name, strsignal(signal));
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
  size_t searched = 0;  // no line of the channel ends before this
  bool suspended = false;
  std::optional<std::string> ending;

  Handles() {
    for (Inflow* inflow : {&channel, &printed}) uv_pipe_init(uv_default_loop(), &inflow->pipe, 0);
  }
  Handles(const Handles&) = delete;
  Handles& operator=(const Handles&) = delete;

  ~Handles() {
    replace_awake_child(process.pid, 0);
    for (Inflow* inflow : {&channel, &printed})
      uv_close(reinterpret_cast<uv_handle_t*>(&inflow->pipe), nullptr);
    if (process.loop != nullptr) uv_close(reinterpret_cast<uv_handle_t*>(&process), nullptr);
    handle_events(0);
  }

  void signal(int number) const {
    if (!ending) signal_child(process.pid, number);
  }

  // Whether it was stopped or continued since the last call.
  [[nodiscard]] bool was_stopped() const {
    siginfo_t change{};
    return !ending &&
           waitid(P_PID, static_cast<id_t>(process.pid), &change, WSTOPPED | WCONTINUED | WNOHANG) == 0 &&
           change.si_pid != 0;
  }

  void wake() const {
    signal(SIGCONT);
    std::ignore = was_stopped();
  }

  bool has_line() {
    searched = std::min(channel.text.find('\n', searched), channel.text.size());
    return searched < channel.text.size();
  }
};

Child::Child(const Environment& changes, std::vector<std::string> wrapper)
    : handles_(std::make_unique<Handles>()) {
  static const std::string program = machine::own_executable();
  std::vector<std::string> words = std::move(wrapper);
  words.insert(words.end(), {program, "worker"});
  std::vector<std::string> entries = environment_with(changes);
  std::vector<char*> arguments = pointers_to(words);
  std::vector<char*> variables = pointers_to(entries);

  std::array<uv_file, 2> output{};
  require_started(uv_pipe(output.data(), 0, 0));
  const Descriptor their_output(output[1]);
  uv_pipe_open(&handles_->printed.pipe, output[0]);
  const auto both_ways = static_cast<uv_stdio_flags>(UV_CREATE_PIPE | UV_READABLE_PIPE | UV_WRITABLE_PIPE);
  std::array<uv_stdio_container_t, channel_in_child + 1> streams = {
      {{UV_IGNORE},
       {UV_INHERIT_FD, {.fd = output[1]}},
       {UV_INHERIT_FD, {.fd = output[1]}},
       {both_ways, {.stream = handles_->channel.stream()}}}};
  const auto on_end = [](uv_process_t* process, int64_t status, int signal) {
    uv_kill(-process->pid, SIGKILL);
    replace_awake_child(process->pid, 0);
    static_cast<Handles*>(process->data)->ending = ending_text(status, signal);
  };
  const uv_process_options_t options{.exit_cb = on_end,
                                     .file = words[0].c_str(),
                                     .args = arguments.data(),
                                     .env = variables.data(),
                                     .stdio_count = streams.size(),
                                     .stdio = streams.data()};
  handles_->process.data = handles_.get();
  require_started(uv_spawn(uv_default_loop(), &handles_->process, &options));
  replace_awake_child(0, handles_->process.pid);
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
  if (!child.suspended && child.was_stopped()) {
    child.wake();
    note_workers_pause();
  }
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
  if (!std::exchange(handles_->suspended, true)) replace_awake_child(handles_->process.pid, 0);
  // Each time, since whoever continues a paused job continues all its processes.
  handles_->signal(SIGSTOP);
}
void Child::resume() {
  const bool was_suspended = std::exchange(handles_->suspended, false);
  if (was_suspended && !handles_->ending) replace_awake_child(0, handles_->process.pid);
  if (was_suspended || handles_->was_stopped()) handles_->wake();
}
void Child::kill() { handles_->signal(SIGKILL); }
double Child::cpu_seconds() const {
  return handles_->ending ? 0 : machine::cpu_seconds_of(handles_->process.pid);
}

void catch_interrupts() {
  static std::map<int, uv_signal_t> handles;
  for (const int number : ending_signals) {
    // Under nohup, a run is meant to outlive its terminal.
    if (handles.contains(number) || (number == SIGHUP && is_ignored(number))) continue;
    uv_signal_init(uv_default_loop(), &handles[number]);
    uv_signal_start(
        &handles[number], [](uv_signal_t* /*handle*/, int signal) { noted_signal = signal; }, number);
  }
  if (!is_ignored(SIGTSTP)) set_handler(SIGTSTP, stop_with_children);
  set_handler(SIGCONT, [](int /*number*/) { note_own_pause(); });
  // A closed pipe or a file size limit then shows as a failed write, and the results are still saved.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

int interrupt_signal() {
  handle_events(0);
  return noted_signal;
}

}  // namespace clsweep
