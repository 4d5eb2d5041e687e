#include <dlfcn.h>
#include <fmt/format.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <ctime>
#include <fstream>

#include "model/extent.hpp"
#include "model/text.hpp"
#include "model/vocabulary.hpp"
#include "platform/linux/system_files.hpp"
#include "platform/machine.hpp"

namespace clsweep::machine {
namespace {

namespace fs = std::filesystem;

// This process's control group and those above it, in version 2 and in version 1's `controller`.
std::vector<fs::path> control_groups(const std::string& controller) {
  std::vector<fs::path> groups;
  std::ifstream in("/proc/self/cgroup");
  for (std::string line; std::getline(in, line);) {
    const auto parts = split(line, ':');
    if (parts.size() < 3 || !(parts[1].empty() || contains(split(parts[1]), controller))) continue;
    groups.push_back(fs::path("/sys/fs/cgroup") / parts[1]);
    for (const fs::path& step : fs::path(parts[2]).relative_path()) groups.push_back(groups.back() / step);
  }
  return groups;
}

std::optional<uint64_t> memory_limit(const fs::path& group) {
  auto limit = number_in(group / "memory.max");
  if (!limit) limit = number_in(group / "memory.limit_in_bytes");
  // Version 1 writes "no limit" as a number near 2^63.
  return limit && *limit < (uint64_t{1} << 60) ? limit : std::nullopt;
}

// File pages count as used, but the kernel gives them back before it kills anything.
uint64_t memory_in_use(const fs::path& group) {
  const fs::path stat = group / "memory.stat";
  if (const auto anonymous = number_in(stat, "anon "))
    return *anonymous + number_in(stat, "shmem ").value_or(0);
  return number_in(stat, "total_rss ").value_or(0) + number_in(stat, "total_shmem ").value_or(0);
}

uint64_t process_limit(decltype(RLIMIT_AS) resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur : UINT64_MAX;
}

uint64_t left_of(uint64_t limit, uint64_t used) { return limit - std::min(limit, used); }

double seconds_of(double ticks) { return ticks / static_cast<double>(sysconf(_SC_CLK_TCK)); }

// Room for the 8192 hardware threads that a kernel can have.
using CpuMask = std::array<cpu_set_t, 8>;
CpuMask mask_at_start;

void note_mask_at_start() { sched_getaffinity(0, sizeof mask_at_start, mask_at_start.data()); }

// The OpenMP library pins the first thread as it loads, and only this section runs sooner.
[[gnu::used, gnu::section(".preinit_array")]] void (*const before_libraries)() = note_mask_at_start;

Cpus cpus_in(const CpuMask& mask) {
  Cpus cpus;
  for (unsigned cpu = 0; cpu < 8 * sizeof mask; ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof mask, mask.data())) cpus.insert(cpu);
  }
  return cpus;
}

// The processor's name must come from the same files as hwloc's description of it.
fs::path topology_root() {
  const char* root = std::getenv("HWLOC_FSROOT");
  return root != nullptr ? root : "/";
}

}  // namespace

Cpus cpus_of_thread() {
  CpuMask mask{};
  sched_getaffinity(0, sizeof mask, mask.data());
  return cpus_in(mask);
}

Cpus cpus_at_start() { return cpus_in(mask_at_start); }
void unpin_thread() { sched_setaffinity(0, sizeof mask_at_start, mask_at_start.data()); }
bool openmp_can_pin() { return true; }

std::vector<ArmCore> arm_cores() {
  std::vector<ArmCore> cores;
  std::ifstream in(topology_root() / "proc/cpuinfo");
  for (std::string line; std::getline(in, line);) {
    const auto words = split(line, ':');
    const uint64_t number =
        words.back().starts_with("0x") ? to_unsigned(words.back().substr(2), 16).value_or(0) : 0;
    if (words[0] == "CPU implementer") cores.push_back({.implementer = number});
    if (words[0] == "CPU part" && !cores.empty()) cores.back().part = number;
  }
  return cores;
}

std::string board_model() {
  const std::string model = value_in(topology_root() / "proc/device-tree/model");
  return printable(model.substr(0, model.find('\0')));
}

std::string os_name() {
  utsname kernel{};
  uname(&kernel);
  std::string distribution = value_in("/etc/os-release", "PRETTY_NAME=");
  std::erase(distribution, '"');
  // The end of a home-built kernel's release can name its builder.
  return printable(fmt::format("{} ({} {}, {})", distribution, kernel.sysname, split(kernel.release, '-')[0],
                               kernel.machine));
}

fs::path own_executable() { return fs::read_symlink("/proc/self/exe"); }

std::optional<uint64_t> container_memory_bytes() {
  std::optional<uint64_t> least;
  for (const fs::path& group : control_groups("memory")) {
    if (const auto limit = memory_limit(group)) least = std::min(*limit, least.value_or(*limit));
  }
  return least;
}

