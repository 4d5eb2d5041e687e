#include "runner/schedule.hpp"

#include <set>

namespace clsweep {
namespace {

// A lost worker has to prepare all of a side again, so sides stay short.
constexpr size_t longest_side = 128;

// Without the axes whose values work on the same arrays.
Params apart_from_shared(Params params, const Workload& workload) {
  for (const Axis& axis : workload.axes) {
    if (axis.same_arrays) params.erase(axis.name);
  }
  return params;
}

}  // namespace

std::vector<size_t> Campaign::unmeasured() const {
  std::set<std::string_view> measured;
  for (const Result& result : run.results) measured.insert(result.spec.name);
  std::vector<size_t> indices;
  for (size_t index = 0; index < plan.size(); ++index) {
    if (!measured.contains(plan[index].name)) indices.push_back(index);
  }
  return indices;
}

uint64_t Campaign::estimated_bytes(const Case& spec) const {
  return count_of(spec.size) * size_of(spec.type) * find_workload(workloads, spec.workload).accesses;
}

double Campaign::estimated_seconds(const Case& spec) const {
  const DeviceInfo& device = run.device(spec.device);
  const Sampling& sampling = options.sampling;
  const auto cores = static_cast<double>(device.compute_units);
  const double bytes_per_second = device.is_cpu() ? std::min(12e9 * cores, 80e9) : 10e9 * cores;
  const uint64_t bytes = estimated_bytes(spec);
  if (bytes > device.memory_bytes) return 0;
  const bool has_steps = find_workload(workloads, spec.workload).steps > 0;
  const double launch = has_steps ? 0.02 : static_cast<double>(bytes) / bytes_per_second;
  const double sample = std::max(launch, sampling.sample_seconds);

  double seconds = sampling.repetitions > 0 ? static_cast<double>(sampling.repetitions) * sample
                                            : std::max(sampling.seconds_for(spec), 6 * sample);
  // Checks and warm-up.
  seconds += static_cast<double>(6 + sampling.warm_up_launches) * launch + sampling.warm_up_seconds;
  const double compilation = device.is_host() ? 0 : 0.08;
  if (spec.variant == Variant::tuned)
    seconds += (sampling.short_search ? 8 : 16) * (std::max(launch, 1e-3) + compilation);
  return spec.local.empty() ? seconds : seconds + compilation;
}

double Campaign::estimated_seconds(const std::vector<size_t>& indices) const {
  double seconds = 0;
  for (const size_t index : indices) seconds += estimated_seconds(plan[index]);
  return seconds;
}

std::vector<Problem> make_problems(const Campaign& campaign, const std::vector<size_t>& wanted,
                                   bool by_priority) {
  using ProblemKey = std::tuple<std::string, Type, Extent, Params, Priority>;
  using SideKey = std::tuple<ProblemKey, std::string, std::string, Params>;
  std::map<std::pair<ProblemKey, size_t>, size_t> problem_at;
  std::map<SideKey, std::pair<size_t, size_t>> count_and_side_at;
  std::vector<std::pair<Priority, Problem>> found;
  for (const size_t index : wanted) {
    const Case& spec = campaign.plan[index];
    const Workload& workload = find_workload(campaign.workloads, spec.workload);
    const bool apart = by_priority && spec.priority == Priority::local_sweep;
    const ProblemKey key{spec.compared_workload(), spec.type, spec.size,
                         apart_from_shared(spec.compared_params(), workload),
                         apart ? spec.priority : Priority{}};
    auto& [count, side] =
        count_and_side_at[{key, spec.device, spec.workload, apart_from_shared(spec.params, workload)}];

    const auto [place, is_new] = problem_at.emplace(std::pair(key, count / longest_side), found.size());
    if (is_new) found.emplace_back(spec.priority, Problem{});
    auto& [priority, problem] = found[place->second];
    priority = std::min(priority, spec.priority);
    if (count++ % longest_side == 0) {
      side = problem.size();
      problem.emplace_back();
    }
    problem[side].push_back(index);
  }
  if (by_priority || !campaign.one_at_a_time()) {
    std::stable_sort(found.begin(), found.end(), [](auto& a, auto& b) { return a.first < b.first; });
  }
  std::vector<Problem> problems(found.size());
  std::transform(found.begin(), found.end(), problems.begin(),
                 [](auto& entry) { return std::move(entry.second); });
  return problems;
}

Footprint footprint_of(const Campaign& campaign, const Side& side) {
  Footprint most;
  for (const size_t index : side) {
    const Case& spec = campaign.plan[index];
    const DeviceInfo& device = campaign.run.device(spec.device);
    const Workload& workload = find_workload(campaign.workloads, spec.workload);
    Form form =
        workload.has_plain_form ? Form{.local = spec.local} : workload.forms(device, spec.type).front();
    form.steps = workload.steps;
    if (form.local.empty() && workload.needs_shape(device))
      form.local = default_shape(device, workload.dimensions);
    try {
      const Job job = workload.job(workload, {.spec = spec,
                                              .device = device,
                                              .form = form,
                                              .timeout_seconds = campaign.options.sampling.timeout_seconds});
      const Footprint own = footprint_of(job, device, spec.cold());
      most = {std::max(most.device_bytes, own.device_bytes), std::max(most.host_bytes, own.host_bytes)};
    } catch (const CaseFailure&) {
      continue;  // the worker reports it as the case's status
    }
  }
  return most;
}

}  // namespace clsweep
