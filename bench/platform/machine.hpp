// What the operating system says about the machine.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/extent.hpp"
#include "platform/arm_names.hpp"

namespace clsweep::machine {

// Hardware threads, by the operating system's numbers.
using Cpus = std::set<unsigned>;

// Those that this process was given, before any library could pin it.
Cpus cpus_at_start();
Cpus cpus_of_thread();
void unpin_thread();

// Whether the OpenMP library acts on OMP_PROC_BIND and OMP_PLACES.
bool openmp_can_pin();

// One for each hardware thread. None on other processors.
std::vector<ArmCore> arm_cores();

// The board's name in the device tree, where there is one.
std::string board_model();

std::string os_name();
std::filesystem::path own_executable();

// Within the container's and the process's limits.
uint64_t total_memory_bytes();
uint64_t free_memory_bytes();

// The reserve is for the driver's compiler and the checks.
inline uint64_t less_the_reserve(uint64_t free) { return free - std::min(free / 2, 128 * MiB + free / 20); }

std::optional<uint64_t> container_memory_bytes();
std::optional<double> container_cores();
std::optional<std::string> cpu_governor();
uint64_t cpu_clock_mhz(unsigned cpu);
std::optional<double> load_average();

// How the cores that this process may use have spent their time since the machine started.
struct CoreSeconds {
  double cores = 0;
  double busy = 0;      // sampled by the kernel's tick
  double not_busy = 0;  // counted exactly: idle, or taken by the hypervisor
  double stolen = 0;    // the part of that which the hypervisor took
};
CoreSeconds core_seconds();

// What this process has used, with those of its children that have ended.
double own_cpu_seconds();

// What a living process has used, with those of its children that have ended.
double cpu_seconds_of(int process);

// How long the machine has slept since it started.
double slept_seconds();

// The time now in UTC, as strftime would write it.
std::string utc_text(const char* format);

// A function of NVIDIA's management library, which is loaded at first use. Null if either is missing.
void* nvml_function(const char* name);

// In huge pages where the system gives them. Null if there is no room.
void* allocate_pages(size_t bytes, size_t alignment);
void free_pages(void* memory);

// Asks for leave to use AMX's tile registers. False where the CPU or the system has none.
bool allow_tile_registers();

}  // namespace clsweep::machine
