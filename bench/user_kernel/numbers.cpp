#include "user_kernel/numbers.hpp"

#include <bit>
#include <cmath>
#include <mutex>

namespace clsweep {
namespace {

// The sizes of a buffer's values, by their binary exponent.
class SizeHistogram {
 public:
  // A marker, such as 1e30 for "no path", can fill most of a buffer. Counting a run of equal sizes once holds
  // it to half of the histogram.
  void add(double size) {
    if (std::exchange(last_, size) == size) return;
    Bin& bin = bins_[std::bit_cast<uint64_t>(size) >> 52];
    ++bin.count;
    bin.sum += size;
  }

  void merge(const SizeHistogram& other) {
    for (size_t k = 0; k < bins_.size(); ++k)
      bins_[k] = {bins_[k].count + other.bins_[k].count, bins_[k].sum + other.bins_[k].sum};
  }

  // The mean of the sizes up to about ten times the lower quartile: of nearly all, if they scatter normally.
  [[nodiscard]] double typical() const {
    constexpr size_t bins_above_quartile = 3;
    uint64_t total = 0;
    for (const Bin& bin : bins_) total += bin.count;
    Bin kept;
    size_t end = bins_.size();
    for (size_t k = 0; k < end; ++k) {
      kept = {kept.count + bins_[k].count, kept.sum + bins_[k].sum};
      if (4 * kept.count > total) end = std::min(end, k + 1 + bins_above_quartile);
    }
    return total == 0 ? 0 : static_cast<double>(kept.sum / static_cast<Number>(kept.count));
  }

 private:
  struct Bin {
    uint64_t count = 0;
    Number sum = 0;
  };
  std::vector<Bin> bins_ = std::vector<Bin>(2048);
  double last_ = 0;
};

void note_size(double size, uint64_t count, Survey& found) {
  if (size > found.largest) found.largest_count = 0;
  if (size >= found.largest) found.largest_count += count;
  found.largest = std::max(found.largest, size);
}

}  // namespace

Numbers Numbers::in_memory(const VectorType& format, std::span<const std::byte> bytes) {
  const uint64_t width = size_of(format.scalar);
  return {format, bytes.size() / width, [=](void* out, uint64_t first, uint64_t count) {
            std::memcpy(out, &bytes[first * width], count * width);
          }};
}

std::vector<Number> Numbers::load(uint64_t first, uint64_t length) const {
  std::vector<std::byte> bytes(length * size_of(format.scalar));
  read(bytes.data(), first, length);
  std::vector<Number> values(length);
  load_numbers(format.scalar, bytes, values);
  for (uint64_t k = 3 - first % 4; format.lanes == 3 && k < length; k += 4) values[k] = 0;
  return values;
}

void in_stretches(uint64_t count, const std::function<void(uint64_t, uint64_t)>& visit) {
  constexpr uint64_t stretch = 16 * KiB;
  std::exception_ptr failure;
#pragma omp parallel for schedule(static) if (count > 8 * stretch)
  for (uint64_t first = 0; first < count; first += stretch) {
    try {
      visit(first, std::min(stretch, count - first));
    } catch (...) {
#pragma omp critical
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

Survey survey(const Numbers& values, const Numbers* start) {
  Survey all;
  SizeHistogram sizes;
  std::mutex mutex;
  in_stretches(values.count, [&](uint64_t first, uint64_t length) {
    const std::vector<Number> now = values.load(first, length);
    const std::vector<Number> before = start != nullptr ? start->load(first, length) : std::vector<Number>{};
    Survey part;
    SizeHistogram part_sizes;
    for (uint64_t k = 0; k < length; ++k) {
      const double size = std::abs(static_cast<double>(now[k]));
      if (std::isfinite(size)) note_size(size, 1, part);
      if (start != nullptr && (now[k] == before[k] || (std::isnan(size) && std::isnan(before[k])))) continue;
      ++part.count;
      part.zeros += size == 0 ? 1 : 0;
      part.nans += std::isnan(size) ? 1 : 0;
      part.infinities += std::isinf(size) ? 1 : 0;
      if (size > 0 && std::isfinite(size)) part_sizes.add(size);
    }
    const std::lock_guard lock(mutex);
    all.count += part.count;
    all.zeros += part.zeros;
    all.nans += part.nans;
    all.infinities += part.infinities;
    note_size(part.largest, part.largest_count, all);
    sizes.merge(part_sizes);
  });
  all.typical = sizes.typical();
  return all;
}

}  // namespace clsweep
