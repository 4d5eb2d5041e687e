// What the operating system says about the machine. linux.cpp is the one implementation.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "platform/arm_names.hpp"

namespace clsweep::machine {

// Hardware threads, by the operating system's numbers.
using Cpus = std::set<unsigned>;

// Those that this process was given, before any library could pin it.
Cpus cpus_at_start();
Cpus cpus_of_thread();
void unpin_thread();

// One for each hardware thread. None on other processors.
std::vector<ArmCore> arm_cores();

// The board's name in the device tree, where there is one.
std::string board_model();

std::string os_name();
std::filesystem::path own_executable();

// Within the container's and the process's limits.
uint64_t total_memory_bytes();
uint64_t free_memory_bytes();

std::optional<uint64_t> container_memory_bytes();
std::optional<double> container_cores();
std::optional<std::string> cpu_governor();
uint64_t cpu_clock_mhz(unsigned cpu);
double load_average();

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

// A function of a shared library, which is loaded at first use. Null if either is missing.
void* library_function(const char* library, const char* name);

void prefer_huge_pages(void* memory, size_t bytes);

// Asks for leave to use AMX's tile registers. False where the CPU or the system has none.
bool allow_tile_registers();

void die_with_parent();

}  // namespace clsweep::machine
