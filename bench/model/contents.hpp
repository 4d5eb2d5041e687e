// What an array holds before a checked launch.
#pragma once

#include <span>

#include "model/job.hpp"

namespace clsweep {

// Both bytes of this, repeated, are a NaN in f16, f32 and f64, and an unlikely integer.
constexpr uint16_t poison_pattern = 0xFFFA;

// `offset` is where `bytes` lies in its array: it keeps the pattern in step.
void poison(std::span<std::byte> bytes, uint64_t offset);
bool is_poison(std::span<const std::byte> bytes, uint64_t offset);

// Writes the piece of the array (guards included) that starts at byte `offset`, a multiple of 8.
void write_initial(const Array& array, uint64_t offset, std::span<std::byte> piece);

// The same on all cores.
void write_initial_in_parallel(const Array& array, uint64_t offset, std::span<std::byte> piece);

// A piece of an array, cut at the guards.
template <class Byte>
struct Sections {
  std::span<Byte> front;
  std::span<Byte> data;
  std::span<Byte> back;
  uint64_t first_element = 0;
  uint64_t back_offset = 0;
};

template <class Byte>
Sections<Byte> sections(const Array& array, uint64_t offset, std::span<Byte> piece) {
  const auto cut = [&](uint64_t at) {
    return static_cast<size_t>(std::clamp<uint64_t>(at, offset, offset + piece.size()) - offset);
  };
  const size_t begin = cut(array.front_guard_bytes);
  const size_t end = cut(array.front_guard_bytes + array.data_bytes());
  const uint64_t skipped = std::max(offset, array.front_guard_bytes) - array.front_guard_bytes;
  return {piece.first(begin), piece.subspan(begin, end - begin), piece.subspan(end),
          skipped / size_of(array.type), offset + end};
}

}  // namespace clsweep
