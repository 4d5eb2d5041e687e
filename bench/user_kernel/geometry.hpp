// The names that expressions may use, and the range and local size that follow from them.
#pragma once

#include "user_kernel/expression.hpp"
#include "user_kernel/user_kernel.hpp"

namespace clsweep {

// Whether the expression uses one of these extents, such as "local", or a side of it, such as local_x.
bool mentions(const UserKernel& user, std::string_view expression,
              std::initializer_list<std::string_view> extents);

// Whether it depends on a local size that does not follow from the macros.
bool reads_listed_local(const UserKernel& user, const std::string& expression);

// The names over a space whose first axes are these macros. Without a size there are only the macros and the
// device's limits. `locals` are the values of a further axis; without them the local size is that of
// --local's expressions, or unknown.
Terms names_over(const UserKernel& user, const std::vector<Axis>& macros, const DeviceInfo& device,
                 const Extent& size, const std::vector<Extent>& locals);

// These two throw Unsupported if a side is not a whole number of at least 1.
// What --local's expressions give for the case's macros.
Extent derived_local(const UserKernel& user, const DeviceInfo& device, const Case& spec);
// The size, or what --global gives, before any padding.
Extent range_of(const UserKernel& user, const DeviceInfo& device, const Case& spec);

// The names that have a number in this case.
Variables variables_of(const UserKernel& user, const DeviceInfo& device, const Case& spec);

// Throws Unsupported if a condition, the range or the device's limits rule out the case's local size.
void require_fitting_groups(const UserKernel& user, const DeviceInfo& device, const Case& spec);

}  // namespace clsweep
