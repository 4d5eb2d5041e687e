#pragma once

#include <algorithm>
#include <cstdint>

#include "reference/simd.hpp"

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

  // Elements [x, x + count) of row y, without a division for each.
  void write_row(int32_t* out, uint64_t x, uint64_t y, uint64_t count) const {
    with_best_isa([&](auto /*isa*/) {
      const auto to_next_group = static_cast<uint32_t>(local_width * local_height - local_width);
      auto value = static_cast<uint32_t>(element(x, y));
      uint64_t run = local_width - x % local_width;
      for (uint64_t done = 0; done < count; done += run, run = local_width) {
        const uint64_t length = std::min(run, count - done);
        for (uint64_t k = 0; k < length; ++k) out[done + k] = static_cast<int32_t>(value++);
        value += to_next_group;
      }
    });
  }
};

}  // namespace clsweep::reference
