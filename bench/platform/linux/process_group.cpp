#include "platform/process_group.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <map>
#include <utility>

#include "platform/machine.hpp"
#include "platform/parent.hpp"
#include "platform/pauses.hpp"

namespace clsweep {
namespace {

constexpr std::array ending_signals = {SIGINT, SIGTERM, SIGHUP};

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

class SignalledGroup final : public ProcessGroup {
 public:
  explicit SignalledGroup(int pid) : pid_(pid) { replace_awake_child(0, pid_); }
  SignalledGroup(const SignalledGroup&) = delete;
  SignalledGroup& operator=(const SignalledGroup&) = delete;

  ~SignalledGroup() override {
    ::kill(-pid_, SIGKILL);
    replace_awake_child(pid_, 0);
  }

  void suspend() override {
    if (!std::exchange(suspended_, true)) replace_awake_child(pid_, 0);
    // Each time, since whoever continues a paused job continues all its processes.
    signal_child(pid_, SIGSTOP);
  }

  void resume() override {
    const bool was_suspended = std::exchange(suspended_, false);
    if (was_suspended) replace_awake_child(0, pid_);
    if (was_suspended || was_stopped()) wake();
  }

  void kill() override { signal_child(pid_, SIGKILL); }

  bool wake_if_stopped() override {
    if (suspended_ || !was_stopped()) return false;
    wake();
    return true;
  }

  double cpu_seconds() override { return machine::cpu_seconds_of(pid_); }

 private:
  // Whether it was stopped or continued since the last call.
  [[nodiscard]] bool was_stopped() const {
    siginfo_t change{};
    return waitid(P_PID, static_cast<id_t>(pid_), &change, WSTOPPED | WCONTINUED | WNOHANG) == 0 &&
           change.si_pid != 0;
  }

  void wake() const {
    signal_child(pid_, SIGCONT);
    std::ignore = was_stopped();
  }

  int pid_;
  bool suspended_ = false;
};

}  // namespace

std::unique_ptr<ProcessGroup> ProcessGroup::of(int pid) { return std::make_unique<SignalledGroup>(pid); }

std::string ending_text(int64_t status, int signal) {
  if (signal == 0) return fmt::format("exited with status {}", status);
  const std::map<int, const char*> names = {{SIGSEGV, "SIGSEGV"}, {SIGABRT, "SIGABRT"}, {SIGBUS, "SIGBUS"},
                                            {SIGILL, "SIGILL"},   {SIGFPE, "SIGFPE"},   {SIGKILL, "SIGKILL"},
                                            {SIGTERM, "SIGTERM"}, {SIGTRAP, "SIGTRAP"}};
  const std::string name = names.contains(signal) ? fmt::format("{}, ", names.at(signal)) : "";
  return fmt::format("was killed by signal {} ({}{})", signal, name, strsignal(signal));
}

bool can_wrap_workers() { return true; }

std::vector<int> prepare_signals() {
  if (!is_ignored(SIGTSTP)) set_handler(SIGTSTP, stop_with_children);
  set_handler(SIGCONT, [](int /*number*/) { note_own_pause(); });
  // A closed pipe or a file size limit then shows as a failed write, and the results are still saved.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::vector<int> numbers(ending_signals.begin(), ending_signals.end());
  // Under nohup, a run is meant to outlive its terminal.
  if (is_ignored(SIGHUP)) std::erase(numbers, SIGHUP);
  return numbers;
}

void parent::attach() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpgid(0, 0);
  // A batch system or a logout signals every process, and the parent still needs this one for the final
  // checks. Blocked and not ignored, since a driver's compiler sets handlers of its own.
  sigset_t blocked;
  sigemptyset(&blocked);
  for (const int number : ending_signals) sigaddset(&blocked, number);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
  // Programs that the driver starts must not hold the channel open.
  fcntl(channel_in_child, F_SETFD, FD_CLOEXEC);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
}

void parent::leave() { _exit(0); }

}  // namespace clsweep
