#pragma once

#include <functional>

#include "model/case.hpp"
#include "model/form.hpp"
#include "model/job.hpp"
#include "model/sampling.hpp"

namespace clsweep {

// Everything that a workload needs to describe a job.
struct Request {
  const Case& spec;
  const DeviceInfo& device;
  Form form;
  uint64_t seed = 1;
  Extent offset;  // a global offset: the range is the last part of spec.size
  double timeout_seconds = Sampling{}.timeout_seconds;
  bool strenuous = false;  // for a soak: inputs that draw the most power, where the usual ones do not

  [[nodiscard]] uint64_t count() const { return count_of(spec.size); }
  [[nodiscard]] uint64_t threads() const;
};

// What the local size means to a workload.
enum class Groups {
  any,        // the answer is the same whatever it is
  on_device,  // the answer depends on it, so an OpenCL device needs it spelled out
  always,     // and so do the hosts
  none,       // there is no range to split
};

struct Axis {
  std::string name;
  std::vector<std::string> values;
  bool same_arrays = false;  // its values are ways to work on the same arrays, to be sampled side by side
};

// Elements in each array, on one device, when the user names no size.
struct SizeRange {
  uint64_t least = 0;  // the figure means what it should from here on
  uint64_t peak = 0;   // where the device shows its best
  uint64_t most = 0;   // what it can hold, or do in time
};

// What is measured of a workload along the axes that the user leaves out.
struct Coverage {
  uint64_t rank = 0;         // its place in the default run, lowest first; 0: it runs only when named
  bool lead = false;         // it alone is in --quick, and a budget goes to it first
  bool dense_curve = false;  // its sizes rise in steps of 4, not 16, and do so in the default run too
  bool tuned_only = false;
  std::vector<Type> types;        // none: the workload's first
  std::vector<Type> tuned_types;  // none: the same
  std::vector<Type> named_types;  // further ones, for a run that names the workload
  Params params;                  // axes that the default run holds at one value
};

struct Workload {
  std::string name;
  Group group = Group::memory;
  std::string summary;

  // What its figures stand for: in all cases, or in those that have `role_params`.
  std::optional<Role> role;
  Params role_params;

  // For a workload that counts its copies: the one that does the same work without them.
  std::optional<std::string> twin;

  // What a reader of its figures must know. Every measured case carries it as a note.
  std::string caveat;

  Coverage coverage;
  std::vector<Type> types = {Type::f32, Type::f64, Type::i32};  // the first is the default
  size_t dimensions = 1;
  Groups groups = Groups::any;

  // Per element: array reads and writes, and arithmetic (nothing where it depends on the case).
  uint64_t accesses = 0;
  std::optional<uint64_t> ops = 0;

  // The file under kernels/ and the plain kernel in it, where they are not `name`.
  std::string kernel_file;
  std::string kernel_name;

  // How often a launch repeats its arithmetic. Slow devices get a fraction.
  uint64_t steps = 0;

  // The steps are cut to keep a launch below this. Without it: 0.03 s on a CPU, else 0.06 s.
  std::optional<double> longest_launch_seconds;

  std::vector<Axis> axes;

  // Without it: arrays that only memory can hold.
  std::function<SizeRange(const DeviceInfo&, Type, const Params&)> sizes;

  // For a workload that is all about size: the sizes that a run which names it measures, in place of its own
  // and the common size. Devices share those that they have in common.
  std::function<std::vector<uint64_t>(const DeviceInfo&, Type, Variant)> curve;

  // Whether the combination means anything. Without it: always.
  std::function<bool(const DeviceInfo&, const Params&)> offered;

  // What a size in bytes is divided by, where that is not the case's type.
  std::function<VectorType(const Params&)> element_for;
  // The forms that the search tries besides the plain form. Without it the workload is plain only.
  std::function<std::vector<Form>(const DeviceInfo&, Type)> forms;
  bool has_plain_form = true;

  std::function<Job(const Workload&, const Request&)> job;

  [[nodiscard]] std::vector<Variant> variants() const;
  [[nodiscard]] bool runs_on(const DeviceInfo& device, const Params& params) const;
  [[nodiscard]] SizeRange sizes_on(const DeviceInfo& device, Type type, const Params& params) const;
  [[nodiscard]] bool has_work_groups(const DeviceInfo& device) const;
  [[nodiscard]] bool needs_shape(const DeviceInfo& device) const;
};

using Workloads = std::vector<Workload>;

// Throws a UsageError that lists the choices.
const Workload& find_workload(const Workloads& workloads, std::string_view name);

// A GPU's speed grows with its compute units, and a launch must be long to show it: arrays of this size are.
uint64_t bytes_to_fill(const DeviceInfo& gpu);

// Elements per array such that `arrays` of them are far larger than the device's caches, if they fit.
SizeRange memory_sizes(const DeviceInfo& device, Type type, uint64_t arrays);

// For arithmetic that fills the device at `peak` elements, in a launch of some milliseconds.
SizeRange arithmetic_sizes(uint64_t peak);

// A work-group of about 256 that the device admits.
Extent default_shape(const DeviceInfo& device, size_t dimensions);

}  // namespace clsweep
