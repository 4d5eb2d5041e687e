#include "runner/plan.hpp"

#include <fmt/format.h>

#include <bit>
#include <set>

#include "model/errors.hpp"
#include "platform/pattern.hpp"
#include "runner/scope.hpp"
#include "search/candidates.hpp"

namespace clsweep {
namespace {

// Cases that differ only in size and local size. Grids can be counted before a million cases exist.
struct Grid {
  Case base;
  bool has_work_groups = false;
  std::vector<Extent> sizes;
  std::vector<Extent> locals;
};

// Those values of a workload's axis that --params names. Another workload's axis of that name has other
// values.
std::vector<std::string> named_values(const Selection& selection, const Axis& axis) {
  std::vector<std::string> named = axis.values;
  std::erase_if(named, [&](const std::string& value) {
    return std::none_of(selection.params.begin(), selection.params.end(), [&](const Axis& wanted) {
      return wanted.name == axis.name && contains(wanted.values, value);
    });
  });
  return named;
}

// Whether --params names an axis of these workloads, but a value that none of them has.
bool names_foreign_values(const Selection& selection, const std::vector<Scope>& scopes) {
  std::map<std::string, bool> narrowed;
  for (const Scope& scope : scopes) {
    for (const Axis& axis : scope.workload->axes)
      narrowed[axis.name] |= !named_values(selection, axis).empty();
  }
  return std::any_of(selection.params.begin(), selection.params.end(), [&](const Axis& wanted) {
    return narrowed.contains(wanted.name) && !narrowed.at(wanted.name);
  });
}

using CommonSize = std::function<std::optional<uint64_t>(const Case&)>;

// The sizes of one workload, type and set of parameters on one device, each list smallest first.
struct Sizes {
  std::vector<Extent> headline;  // the common size, and the device's own if that is larger
  std::vector<Extent> all;       // with the size curve
  Extent sweep;                  // for a sweep of local sizes that the user did not ask for
};

// Plans one workload on one device.
class Planner {
 public:
  Planner(const Selection& selection, const Scope& scope, const DeviceInfo& device, CommonSize common)
      : selection_(selection),
        scope_(scope),
        workload_(*scope.workload),
        device_(device),
        common_size_(std::move(common)) {}

  void add_grids(const std::function<void(Grid)>& add) const {
    for (const Params& params : combinations(axes())) {
      if (!workload_.runs_on(device_, params)) continue;
      for (const Variant variant : workload_.variants()) {
        for (const Type type : types(variant)) {
          const Case base{.workload = workload_.name,
                          .group = workload_.group,
                          .type = type,
                          .variant = variant,
                          .device = device_.id,
                          .params = params,
                          .role = includes(params, workload_.role_params) ? workload_.role : std::nullopt,
                          .twin = workload_.twin};
          for (Grid& grid : grids(base)) add(std::move(grid));
        }
      }
    }
  }

 private:
  [[nodiscard]] std::vector<Axis> axes() const {
    std::vector<Axis> axes = workload_.axes;
    for (Axis& axis : axes) {
      std::vector<std::string> named = named_values(selection_, axis);
      if (named.empty() && scope_.params.contains(axis.name)) named = {scope_.params.at(axis.name)};
      if (!named.empty())
        std::erase_if(axis.values, [&](const auto& value) { return !contains(named, value); });
    }
    if (device_.kind == Kind::openmp && !selection_.threads.empty()) {
      axes.push_back({"threads", {}});
      for (const uint64_t threads : selection_.threads) axes.back().values.push_back(std::to_string(threads));
    }
    // A probe that goes over its array many times in one launch warms the caches itself.
    const bool can_be_cold =
        workload_.group == Group::hierarchy ? workload_.steps == 0 : workload_.group != Group::transfer;
    if (selection_.cold && can_be_cold) axes.push_back({"cold", {"", "true"}});
    return axes;
  }

  [[nodiscard]] std::vector<Type> types(Variant variant) const {
    const bool by_default = variant == Variant::tuned || scope_.plain;
    if (selection_.variants.empty() ? !by_default : !contains(selection_.variants, variant)) return {};
    std::vector<Type> types = selection_.types;
    if (types.empty()) {
      types = variant == Variant::tuned ? scope_.tuned_types : scope_.types;
      // The hosts have no f16. Their matrix units take bf16 instead.
      if (device_.is_host() && std::erase(types, Type::f16) > 0 && !contains(types, Type::bf16))
        types.push_back(Type::bf16);
    }
    std::erase_if(types, [&](Type type) { return !contains(workload_.types, type); });
    return types;
  }

  [[nodiscard]] std::vector<Extent> shaped(std::vector<Extent> sizes) const {
    for (Extent& size : sizes) size = reshaped(size, workload_.dimensions);
    return distinct(std::move(sizes));
  }

  [[nodiscard]] Sizes sizes(const Case& base, bool sweeps) const {
    // A workload without arrays has nothing to size.
    if (workload_.groups == Groups::none && workload_.accesses == 0) return {{{1}}, {{1}}};
    std::vector<Extent> all;
    const VectorType element =
        workload_.element_for ? workload_.element_for(base.params) : VectorType{base.type};
    for (const Size& size : selection_.sizes) all.push_back(size.elements(element));
    if (all.empty() && scope_.own_curve) {
      for (const uint64_t size : workload_.curve(device_, base.type, base.variant)) all.push_back({size});
    }
    if (!all.empty()) {
      all = shaped(std::move(all));
      return {{all.back()}, all, all.back()};
    }

    const uint64_t peak = workload_.sizes_on(device_, base.type, base.params).peak;
    const uint64_t common = common_size_(base).value_or(peak);
    all = {{common}, {std::max(common, peak)}};
    const std::vector<Extent> headline = shaped(all);
    const bool has_curve = scope_.curve_step > 0 && base.variant == Variant::plain && !selection_.local;
    if (has_curve && selection_.quick) all.insert(all.end(), {{KiB}, {256 * KiB}});
    for (uint64_t size = 256; has_curve && !selection_.quick && size <= peak; size *= scope_.curve_step) {
      all.push_back({size});
    }
    const uint64_t most_swept =
        scope_.cpu_sweep_bytes / std::max<uint64_t>(workload_.accesses * element.bytes(), 1);
    const uint64_t swept = device_.is_cpu() && peak > most_swept ? std::bit_floor(most_swept) : peak;
    if (sweeps) all.push_back({swept});
    return {headline, shaped(std::move(all)), reshaped({swept}, workload_.dimensions)};
  }

