// Whether a range suits a user's kernel, and which one its files imply.
#pragma once

#include "model/sizes.hpp"
#include "user_kernel/user_kernel.hpp"

namespace clsweep {

// Why the kernel cannot be timed over this range, with the fix; nothing if it can.
std::optional<std::string> range_misfit(const UserKernel& user, const Signature& signature,
                                        const Extent& size);

// The one local size that the kernel accepts, in the range's dimensions; empty if it takes any.
Extent required_local(const UserKernel& user, const Signature& signature);

// Throws a UsageError if the range suits the kernel with none of its macros' values.
void require_suitable_range(const UserKernel& user, const Extent& size);

// A wrong guess would give wrong rates, so this throws a UsageError unless the size is evident.
Extent evident_size(const UserKernel& user);

// The elements of the arrays that --length leaves alone. First come those that no file sizes, and outputs.
std::vector<VectorType> range_elements(const UserKernel& user, const Signature& signature);

// A size in bytes counts the first of those.
Extent elements_in(const Size& size, const UserKernel& user, const Signature& signature);

}  // namespace clsweep
