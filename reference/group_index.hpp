#pragma once

#include <algorithm>
#include <cstdint>

#include "reference/loops.hpp"

namespace clsweep::reference {

// A 2D range cut into work-groups. A partial group at the edge counts as a whole one.
struct GroupIndex {
  uint64_t width;
  uint64_t local_width;
  uint64_t local_height;

  // x and y count from the start of the range, as group ids do.
  [[nodiscard]] int32_t element(uint64_t x, uint64_t y) const {
    const uint64_t groups_across = (width + local_width - 1) / local_width;
    const uint64_t group = y / local_height * groups_across + x / local_width;
    const uint64_t item = y % local_height * local_width + x % local_width;
    return static_cast<int32_t>(group * local_width * local_height + item);
  }

  // Elements [x, x + count) of row y, without a division for each. Whole groups further on, a row repeats
  // with a constant added, and that vectorises.
  void write_row(int32_t* out, uint64_t x, uint64_t y, uint64_t count) const {
    const uint64_t period = std::min(count, (256 + local_width - 1) / local_width * local_width);
    auto value = static_cast<uint32_t>(element(x, y));
    for (uint64_t k = 0, column = x % local_width; k < period; ++k) {
      out[k] = static_cast<int32_t>(value++);
      if (++column < local_width) continue;
      column = 0;
      value += static_cast<uint32_t>(local_width * local_height - local_width);
    }
    for (uint64_t done = period; done < count; done += period) {
      const auto added = static_cast<uint32_t>(done * local_height);
      generate(out + done, 0, std::min(period, count - done),
               [=](uint64_t k) { return static_cast<int32_t>(static_cast<uint32_t>(out[k]) + added); });
    }
  }
};

}  // namespace clsweep::reference
