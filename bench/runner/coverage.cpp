#include "runner/coverage.hpp"

namespace clsweep {
namespace {

Coverage in_full(const Workload& workload) {
  Coverage coverage{.workload = &workload, .types = {workload.types.front()}};
  const bool has_curve =
      workload.dimensions == 1 && workload.accesses > 0 && workload.group != Group::compute;
  if (has_curve) coverage.curve_step = workload.name.starts_with("multiply") ? 4 : 16;
  coverage.local_sweep = workload.group == Group::basic || workload.group == Group::user;
  if (workload.name == "fma") coverage.types = workload.types;
  if (workload.name == "roofline") coverage.plain = false;
  coverage.tuned_types = coverage.types;
  if (workload.name == "multiply") coverage.tuned_types.push_back(Type::f32);
  return coverage;
}

// The peaks that open the summary, and the transfers that the offloading advice needs.
std::vector<Coverage> peaks(const Workloads& workloads) {
  std::vector<Coverage> list;
  for (const char* name : {"triad", "fma"}) {
    list.push_back(in_full(find_workload(workloads, name)));
    list.back().plain = false;
  }
  for (const auto& [name, mode] : {std::pair{"upload", "pinned"},
                                   {"download", "pinned"},
                                   {"latency", "round-trip"},
                                   {"multiply_end_to_end", "pinned"}}) {
    list.push_back(in_full(find_workload(workloads, name)));
    list.back().params = {{"mode", mode}};
    if (list.back().curve_step != 4) list.back().curve_step = 0;
  }
  return list;
}

}  // namespace

std::vector<Coverage> coverage_of(const Selection& selection, const Workloads& workloads) {
  std::vector<Coverage> list;
  for (const std::string& name : selection.workloads) list.push_back(in_full(find_workload(workloads, name)));
  if (selection.quick) {
    if (list.empty()) list.push_back(in_full(find_workload(workloads, "multiply")));
    for (Coverage& coverage : list) {
      coverage.types.resize(1);
      coverage.tuned_types.resize(1);
    }
  }
  if (!list.empty()) return list;

  for (const char* name : {"multiply", "index", "fill", "group_index"}) {
    list.push_back(in_full(find_workload(workloads, name)));
    if (list.size() > 1) list.back().curve_step = 0;
  }
  if (selection.sizes.empty() && !selection.local) {
    for (const Coverage& peak : peaks(workloads)) list.push_back(peak);
  }
  return list;
}

std::vector<Extent> sparse_local_sizes(const Workload& workload, const DeviceInfo& device, bool quick) {
  std::vector<Extent> shapes;
  if (workload.group == Group::user) {
    shapes = all_local_sizes(device, workload.dimensions);
    const Extent counts = workload.dimensions == 2 ? Extent{1, 16, 64, 256, 1024} : Extent{64, 256};
    if (workload.dimensions > 1) {
      std::erase_if(shapes, [&](const Extent& shape) { return !contains(counts, count_of(shape)); });
    }
  } else if (workload.dimensions == 2) {
    shapes = {{4, 4}, {16, 4}, {4, 16}, {16, 16}, {32, 8}, {256, 1}, {32, 32}};
    if (quick) shapes = {{4, 4}, {16, 16}};
  } else {
    shapes = {{1}, {32}, {64}, {128}, {256}, {512}, {1024}};
    if (quick) shapes = {{32}, {256}, {1024}};
    // Groups of one are by far the slowest to measure, and one workload is enough to show them.
    if (workload.name != "multiply") std::erase(shapes, Extent{1});
  }
  std::erase_if(shapes, [&](const Extent& shape) { return !device.admits(shape); });
  return shapes;
}

std::vector<Extent> all_local_sizes(const DeviceInfo& device, size_t dimensions) {
  const uint64_t most = device.is_host() ? 1024 : std::min(device.max_work_group_size, 64 * KiB);
  std::vector<Extent> shapes = {{}};
  for (size_t d = 0; d < dimensions; ++d) {
    std::vector<Extent> longer;
    for (Extent shape : shapes) {
      for (shape.push_back(1); count_of(shape) <= most && device.admits(shape); shape.back() *= 2) {
        longer.push_back(shape);
      }
    }
    shapes = std::move(longer);
  }
  return shapes;
}

}  // namespace clsweep
