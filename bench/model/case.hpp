#pragma once

#include <string>

#include "model/device.hpp"
#include "model/extent.hpp"
#include "model/types.hpp"

namespace clsweep {

// Further axes of a case: threads, cold, a transfer mode, a user's macros.
using Params = std::map<std::string, std::string>;

// What a case tells the reader. Under a budget the earlier kinds are measured first.
enum class Priority { first_look, headline, size_curve, local_sweep };

// A case's place in the search of a user's kernel.
struct Trial {
  uint64_t number = 0;            // from 1, on its device and at its size
  bool by_chance = true;          // it was drawn at random, and so has a vote
  bool raced = false;             // it was among the best, which were measured afresh in alternation
  std::optional<double> seconds;  // what the search saw, before any race; nothing unless the case is ok
  double compile_seconds = 0;
};

// One point of a sweep.
struct Case {
  std::string name;
  std::string workload;
  Group group = Group::basic;
  Type type = Type::i32;
  Variant variant = Variant::plain;
  std::string device;
  Extent size;
  Extent local;  // empty: the driver or the tuner chooses, or there are no work-groups
  Params params;
  std::optional<Role> role;
  std::optional<std::string> twin;  // the workload that does the same without the copies
  Priority priority = Priority::first_look;
  std::optional<Extent> global;  // the range of a user's kernel, where that is not `size`
  std::optional<Trial> trial;

  // Its few samples show that it lost, but are too few to win on.
  [[nodiscard]] bool dropped_early() const { return trial && !trial->raced; }
  [[nodiscard]] bool cold() const { return params.contains("cold"); }

  // What another executor must have run to stand against this case. Threads and copies are each side's own.
  [[nodiscard]] std::string compared_workload() const { return twin.value_or(workload); }
  [[nodiscard]] Params compared_params() const;
};

// `has_work_groups` tells an empty local size that the driver fills in from one that means nothing.
std::string case_name(const Case& spec, bool has_work_groups);

// Whether `params` holds every one of `wanted`.
bool includes(const Params& params, const Params& wanted);

// "mode=pinned threads=2"
std::string params_text(const Params& params);

}  // namespace clsweep
