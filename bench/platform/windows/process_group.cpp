#include "platform/process_group.hpp"

#include <fmt/format.h>

#include <csignal>
#include <map>
#include <utility>

#include "platform/machine.hpp"
#include "platform/parent.hpp"
#include "platform/windows/native.hpp"
#include "platform/windows/process_times.hpp"

namespace clsweep {
namespace {

// The system's own, which its headers leave out. Nothing documented stops a whole process.
extern "C" NTSTATUS NTAPI NtSuspendProcess(HANDLE process);  // NOLINT(readability-identifier-naming)
extern "C" NTSTATUS NTAPI NtResumeProcess(HANDLE process);   // NOLINT(readability-identifier-naming)

// The system ends a job's processes when its handle closes, as it does if this process is killed.
class JobGroup final : public ProcessGroup {
 public:
  explicit JobGroup(int pid)
      : pid_(pid),
        process_(OpenProcess(PROCESS_SET_QUOTA | PROCESS_TERMINATE | PROCESS_SUSPEND_RESUME, FALSE,
                             static_cast<DWORD>(pid))),
        job_(CreateJobObjectW(nullptr, nullptr)) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    SetInformationJobObject(job_, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job_, process_);
  }
  JobGroup(const JobGroup&) = delete;
  JobGroup& operator=(const JobGroup&) = delete;

  ~JobGroup() override {
    note_ended_child(cpu_seconds_);
    CloseHandle(job_);
    CloseHandle(process_);
  }

  void suspend() override {
    if (!std::exchange(suspended_, true)) NtSuspendProcess(process_);
  }

  void resume() override {
    if (std::exchange(suspended_, false)) NtResumeProcess(process_);
  }

  void kill() override {
    cpu_seconds();
    TerminateProcess(process_, 1);
  }

  bool wake_if_stopped() override { return false; }

  double cpu_seconds() override {
    return cpu_seconds_ = std::max(cpu_seconds_, machine::cpu_seconds_of(pid_));
  }

 private:
  int pid_;
  HANDLE process_;
  HANDLE job_;
  bool suspended_ = false;
  double cpu_seconds_ = 0;  // as last seen
};

// Windows moves a process without a window in front to its slowest cores and clocks, unless it declines.
void decline_power_throttling() {
  struct {
    ULONG version = 1;
    ULONG chosen = 1;  // PROCESS_POWER_THROTTLING_EXECUTION_SPEED
    ULONG switched_on = 0;
  } throttling;
  SetProcessInformation(GetCurrentProcess(), ProcessPowerThrottling, &throttling, sizeof throttling);
}

}  // namespace

std::unique_ptr<ProcessGroup> ProcessGroup::of(int pid) { return std::make_unique<JobGroup>(pid); }

std::string ending_text(int64_t status, int /*signal*/) {
  constexpr int64_t first_exception = 0xC0000000;
  if (status < first_exception) return fmt::format("exited with status {}", status);
  const std::map<int64_t, const char*> names = {{EXCEPTION_ACCESS_VIOLATION, " (access violation)"},
                                                {EXCEPTION_ILLEGAL_INSTRUCTION, " (illegal instruction)"},
                                                {EXCEPTION_INT_DIVIDE_BY_ZERO, " (division by zero)"},
                                                {EXCEPTION_STACK_OVERFLOW, " (stack overflow)"}};
  return fmt::format("crashed with exception 0x{:X}{}", status,
                     names.contains(status) ? names.at(status) : "");
}

// Only a direct child inherits the C library's descriptors.
bool can_wrap_workers() { return false; }

// libuv gives Ctrl-C, Ctrl-Break and the closing of the window these numbers.
std::vector<int> prepare_signals() { return {SIGINT, SIGBREAK, SIGHUP}; }

void parent::attach() {
  // Ctrl-C and the closing of the window would end this process too, and the parent still needs it for the
  // final checks. Wine passes Ctrl-C on even without a console.
  if (uv_guess_handle(channel_in_child) == UV_NAMED_PIPE) FreeConsole();
  SetConsoleCtrlHandler([](DWORD /*event*/) -> BOOL { return TRUE; }, TRUE);
  // No dialogue and no debugger may hold up a crash.
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
  SetUnhandledExceptionFilter([](EXCEPTION_POINTERS* crash) -> LONG {
    return TerminateProcess(GetCurrentProcess(), crash->ExceptionRecord->ExceptionCode);
  });
  decline_power_throttling();
  SetThreadExecutionState(ES_CONTINUOUS | ES_SYSTEM_REQUIRED);  // work alone does not keep Windows awake
}

// Even _exit would let the driver's library shut down.
void parent::leave() {
  TerminateProcess(GetCurrentProcess(), 0);
  _exit(0);
}

}  // namespace clsweep
