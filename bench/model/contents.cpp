#include "model/contents.hpp"

namespace clsweep {
namespace {

constexpr size_t run_bytes = 4 * KiB;

const std::byte* poison_run(uint64_t offset) {
  static const std::vector<uint16_t> run(run_bytes / 2 + 1, poison_pattern);
  return std::as_bytes(std::span(run)).data() + offset % 2;
}

}  // namespace

void poison(std::span<std::byte> bytes, uint64_t offset) {
  for (size_t at = 0; at < bytes.size(); at += run_bytes) {
    std::memcpy(&bytes[at], poison_run(offset), std::min(run_bytes, bytes.size() - at));
  }
}

bool is_poison(std::span<const std::byte> bytes, uint64_t offset) {
  for (size_t at = 0; at < bytes.size(); at += run_bytes) {
    if (std::memcmp(&bytes[at], poison_run(offset), std::min(run_bytes, bytes.size() - at)) != 0)
      return false;
  }
  return true;
}

void write_initial(const Array& array, uint64_t offset, std::span<std::byte> piece) {
  if (!array.initial) return poison(piece, offset);
  const auto parts = sections(array, offset, piece);
  poison(parts.front, offset);
  if (!parts.data.empty()) {
    array.initial(parts.data.data(), parts.first_element, parts.data.size() / size_of(array.type));
  }
  poison(parts.back, parts.back_offset);
}

void write_initial_in_parallel(const Array& array, uint64_t offset, std::span<std::byte> piece) {
  constexpr size_t step = 256 * KiB;
#pragma omp parallel for schedule(static) if (piece.size() > 4 * step)
  for (size_t at = 0; at < piece.size(); at += step) {
    write_initial(array, offset + at, piece.subspan(at, std::min(step, piece.size() - at)));
  }
}

}  // namespace clsweep
