#include "platform/machine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "model/extent.hpp"
#include "model/text.hpp"
#include "platform/windows/native.hpp"

namespace clsweep::machine {
namespace {

MEMORYSTATUSEX memory_status() {
  MEMORYSTATUSEX status{.dwLength = sizeof status};
  GlobalMemoryStatusEx(&status);
  return status;
}

// Older drivers keep it in a folder of their own.
HMODULE nvml_library() {
  HMODULE library = LoadLibraryExW(L"nvml.dll", nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  const char* programs = std::getenv("ProgramW6432");
  if (library != nullptr || programs == nullptr) return library;
  return LoadLibraryW(wide_text(fmt::format(R"({}\NVIDIA Corporation\NVSMI\nvml.dll)", programs)).c_str());
}

}  // namespace

// Numbered as hwloc does. A process starts within one group of at most 64.
Cpus cpus_of_thread() {
  GROUP_AFFINITY affinity{};
  GetThreadGroupAffinity(GetCurrentThread(), &affinity);
  Cpus cpus;
  for (unsigned cpu = 0; cpu < MAXIMUM_PROC_PER_GROUP; ++cpu) {
    if ((affinity.Mask >> cpu & 1) != 0) cpus.insert(affinity.Group * MAXIMUM_PROC_PER_GROUP + cpu);
  }
  return cpus;
}

// GCC's OpenMP library pins nothing on Windows.
bool openmp_can_pin() { return false; }

// The first call comes before any pinning, which needs the answer.
Cpus cpus_at_start() {
  static const Cpus cpus = cpus_of_thread();
  return cpus;
}

// A new thread gets its process's cores, not those of the thread that starts it.
void unpin_thread() {}

std::vector<ArmCore> arm_cores() { return {}; }
std::string board_model() { return ""; }

std::string os_name() {
  uv_utsname_t system{};
  uv_os_uname(&system);
  const auto wine_version = function_in<const char*()>(GetModuleHandleW(L"ntdll.dll"), "wine_get_version");
  return printable(fmt::format("{} ({}, {}){}", trim(system.version), system.release, system.machine,
                               wine_version != nullptr ? fmt::format(" under Wine {}", wine_version()) : ""));
}

std::filesystem::path own_executable() {
  std::wstring path(UNICODE_STRING_MAX_CHARS, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), UNICODE_STRING_MAX_CHARS));
  return path;
}

uint64_t total_memory_bytes() { return memory_status().ullTotalPhys; }

uint64_t free_memory_bytes() {
  const MEMORYSTATUSEX status = memory_status();
  // Windows promises no more than its memory and its page file can hold.
  return less_the_reserve(std::min(status.ullAvailPhys, status.ullAvailPageFile));
}

std::optional<uint64_t> container_memory_bytes() { return std::nullopt; }
std::optional<double> container_cores() { return std::nullopt; }
std::optional<std::string> cpu_governor() { return std::nullopt; }
std::optional<double> load_average() { return std::nullopt; }

uint64_t cpu_clock_mhz(unsigned cpu) {
  DWORD mhz = 0;
  DWORD bytes = sizeof mhz;
  const std::string key = fmt::format(R"(HARDWARE\DESCRIPTION\System\CentralProcessor\{})", cpu);
  RegGetValueA(HKEY_LOCAL_MACHINE, key.c_str(), "~MHz", RRF_RT_REG_DWORD, nullptr, &mhz, &bytes);
  return mhz;
}

double slept_seconds() {
  // In this order, a delay between the two readings cannot pass for sleep.
  const double with_sleep = 1e-3 * static_cast<double>(GetTickCount64());
  ULONGLONG awake_ticks = 0;
  QueryUnbiasedInterruptTime(&awake_ticks);
  return with_sleep - 1e-7 * static_cast<double>(awake_ticks);
}

void* nvml_function(const char* name) {
  static auto* const library = nvml_library();
  return function_in<void>(library, name);
}

// Large pages need a special right, so these are small, and start on a multiple of 64 KiB.
void* allocate_pages(size_t bytes, size_t /*alignment*/) {
  return VirtualAlloc(nullptr, std::max<size_t>(bytes, 1), MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void free_pages(void* memory) { VirtualFree(memory, 0, MEM_RELEASE); }

// Windows gives a thread the registers at their first use.
bool allow_tile_registers() {
  constexpr int tile_data = 18;  // XSTATE_AMX_TILE_DATA
  return (GetEnabledXStateFeatures() >> tile_data & 1) != 0;
}

}  // namespace clsweep::machine
