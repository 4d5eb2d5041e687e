#include "runner/plan.hpp"

#include <fmt/format.h>

#include <set>

#include "model/errors.hpp"
#include "runner/coverage.hpp"

namespace clsweep {
namespace {

// Cases that differ only in size and local size. Blocks can be counted before a million cases exist.
struct Block {
  Case base;
  bool has_work_groups = false;
  std::vector<Extent> sizes;
  std::vector<Extent> locals;
};

// Without repeats, smallest first.
std::vector<Extent> distinct(std::vector<Extent> extents) {
  std::sort(extents.begin(), extents.end(), [](const Extent& a, const Extent& b) {
    return count_of(a) != count_of(b) ? count_of(a) < count_of(b) : a > b;
  });
  extents.erase(std::unique(extents.begin(), extents.end()), extents.end());
  return extents;
}

// Plans one workload on one device.
class Planner {
 public:
  Planner(const Selection& selection, const Coverage& coverage, const DeviceInfo& device)
      : selection_(selection), coverage_(coverage), workload_(*coverage.workload), device_(device) {}

  void add_blocks(const std::function<void(Block)>& add) const {
    for (const Params& params : combinations(axes())) {
      if (workload_.offered && !workload_.offered(device_, params)) continue;
      for (const Variant variant : workload_.variants()) {
        for (const Type type : types(variant)) {
          const Case base{.workload = workload_.name,
                          .group = workload_.group,
                          .type = workload_.type_for ? workload_.type_for(params) : type,
                          .variant = variant,
                          .device = device_.id,
                          .params = params};
          for (Block& block : blocks(base)) add(std::move(block));
        }
      }
    }
  }

 private:
  [[nodiscard]] std::vector<Axis> axes() const {
    std::vector<Axis> axes = workload_.axes;
    for (Axis& axis : axes) {
      std::vector<std::string> named;
      for (const Axis& wanted : selection_.params) {
        if (wanted.name == axis.name) named.insert(named.end(), wanted.values.begin(), wanted.values.end());
      }
      if (named.empty() && coverage_.params.contains(axis.name)) named = {coverage_.params.at(axis.name)};
      if (!named.empty())
        std::erase_if(axis.values, [&](const auto& value) { return !contains(named, value); });
    }
    if (device_.kind == Kind::openmp && !selection_.threads.empty()) {
      axes.push_back({"threads", {}});
      for (const uint64_t threads : selection_.threads) axes.back().values.push_back(std::to_string(threads));
    }
    if (selection_.cold && workload_.group != Group::transfer) axes.push_back({"cold", {"", "true"}});
    return axes;
  }

  [[nodiscard]] std::vector<Type> types(Variant variant) const {
    const bool by_default = variant == Variant::tuned || coverage_.plain;
    if (selection_.variants.empty() ? !by_default : !contains(selection_.variants, variant)) return {};
    std::vector<Type> types = selection_.types;
    if (types.empty()) {
      types = variant == Variant::tuned ? coverage_.tuned_types : coverage_.types;
      if (device_.is_host()) std::erase(types, Type::f16);
    }
    std::erase_if(types, [&](Type type) { return !contains(workload_.types, type); });
    return types;
  }

  // Smallest first. The last is the size for whatever is measured at one size only.
  [[nodiscard]] std::vector<Extent> sizes(const Case& base) const {
    // A workload without arrays has nothing to size.
    if (workload_.groups == Groups::none && workload_.accesses == 0) return {{1}};
    std::vector<Extent> sizes;
    for (const Size& size : selection_.sizes) sizes.push_back(size.elements(base.type));
    if (sizes.empty()) {
      const uint64_t main = workload_.default_size ? workload_.default_size(device_, base.type, base.params)
                                                   : memory_sized(device_, base.type, workload_.accesses);
      if (coverage_.curve_step > 0 && base.variant == Variant::plain && !selection_.local) {
        for (uint64_t size = 256; size < main; size *= coverage_.curve_step) sizes.push_back({size});
        if (selection_.quick) sizes = {{KiB}, {256 * KiB}};
      }
      sizes.push_back({main});
    }
    for (Extent& size : sizes) size = reshaped(size, workload_.dimensions);
    return distinct(std::move(sizes));
  }

  [[nodiscard]] Extent automatic() const {
    return workload_.needs_shape(device_) ? default_shape(device_, workload_.dimensions) : Extent{};
  }

