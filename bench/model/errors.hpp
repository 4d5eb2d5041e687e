// Every way to fail. The type decides the exit status or the status of a case.
#pragma once

#include <stdexcept>

namespace clsweep {

// The user asked for something impossible: exit status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The device cannot run this combination: the case is `skipped`.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A kernel refused its local size, and might take a smaller one.
struct GroupTooLarge : Unsupported {
  using Unsupported::Unsupported;
};

// The compiler refused a program: the case is an `error`, with the build log.
struct BuildFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The output failed its check: the case is `wrong`.
struct WrongOutput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A driver call failed: the case is an `error`, and the context is not used again.
struct DriverFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace clsweep