uint64_t total_memory_bytes() {
  const uint64_t installed = number_in("/proc/meminfo", "MemTotal:").value_or(0) * KiB;
  const uint64_t addressable = SIZE_MAX / 2;
  return std::min({installed, addressable, container_memory_bytes().value_or(installed)});
}

uint64_t free_memory_bytes() {
  uint64_t free = number_in("/proc/meminfo", "MemAvailable:").value_or(0) * KiB;
  for (const fs::path& group : control_groups("memory")) {
    if (const auto limit = memory_limit(group)) free = std::min(free, left_of(*limit, memory_in_use(group)));
  }
  for (const auto& [resource, key] : {std::pair{RLIMIT_AS, "VmSize:"}, {RLIMIT_DATA, "VmData:"}}) {
    free = std::min(free,
                    left_of(process_limit(resource), number_in("/proc/self/status", key).value_or(0) * KiB));
  }
  return less_the_reserve(free);
}

std::optional<double> container_cores() {
  std::optional<double> least;
  for (const fs::path& group : control_groups("cpu")) {
    auto words = split(value_in(group / "cpu.max"), ' ');
    if (words.size() != 2)
      words = {value_in(group / "cpu.cfs_quota_us"), value_in(group / "cpu.cfs_period_us")};
    const double cores = to_double(words[0]).value_or(0) / to_double(words[1]).value_or(1);
    if (cores > 0) least = std::min(cores, least.value_or(cores));
  }
  return least;
}

std::optional<std::string> cpu_governor() {
  const std::string governor = value_in("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor");
  return governor.empty() ? std::nullopt : std::optional(governor);
}

uint64_t cpu_clock_mhz(unsigned cpu) {
  if (const auto khz = number_in(fmt::format("/sys/devices/system/cpu/cpu{}/cpufreq/cpuinfo_max_freq", cpu)))
    return *khz / 1000;
  return static_cast<uint64_t>(
      to_double(split(value_in("/proc/cpuinfo", "cpu MHz"), ':').back()).value_or(0));
}

std::optional<double> load_average() {
  return to_double(split(value_in("/proc/loadavg"), ' ')[0]).value_or(0);
}

CoreSeconds core_seconds() {
  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  sched_getaffinity(0, sizeof allowed, &allowed);
  CoreSeconds sums;
  std::ifstream in("/proc/stat");
  for (std::string line; std::getline(in, line) && line.starts_with("cpu");) {
    const auto fields = split(line, ' ');
    const auto core = to_unsigned(fields[0].substr(3));
    if (!core || !CPU_ISSET(*core, &allowed)) continue;
    for (size_t k = 1; k < std::min<size_t>(fields.size(), 9); ++k) {
      // 4, 5 and 8: idle, waiting for a disk, and stolen.
      const double seconds = seconds_of(to_double(fields[k]).value_or(0));
      (k == 4 || k == 5 || k == 8 ? sums.not_busy : sums.busy) += seconds;
      if (k == 8) sums.stolen += seconds;
    }
    ++sums.cores;
  }
  return sums;
}

double own_cpu_seconds() {
  double seconds = 0;
  for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage used{};
    getrusage(who, &used);
    for (const timeval& time : {used.ru_utime, used.ru_stime}) {
      seconds += static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
    }
  }
  return seconds;
}

double cpu_seconds_of(int process) {
  // The process's name may hold spaces. The user and system ticks, its own and its children's, are the 12th
  // to 15th fields after it.
  const std::string line = value_in(fmt::format("/proc/{}/stat", process));
  const auto fields = split(line.substr(line.rfind(')') + 1), ' ');
  double ticks = 0;
  for (size_t k = 12; k <= 15 && k < fields.size(); ++k) ticks += to_double(fields[k]).value_or(0);
  return seconds_of(ticks);
}

double slept_seconds() {
  const auto seconds_on = [](clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  };
  // In this order, a delay between the two readings cannot pass for sleep.
  const double with_sleep = seconds_on(CLOCK_BOOTTIME);
  return with_sleep - seconds_on(CLOCK_MONOTONIC);
}

void* nvml_function(const char* name) {
  static void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  return library != nullptr ? dlsym(library, name) : nullptr;
}

void* allocate_pages(size_t bytes, size_t alignment) {
  void* memory = std::aligned_alloc(alignment, bytes);
  if (memory != nullptr) madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

void free_pages(void* memory) { std::free(memory); }

bool allow_tile_registers() {
#ifdef SYS_arch_prctl
  constexpr int request_permission = 0x1023;  // ARCH_REQ_XCOMP_PERM
  constexpr int tile_data = 18;               // XFEATURE_XTILEDATA
  return syscall(SYS_arch_prctl, request_permission, tile_data) == 0;
#else
  return false;
#endif
}

}  // namespace clsweep::machine
