// The small closed sets of the result format, with the names that users type and read.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace clsweep {

enum class Variant { plain, tuned };
enum class Group { basic, memory, hierarchy, compute, transfer, user };
enum class Kind { gpu, accelerator, cpu_opencl, openmp, serial };
enum class Status { ok, skipped, wrong, error, crashed, timeout };
enum class Check { verified, sampled, consistent };
enum class Timer { event, wall };
enum class Regime { launch, cache, memory };

// What a case's figure stands for.
enum class Role {
  memory,      // the memory peak: it both reads and writes, as real programs do
  arithmetic,  // the arithmetic peak of its type
  upload,
  download,
  latency,          // of a launch that is waited for
  roofline,         // a point of the roofline, at its `intensity`
  divergence,       // one side of the cost of divergence, by its `branch`
  matrix_units,     // the peak of the matrix units in its type
  packed_dot,       // the peak of packed 8-bit dot products
  load_latency,     // the time of a dependent load, at its size
  cache_bandwidth,  // the rate at which an array of its size can be read again and again
  both_ways,        // copies up and down at once
};

constexpr auto names(Variant /*tag*/) { return std::array{"plain", "tuned"}; }
constexpr auto names(Group /*tag*/) {
  return std::array{"basic", "memory", "hierarchy", "compute", "transfer", "user"};
}
constexpr auto names(Kind /*tag*/) {
  return std::array{"gpu", "accelerator", "cpu-opencl", "openmp", "serial"};
}
constexpr auto names(Status /*tag*/) {
  return std::array{"ok", "skipped", "wrong", "error", "crashed", "timeout"};
}
constexpr auto names(Check /*tag*/) { return std::array{"verified", "sampled", "consistent"}; }
constexpr auto names(Timer /*tag*/) { return std::array{"event", "wall"}; }
constexpr auto names(Regime /*tag*/) { return std::array{"launch", "cache", "memory"}; }
constexpr auto names(Role /*tag*/) {
  return std::array{"memory",     "arithmetic",   "upload",          "download",
                    "latency",    "roofline",     "divergence",      "matrix_units",
                    "packed_dot", "load_latency", "cache_bandwidth", "both_ways"};
}

template <class E>
concept Named = requires(E value) {
  names(value);
};

template <Named E>
constexpr std::string_view name_of(E value) {
  return names(value)[static_cast<size_t>(value)];
}

template <Named E>
constexpr std::optional<E> from_name(std::string_view name) {
  const auto all = names(E{});
  const auto found = std::find(all.begin(), all.end(), name);
  if (found == all.end()) return std::nullopt;
  return static_cast<E>(found - all.begin());
}

template <class Range, class Value>
bool contains(const Range& range, const Value& value) {
  return std::find(range.begin(), range.end(), value) != range.end();
}

}  // namespace clsweep
