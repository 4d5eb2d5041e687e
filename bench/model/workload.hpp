#pragma once

#include <functional>

#include "model/case.hpp"
#include "model/job.hpp"

namespace clsweep {

// One way to write a workload's kernel or host loop. The default is the plain form.
struct Form {
  bool tuned = false;
  uint64_t width = 1;       // elements in a vector
  uint64_t items = 1;       // vectors for each work-item; for fma, independent chains
  bool contiguous = false;  // a work-item's vectors lie side by side, not a work-group apart
  bool streaming = false;   // stores bypass the cache
  bool balanced = false;    // OpenMP threads take short stretches in turn, so that none waits for a slow one
  Extent local;

  [[nodiscard]] std::string name() const;
};

// Everything that a workload needs to describe a job.
struct Request {
  const Case& spec;
  const DeviceInfo& device;
  Form form;
  uint64_t seed = 1;
  uint64_t steps = 0;  // for workloads that declare steps
  Extent offset;       // a global offset: the range is the last part of spec.size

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
};

struct Workload {
  std::string name;
  Group group = Group::memory;
  std::string summary;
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

  std::vector<Axis> axes;

  // The size to measure at when the user names none. Without it: arrays that only memory can hold.
  std::function<uint64_t(const DeviceInfo&, Type, const Params&)> default_size;

  // Whether the combination means anything. Without it: always.
  std::function<bool(const DeviceInfo&, const Params&)> offered;

  // For a kernel whose macros choose its type.
  std::function<Type(const Params&)> type_for;

  // The one local size that the kernel accepts; empty if it takes any.
  std::function<Extent(const Params&)> required_local;

  // The tuner's candidates besides the plain form. Without it the workload is plain only.
  std::function<std::vector<Form>(const DeviceInfo&, Type)> forms;

  std::function<Job(const Workload&, const Request&)> job;

  [[nodiscard]] std::vector<Variant> variants() const;
  [[nodiscard]] bool has_work_groups(const DeviceInfo& device) const;
  [[nodiscard]] bool needs_shape(const DeviceInfo& device) const;
};

using Workloads = std::vector<Workload>;

// Throws a UsageError that lists the choices.
const Workload& find_workload(const Workloads& workloads, std::string_view name);

// Elements per array such that `arrays` of them are far larger than the device's caches, if they fit.
uint64_t memory_sized(const DeviceInfo& device, Type type, uint64_t arrays);

// A work-group of about 256 that the device admits.
Extent default_shape(const DeviceInfo& device, size_t dimensions);

}  // namespace clsweep
