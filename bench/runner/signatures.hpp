// Asks the drivers about a user's kernel before anything is measured.
#pragma once

#include "runner/tuning.hpp"

namespace clsweep {

struct SignatureSearch {
  const std::vector<DeviceInfo>& devices;
  double patience_seconds = 0;  // for one build
  bool verbose = false;
  std::vector<std::string>& problems;  // gains a sentence if a worker is lost
  ShowProgress show;

  // Gives the kernel a signature, or a failure, for each of these combinations that has none yet. Each device
  // is asked about those that the devices before it could not build. Throws Stopped.
  void find_all(UserKernel& user, const std::vector<Params>& combinations) const;
  // The same until one builds. Returns whether any has. If the compiler refused them all, that is a
  // UsageError with its first log.
  bool find_one(UserKernel& user, const std::vector<Params>& combinations) const;
};

}  // namespace clsweep