  [[nodiscard]] Extent automatic() const {
    return workload_.needs_shape(device_) ? default_shape(device_, workload_.dimensions) : Extent{};
  }

  [[nodiscard]] std::vector<Grid> grids(const Case& base) const {
    const bool grouped = workload_.has_work_groups(device_);
    const auto grid = [&](Priority priority, const std::vector<Extent>& at, std::vector<Extent> locals) {
      Grid made{base, grouped, at, std::move(locals)};
      made.base.priority = priority;
      return made;
    };
    if (base.variant == Variant::tuned) {
      const Sizes at = sizes(base, false);
      if (!selection_.variants.empty()) return {grid(Priority::headline, at.all, {{}})};
      const bool every_size = scope_.own_curve || !workload_.has_plain_form;
      return {grid(Priority::headline, at.headline, {{}}),
              grid(Priority::size_curve, every_size ? at.all : std::vector<Extent>{}, {{}})};
    }

    std::vector<Extent> locals = {automatic()};
    if (grouped && selection_.local)
      locals = listed_local_sizes(*selection_.local, device_, workload_.dimensions, automatic());
    const bool sweeps = grouped && scope_.local_sweep && !selection_.local && !device_.is_host();
    const Sizes at = sizes(base, sweeps);
    const Priority first = workload_.coverage.lead ? Priority::first_look : Priority::headline;
    std::vector<Grid> grids = {grid(first, at.headline, {locals.front()}),
                               grid(Priority::size_curve, at.all, {locals.front()}),
                               grid(Priority::local_sweep, at.all, {locals.begin() + 1, locals.end()})};
    if (sweeps) {
      grids.push_back(
          grid(Priority::local_sweep, {at.sweep}, sparse_local_sizes(workload_, device_, selection_.quick)));
    }
    return grids;
  }

  const Selection& selection_;
  const Scope& scope_;
  const Workload& workload_;
  const DeviceInfo& device_;
  CommonSize common_size_;
};

std::vector<Case> expand(const std::vector<Grid>& grids) {
  std::vector<Case> plan;
  std::set<std::string> names;
  for (const Grid& grid : grids) {
    for (const Extent& size : grid.sizes) {
      for (const Extent& local : grid.locals) {
        Case spec = grid.base;
        spec.size = size;
        spec.local = local;
        spec.name = case_name(spec, grid.has_work_groups);
        if (names.insert(spec.name).second) plan.push_back(std::move(spec));
      }
    }
  }
  return plan;
}

}  // namespace

void apply_filter(const std::string& filter, std::vector<Case>& plan) {
  if (filter == "all") return;
  const bool negated = filter.starts_with('-');
  const auto matches = matcher_of(filter.substr(negated ? 1 : 0));
  if (!matches) {
    throw UsageError(fmt::format("--benchmark_filter '{}' is not an extended regular expression", filter));
  }
  std::erase_if(plan, [&](const Case& spec) { return matches(spec.name) == negated; });
  if (plan.empty()) {
    throw UsageError(
        fmt::format("--benchmark_filter '{}' matches no case; --benchmark_list_tests lists them", filter));
  }
}

std::vector<Case> make_plan(const Selection& selection, const std::vector<DeviceInfo>& devices,
                            const Workloads& workloads, uint64_t machine_bytes) {
  std::vector<Grid> grids;
  uint64_t cases = 0;
  const auto add = [&](Grid grid) {
    cases += grid.sizes.size() * grid.locals.size();
    if (cases > max_cases) {
      throw UsageError(
          "the options ask for more than 1,000,000 cases; shorten --sizes, --local, --threads or "
          "--workloads");
    }
    grids.push_back(std::move(grid));
  };
  const std::vector<Scope> scopes = scopes_of(selection, workloads);
  const auto common = [&](const Case& spec) { return common_size(spec, scopes, devices, machine_bytes); };
  for (const DeviceInfo& device : devices) {
    for (const Scope& scope : scopes) Planner(selection, scope, device, common).add_grids(add);
  }
  if (cases == 0 || names_foreign_values(selection, scopes)) {
    throw UsageError(
        "the selection matches nothing: no chosen workload has those types, variants or parameters on those "
        "devices; see `clsweep list`");
  }
  std::vector<Case> plan = expand(grids);

  // Reading order: as planned, but each workload's cases by type, parameters and size.
  const auto key = [](const Case& c) { return std::tuple(c.type, c.variant, count_of(c.size)); };
  for (auto begin = plan.begin(); begin != plan.end();) {
    const auto end = std::find_if(begin, plan.end(), [&](const Case& c) {
      return c.workload != begin->workload || c.device != begin->device || c.params != begin->params;
    });
    std::stable_sort(begin, end, [&](const Case& a, const Case& b) { return key(a) < key(b); });
    begin = end;
  }
  if (selection.filter) apply_filter(*selection.filter, plan);
  return plan;
}

}  // namespace clsweep
