// All arguments of a user's kernel together: the names that options give them, and the checks of its outputs.
#pragma once

#include "user_kernel/binding.hpp"
#include "user_kernel/judging.hpp"

namespace clsweep {

constexpr std::string_view nothing_changed = "The launch changed no buffer, so nothing shows that it ran.";

// Whether --ignore names it.
bool is_ignored(const UserKernel& user, const Parameter& parameter);

// Throws a UsageError if an option names what the kernel lacks, or no output is left to check.
void require_known_names(const UserKernel& user, const Signature& signature);

// That of the first output that is checked.
Type type_of(const UserKernel& user, const Signature& signature);

// Whether an argument cannot be given without knowing the local size.
bool needs_local_size(const UserKernel& user, const Signature& signature);

// Gives the job its arguments, each output with its judge, and its conclusion.
void add_arguments(const Binder& binder, Job& job);

}  // namespace clsweep
