// What a launch of a user's kernel has left in a buffer, as the cells that `show` prints.
#pragma once

#include "user_kernel/user_kernel.hpp"

namespace clsweep {

struct Written {
  // An element each, with spaces between: "1.5", or "(1,2,3)" for a vector, a pixel or a struct. A dot stands
  // for what is known to have been left alone.
  std::string cells;
  uint64_t unchanged = 0;  // elements
};

// Whether it is given seeded random contents that can matter to what is shown.
bool starts_random(const UserKernel& user, const Parameter& parameter, const Array& array);

// Poisons the buffer if the kernel never reads it, so that whatever it writes there can be told.
void poison_if_only_written(const UserKernel& user, const Parameter& parameter, Array& array);

// The scalars of one element, without padding.
uint64_t values_per_element(const Parameter& parameter, const Array& array);
uint64_t element_count(const Parameter& parameter, const Array& array);

std::vector<std::byte> contents_before(const Array& array);

Written written_to(const UserKernel& user, const Parameter& parameter, const Array& array,
                   std::span<const std::byte> contents);

}  // namespace clsweep
