#include "measure/verify.hpp"

#include <fmt/format.h>

#include "model/contents.hpp"
#include "model/errors.hpp"

namespace clsweep {
namespace {

struct Mismatches {
  uint64_t count = 0;
  uint64_t first = UINT64_MAX;
  std::string got;
  std::string expected;

  void merge(const Mismatches& other) {
    const uint64_t total = count + other.count;
    if (other.first < first) *this = other;
    count = total;
  }
};

// Compares elements from `first` on. `scratch` holds each of the array's answers in turn.
Mismatches compare_block(const Array& array, uint64_t first, std::span<const std::byte> got,
                         std::vector<std::byte>& scratch) {
  const size_t width = size_of(array.type);
  const size_t count = got.size() / width;
  scratch.resize(got.size() * array.answers.size());
  if (array.close_answer) {
    array.close_answer(scratch.data(), first, count);
    if (std::memcmp(scratch.data(), got.data(), got.size()) == 0) return {};
  }
  for (size_t k = 0; k < array.answers.size(); ++k) {
    array.answers[k](&scratch[k * got.size()], first, count);
    if (std::memcmp(&scratch[k * got.size()], got.data(), got.size()) == 0) return {};
  }
  Mismatches found;
  for (size_t at = 0; at < got.size(); at += width) {
    bool right = false;
    for (size_t k = 0; k < array.answers.size(); ++k) {
      right |= std::memcmp(&scratch[k * got.size() + at], &got[at], width) == 0;
    }
    if (!right && found.count++ == 0) {
      found.first = first + at / width;
      found.got = element_text(array.type, got.subspan(at, width));
      found.expected = element_text(array.type, std::span(scratch).subspan(at, width));
    }
  }
  return found;
}

// The expected values are made again a cache-sized block at a time, on all cores.
Mismatches compare(const Array& array, uint64_t first, std::span<const std::byte> got) {
  const size_t step = ceil_div(4 * KiB, array.inputs_per_answer) * size_of(array.type);
  Mismatches all;
#pragma omp parallel if (got.size() > 16 * step || array.inputs_per_answer > 64 * KiB)
  {
    std::vector<std::byte> scratch;
    Mismatches mine;
#pragma omp for schedule(guided) nowait
    for (size_t at = 0; at < got.size(); at += step) {
      const auto block = got.subspan(at, std::min(step, got.size() - at));
      mine.merge(compare_block(array, first + at / size_of(array.type), block, scratch));
    }
#pragma omp critical
    all.merge(mine);
  }
  return all;
}

void check_guard(const Array& array, std::span<const std::byte> guard, uint64_t offset) {
  if (is_poison(guard, offset)) return;
  size_t at = 0;
  while (is_poison(guard.subspan(at, 1), offset + at)) ++at;
  const auto width = static_cast<int64_t>(size_of(array.type));
  const int64_t index =
      static_cast<int64_t>(offset + at) / width - static_cast<int64_t>(array.front_guard_bytes) / width;
  if (array.overrun_text) throw WrongOutput(array.overrun_text(index));
  throw WrongOutput(
      fmt::format("A write went out of bounds: the guard at {}[{}] changed, {} of its {} elements.",
                  array.name, index, index < 0 ? "before the start" : "past the end", array.length));
}

void verify_array(const Array& array, Launcher& launcher) {
  Mismatches found;
  // Kept from check to check, since fresh pages can cost more than all the rest.
  static std::vector<std::byte> whole;
  whole.clear();
  launcher.read(array, [&](uint64_t offset, std::span<const std::byte> piece) {
    const auto parts = sections(array, offset, piece);
    check_guard(array, parts.front, offset);
    if (!array.answers.empty()) found.merge(compare(array, parts.first_element, parts.data));
    if (found.count == 0) check_guard(array, parts.back, parts.back_offset);
    if (!array.judge || found.count > 0) return;
    if (piece.size() == array.total_bytes()) return array.judge(parts.data);
    whole.reserve(array.data_bytes());
    whole.insert(whole.end(), parts.data.begin(), parts.data.end());
  });
  if (found.count > 0) {
    throw WrongOutput(
        fmt::format("{} of {} elements are wrong. The first is at index {} of {}: got {}, expected {}.",
                    found.count, array.length, found.first, array.name, found.got, found.expected));
  }
  if (!whole.empty()) array.judge(whole);
}

}  // namespace

std::string element_text(Type type, std::span<const std::byte> element) {
  return number_text(type, load_number(type, element, 0)) + (is_poison(element, 0) ? " (unwritten)" : "");
}

std::vector<std::byte> read_elements(const Array& array, Launcher& launcher) {
  std::vector<std::byte> elements;
  launcher.read(array, [&](uint64_t offset, std::span<const std::byte> piece) {
    const auto data = sections(array, offset, piece).data;
    elements.insert(elements.end(), data.begin(), data.end());
  });
  return elements;
}

Findings verify_outputs(const Job& job, Launcher& launcher) {
  bool checked = false;
  for (const Array* array : job.arrays()) {
    if (!array->is_output()) continue;
    verify_array(*array, launcher);
    checked |= !array->answers.empty() || array->judge;
  }
  if (!checked) throw std::logic_error("The workload declares no output to check.");
  return job.conclude ? job.conclude() : Findings{};
}

}  // namespace clsweep
