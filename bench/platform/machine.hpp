// Everything that is asked of the operating system beyond POSIX. linux.cpp is the one implementation.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace clsweep::machine {

std::string os_name();
std::filesystem::path own_executable();

// Within the container's and the process's limits.
uint64_t total_memory_bytes();
uint64_t free_memory_bytes();

std::optional<uint64_t> container_memory_bytes();
std::optional<double> container_cores();
std::optional<std::string> cpu_governor();
uint64_t cpu_clock_mhz();
double load_average();

// How many of this process's cores other programs keep busy, watched for a moment.
double busy_cores();

void prefer_huge_pages(void* memory, size_t bytes);
void run_on_cores(const std::vector<int>& cores);

// For a child between fork and exec.
void die_with_parent();

}  // namespace clsweep::machine