  [[nodiscard]] std::vector<Extent> named_locals(const LocalSizes& named) const {
    std::vector<Extent> locals =
        named.all ? all_local_sizes(device_, workload_.dimensions) : std::vector<Extent>{};
    for (const Extent& shape : named.shapes) locals.push_back(reshaped(shape, workload_.dimensions));
    locals = distinct(std::move(locals));
    if (named.automatic) locals.insert(locals.begin(), automatic());
    return locals;
  }

  [[nodiscard]] std::vector<Block> blocks(const Case& base) const {
    const std::vector<Extent> all_sizes = sizes(base);
    const std::vector<Extent> main_size = {all_sizes.back()};
    const bool grouped = workload_.has_work_groups(device_);
    const auto block = [&](Priority priority, const std::vector<Extent>& at, std::vector<Extent> locals) {
      Block made{base, grouped, at, std::move(locals)};
      made.base.priority = priority;
      return made;
    };
    if (base.variant == Variant::tuned) {
      return {block(Priority::headline, selection_.variants.empty() ? main_size : all_sizes, {{}})};
    }
    const Extent required = workload_.required_local ? workload_.required_local(base.params) : Extent{};
    std::vector<Extent> locals = {required.empty() ? automatic() : required};
    if (grouped && selection_.local && (required.empty() || !selection_.local->shapes.empty())) {
      locals = named_locals(*selection_.local);
    }
    const Priority first = workload_.name == "multiply" ? Priority::first_look : Priority::headline;
    std::vector<Block> blocks = {block(first, main_size, {locals.front()}),
                                 block(Priority::size_curve, all_sizes, {locals.front()})};
    if (locals.size() > 1) {
      blocks.push_back(block(Priority::local_sweep, all_sizes, {locals.begin() + 1, locals.end()}));
    } else if (grouped && coverage_.local_sweep && !selection_.local && !device_.is_host() &&
               required.empty()) {
      blocks.push_back(
          block(Priority::local_sweep, main_size, sparse_local_sizes(workload_, device_, selection_.quick)));
    }
    return blocks;
  }

  const Selection& selection_;
  const Coverage& coverage_;
  const Workload& workload_;
  const DeviceInfo& device_;
};

std::vector<Case> expand(const std::vector<Block>& blocks) {
  std::vector<Case> plan;
  std::set<std::string> names;
  for (const Block& block : blocks) {
    for (const Extent& size : block.sizes) {
      for (const Extent& local : block.locals) {
        Case spec = block.base;
        spec.size = size;
        spec.local = local;
        spec.name = case_name(spec, block.has_work_groups);
        if (names.insert(spec.name).second) plan.push_back(std::move(spec));
      }
    }
  }
  return plan;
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

std::vector<Case> make_plan(const Selection& selection, const std::vector<DeviceInfo>& devices,
                            const Workloads& workloads) {
  std::vector<Block> blocks;
  uint64_t cases = 0;
  const auto add = [&](Block block) {
    cases += block.sizes.size() * block.locals.size();
    if (cases > max_cases) {
      throw UsageError(
          "the options ask for more than 1,000,000 cases; shorten --sizes, --local, --threads or "
          "--workloads");
    }
    blocks.push_back(std::move(block));
  };
  const std::vector<Coverage> coverages = coverage_of(selection, workloads);
  for (const DeviceInfo& device : devices) {
    for (const Coverage& coverage : coverages) Planner(selection, coverage, device).add_blocks(add);
  }
  if (cases == 0) {
    throw UsageError(
        "the selection matches nothing: no chosen workload has those types, variants or parameters on those "
        "devices; see `clsweep list`");
  }
  std::vector<Case> plan = expand(blocks);

  // Reading order: as planned, but each workload's cases by type, parameters and size.
  const auto key = [](const Case& c) { return std::tuple(c.type, c.variant, count_of(c.size)); };
  for (auto begin = plan.begin(); begin != plan.end();) {
    const auto end = std::find_if(begin, plan.end(), [&](const Case& c) {
      return c.workload != begin->workload || c.device != begin->device || c.params != begin->params;
    });
    std::stable_sort(begin, end, [&](const Case& a, const Case& b) { return key(a) < key(b); });
    begin = end;
  }
  return plan;
}

}  // namespace clsweep
