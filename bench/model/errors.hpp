// Every way to fail.
#pragma once

#include <stdexcept>
#include <string>

#include "model/vocabulary.hpp"

namespace clsweep {

// The user asked for something impossible: exit status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Why a case is not ok: the code beside the sentence.
enum class Cause {
  unsupported,      // the device cannot run this combination
  too_large,        // for the memory of the device or the host
  group_too_large,  // the kernel refused its local size, and might take a smaller one
  not_built,        // in a search that samples its space, where some combinations are bound to fail
  given_up,
  budget,
  interrupted,
  wrong_output,
  disagreement,   // with the other cases of a user's kernel
  out_of_bounds,  // as Oclgrind found
  build_failed,
  driver_failed,  // the context is not used again
  host_failed,
  crashed,
  timeout,
};
constexpr auto names(Cause /*tag*/) {
  return std::array{"unsupported",  "too_large",     "group_too_large", "not_built",    "given_up",
                    "budget",       "interrupted",   "wrong_output",    "disagreement", "out_of_bounds",
                    "build_failed", "driver_failed", "host_failed",     "crashed",      "timeout"};
}

constexpr Status status_of(Cause cause) {
  if (cause <= Cause::interrupted) return Status::skipped;
  if (cause <= Cause::out_of_bounds) return Status::wrong;
  if (cause <= Cause::host_failed) return Status::error;
  return cause == Cause::crashed ? Status::crashed : Status::timeout;
}

// Whether a DriverFailure has one of OpenCL's codes for memory that cannot be had, or for a device that
// another program has to itself.
inline bool names_a_shortage(const std::string& reason) {
  return std::ranges::any_of(std::array{"CL_MEM_OBJECT_ALLOCATION_FAILURE", "CL_INVALID_BUFFER_SIZE",
                                        "CL_OUT_OF_HOST_MEMORY", "CL_DEVICE_NOT_AVAILABLE"},
                             [&](const char* code) { return reason.find(code) != std::string::npos; });
}

// Ends one case.
struct CaseFailure : std::runtime_error {
  CaseFailure(Cause code, const std::string& sentence) : std::runtime_error(sentence), cause(code) {}
  Cause cause;
};

template <Cause Code>
struct FailureOf : CaseFailure {
  explicit FailureOf(const std::string& sentence) : CaseFailure(Code, sentence) {}
};

using Unsupported = FailureOf<Cause::unsupported>;
using TooLarge = FailureOf<Cause::too_large>;
using GroupTooLarge = FailureOf<Cause::group_too_large>;
using WrongOutput = FailureOf<Cause::wrong_output>;
using BuildFailure = FailureOf<Cause::build_failed>;
using DriverFailure = FailureOf<Cause::driver_failed>;

}  // namespace clsweep
