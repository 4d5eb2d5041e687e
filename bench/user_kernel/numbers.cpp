#include "user_kernel/numbers.hpp"

#include <bit>
#include <cmath>
#include <mutex>
#include <utility>

namespace clsweep {
namespace {

// The sizes of a buffer's values, by their binary exponent.
class SizeHistogram {
 public:
  // A marker, such as 1e30 for "no path", can fill most of a buffer. Counting a run of equal sizes once holds
  // it to half of the histogram.
  void add(double size) {
    if (std::exchange(last_, size) == size) return;
    const auto bits = std::bit_cast<uint64_t>(size);
    Bin& bin = bins_[bits >> 52];
    ++bin.count;
    bin.fractions += static_cast<uint32_t>(bits >> 20);
  }

  void merge(const SizeHistogram& other) {
    for (size_t k = 0; k < bins_.size(); ++k)
      bins_[k] = {bins_[k].count + other.bins_[k].count, bins_[k].fractions + other.bins_[k].fractions};
  }

  // The mean of the sizes up to about ten times the lower quartile: of nearly all, if they scatter normally.
  [[nodiscard]] double typical() const {
    constexpr size_t bins_above_quartile = 3;
    const size_t end = std::min(bin_at(0.25) + 1 + bins_above_quartile, bins_.size());
    Number count = 0;
    Number sum = 0;
    for (size_t k = 0; k < end; ++k) {
      count += static_cast<Number>(bins_[k].count);
      sum += static_cast<Number>(bins_[k].count) * mean_in(k);
    }
    return count == 0 ? 0 : static_cast<double>(sum / count);
  }

  // A tail of tiny values leads up to the large ones without a gap. Markers and outliers stand apart.
  [[nodiscard]] double bulk() const {
    constexpr size_t widest_gap = 8;
    const auto reached = [&](double share) {
      size_t top = bin_at(0.25);
      for (size_t k = top, end = bin_at(share); k <= end && k <= top + widest_gap; ++k)
        top = bins_[k].count > 0 ? k : top;
      return mean_in(top);
    };
    return std::max(reached(0.5), std::min(reached(0.9), 1.0));
  }

 private:
  struct Bin {
    uint64_t count = 0;
    uint64_t fractions = 0;  // the sum of the first 32 bits after each size's exponent
  };

  [[nodiscard]] double mean_in(uint64_t exponent) const {
    const Bin& bin = bins_[exponent];
    return bin.count == 0 ? 0 : std::bit_cast<double>(exponent << 52 | bin.fractions / bin.count << 20);
  }

  // That of the quantile.
  [[nodiscard]] size_t bin_at(double share) const {
    uint64_t total = 0;
    for (const Bin& bin : bins_) total += bin.count;
    uint64_t below = 0;
    for (size_t k = 0; k < bins_.size(); ++k) {
      below += bins_[k].count;
      if (static_cast<double>(below) > share * static_cast<double>(total)) return k;
    }
    return 0;
  }

  std::array<Bin, 2048> bins_;
  double last_ = 0;
};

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

// NOLINTNEXTLINE(*-member-init): clearing the arrays would take as long as filling them
Doubles::Doubles(const Numbers& numbers, uint64_t first, uint64_t length) {
  const Type type = numbers.format.scalar;
  const uint64_t width = size_of(type);
  is_exact = is_float(type) || width < 8;
  if (length > 0) numbers.read(bytes.data(), first, length);
  for (uint64_t k = 3 - first % 4; numbers.format.lanes == 3 && k < length; k += 4)
    std::memset(&bytes[k * width], 0, width);
  const auto convert = [&]<class T>(T value) {
    for (uint64_t k = 0; k < length; ++k) {
      std::memcpy(&value, &bytes[k * sizeof value], sizeof value);
      values[k] = value;
    }
  };
  if (type == Type::f32) {
    convert(float{});
  } else if (type == Type::f64) {
    convert(double{});
  } else if (type == Type::i32) {
    convert(int32_t{});
  } else {
    for (uint64_t k = 0; k < length; ++k) values[k] = static_cast<double>(load_number(type, bytes, k));
  }
}

void in_stretches(uint64_t count, const std::function<void(uint64_t, uint64_t)>& visit) {
  constexpr uint64_t stretch = Doubles::longest;
  std::exception_ptr failure;
#pragma omp parallel for schedule(static) if (count > 16 * stretch)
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
    const Doubles now(values, first, length);
    const Doubles before(start != nullptr ? *start : values, first, start != nullptr ? length : 0);
    const auto is_unchanged = [&](uint64_t k) {
      if (!now.is_exact && !before.is_exact)
        return std::memcmp(&now.bytes[8 * k], &before.bytes[8 * k], 8) == 0;
      return now.values[k] == before.values[k] || (std::isnan(now.values[k]) && std::isnan(before.values[k]));
    };
    Survey part;
    SizeHistogram part_sizes;
    for (uint64_t k = 0; k < length; ++k) {
      const double size = std::abs(now.values[k]);
      if (std::isfinite(size)) part.largest = std::max(part.largest, size);
      if (start != nullptr && is_unchanged(k)) continue;
      ++part.count;
      part.zeros += size == 0 ? 1 : 0;
      part.nans += std::isnan(size) ? 1 : 0;
      part.infinities += std::isinf(size) ? 1 : 0;
      if (size > 0 && std::isfinite(size)) part_sizes.add(size);
      const double step = start != nullptr ? std::abs(now.values[k] - before.values[k]) : size;
      part.change += step < size ? step / size : 1;
    }
    const std::lock_guard lock(mutex);
    all.count += part.count;
    all.zeros += part.zeros;
    all.nans += part.nans;
    all.infinities += part.infinities;
    all.largest = std::max(all.largest, part.largest);
    all.change += part.change;
    sizes.merge(part_sizes);
  });
  all.typical = sizes.typical();
  all.bulk = sizes.bulk();
  all.change = all.count > 0 ? all.change / static_cast<double>(all.count) : 1;
  return all;
}

}  // namespace clsweep
