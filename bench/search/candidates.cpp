#include "search/candidates.hpp"

namespace clsweep {
namespace {

// A CPU's driver compiles again for each local size, and the choice matters little there.
std::vector<Extent> local_sizes(const Workload& workload, const DeviceInfo& device, const Form& form) {
  if (device.is_host()) return {{}};
  std::vector<Extent> locals = {{256}, {128}, {512}, {1024}, {64}};
  if (device.is_cpu()) locals = {{form.tuned ? 256U : 1024U}};
  if (!device.is_cpu() && workload.steps > 0) locals = {{512}, {128}};
  if (!form.local.empty()) locals = {form.local};
  std::erase_if(locals, [&](const Extent& local) { return !device.admits(local); });
  if (locals.empty()) locals = {default_shape(device, 1)};
  for (Extent& local : locals) {
    if (form.local.empty()) local = reshaped(local, workload.dimensions);
  }
  return locals;
}

bool plain_form_competes(const Workload& workload, const DeviceInfo& device, Type type) {
  // One chain at a time is far too slow for a CPU to be worth compiling.
  if (!workload.has_plain_form || (workload.steps > 0 && device.is_cpu())) return false;
  // So is a form whose curve stops early.
  const auto sizes = [&](Variant variant) { return workload.curve(device, type, variant); };
  return !workload.curve || sizes(Variant::plain).size() >= sizes(Variant::tuned).size();
}

}  // namespace

std::vector<Params> combinations(const std::vector<Axis>& axes) {
  std::vector<Params> all = {{}};
  for (const Axis& axis : axes) {
    std::vector<Params> extended;
    for (const Params& params : all) {
      for (const std::string& value : axis.values) {
        extended.push_back(params);
        if (!value.empty()) extended.back()[axis.name] = value;
      }
    }
    all = std::move(extended);
  }
  return all;
}

std::vector<Extent> sparse_local_sizes(const Workload& workload, const DeviceInfo& device, bool quick) {
  std::vector<Extent> shapes;
  if (workload.dimensions == 2) {
    shapes = {{4, 4}, {16, 4}, {4, 16}, {16, 16}, {32, 8}, {256, 1}, {32, 32}};
    if (quick) shapes = {{4, 4}, {16, 16}};
  } else {
    shapes = {{1}, {32}, {64}, {128}, {256}, {512}, {1024}};
    if (quick) shapes = {{32}, {256}, {1024}};
    // Groups of one are by far the slowest to measure, and one workload is enough to show them.
    if (!workload.coverage.lead) std::erase(shapes, Extent{1});
  }
  std::erase_if(shapes, [&](const Extent& shape) { return !device.admits(shape); });
  return shapes;
}

std::vector<Extent> usual_local_sizes(const DeviceInfo& device, size_t dimensions) {
  std::vector<Extent> shapes = all_local_sizes(device, dimensions);
  const Extent counts = dimensions == 2 ? Extent{1, 16, 64, 256, 1024} : Extent{64, 256};
  if (dimensions > 1)
    std::erase_if(shapes, [&](const Extent& shape) { return !contains(counts, count_of(shape)); });
  return shapes;
}

std::vector<Extent> distinct(std::vector<Extent> extents) {
  std::sort(extents.begin(), extents.end(), [](const Extent& a, const Extent& b) {
    return count_of(a) != count_of(b) ? count_of(a) < count_of(b) : a > b;
  });
  extents.erase(std::unique(extents.begin(), extents.end()), extents.end());
  return extents;
}

std::vector<Extent> listed_local_sizes(const LocalSizes& listed, const DeviceInfo& device, size_t dimensions,
                                       const Extent& automatic) {
  std::vector<Extent> locals = listed.all ? all_local_sizes(device, dimensions) : std::vector<Extent>{};
  for (const Extent& shape : listed.shapes) locals.push_back(reshaped(shape, dimensions));
  locals = distinct(std::move(locals));
  if (!listed.automatic) return locals;
  std::erase(locals, automatic);
  locals.insert(locals.begin(), automatic);
  return locals;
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

std::vector<Form> form_space(const Workload& workload, const DeviceInfo& device, Type type, bool quick) {
  std::vector<Form> forms = workload.forms(device, type);
  if (quick && forms.size() > 2) forms.resize(2);
  if (plain_form_competes(workload, device, type)) forms.emplace_back();

  std::vector<Form> space;
  for (const Form& form : forms) {
    for (const Extent& local : local_sizes(workload, device, form)) space.emplace_back(form).local = local;
  }
  return space;
}

}  // namespace clsweep
