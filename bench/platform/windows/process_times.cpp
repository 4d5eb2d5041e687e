#include "platform/windows/process_times.hpp"

#include <map>

#include "model/extent.hpp"
#include "model/timing.hpp"
#include "platform/machine.hpp"
#include "platform/windows/native.hpp"

namespace clsweep {
namespace {

double seconds_of_ended_children = 0;

double seconds_in(const LARGE_INTEGER& ticks) { return 1e-7 * static_cast<double>(ticks.QuadPart); }

// From the list of all processes, since Wine's GetProcessTimes knows only its caller's times.
std::map<uintptr_t, double> seconds_by_process() {
  static std::vector<std::byte> list(256 * KiB);
  const auto query = [] {
    return NtQuerySystemInformation(SystemProcessInformation, list.data(), static_cast<ULONG>(list.size()),
                                    nullptr);
  };
  constexpr auto too_short = static_cast<NTSTATUS>(0xC0000004);
  NTSTATUS status = query();
  for (; status == too_short; status = query()) list.resize(2 * list.size());
  std::map<uintptr_t, double> seconds;
  for (size_t at = 0, step = 1; NT_SUCCESS(status) && step != 0; at += step) {
    const auto& process = *reinterpret_cast<const SYSTEM_PROCESS_INFORMATION*>(&list[at]);
    seconds[reinterpret_cast<uintptr_t>(process.UniqueProcessId)] =
        seconds_in(process.UserTime) + seconds_in(process.KernelTime);
    step = process.NextEntryOffset;
  }
  return seconds;
}

}  // namespace

void note_ended_child(double cpu_seconds) { seconds_of_ended_children += cpu_seconds; }

double machine::cpu_seconds_of(int process) {
  // One list serves all the processes of one reading.
  constexpr double fresh_seconds = 0.005;
  static std::map<uintptr_t, double> seconds;
  static Stopwatch age;
  if (seconds.empty() || age.seconds() > fresh_seconds) {
    seconds = seconds_by_process();
    age = {};
  }
  return seconds[static_cast<uintptr_t>(process)];
}

double machine::own_cpu_seconds() { return cpu_seconds_of(uv_os_getpid()) + seconds_of_ended_children; }

machine::CoreSeconds machine::core_seconds() {
  std::array<SYSTEM_PROCESSOR_PERFORMANCE_INFORMATION, MAXIMUM_PROC_PER_GROUP> times{};
  NtQuerySystemInformation(SystemProcessorPerformanceInformation, times.data(), sizeof times, nullptr);
  CoreSeconds sums;
  for (const unsigned cpu : cpus_at_start()) {
    const auto& spent = times[cpu % times.size()];
    // The kernel's time includes the idle time.
    sums.busy += seconds_in(spent.UserTime) + seconds_in(spent.KernelTime) - seconds_in(spent.IdleTime);
    sums.not_busy += seconds_in(spent.IdleTime);
    ++sums.cores;
  }
  return sums;
}

}  // namespace clsweep
