#pragma once

#include <map>
#include <string>

#include "model/extent.hpp"

namespace clsweep {

// One way to write a workload's kernel or host loop. The default is the plain form.
struct Form {
  bool tuned = false;

  // A kernel gets these as macros; kernels/prelude.cl describes those that most use. A host loop knows
  // STREAMING, ITEMS, and DYNAMIC: threads take short stretches in turn, so that none waits for a slow one.
  std::map<std::string, uint64_t> values;

  Extent local;

  // How often a launch repeats its arithmetic, for workloads that declare steps. 0: not chosen yet.
  uint64_t steps = 0;

  // Where it has one, its name: an instruction, say.
  std::string label;

  [[nodiscard]] bool has(const std::string& name) const { return values.contains(name); }
  [[nodiscard]] uint64_t count(const std::string& name) const { return has(name) ? values.at(name) : 1; }

  // "tuned, width 16, streaming stores"
  [[nodiscard]] std::string name() const;
};

}  // namespace clsweep
