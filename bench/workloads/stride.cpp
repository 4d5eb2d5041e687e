#include "reference/stride.hpp"

#include "model/text.hpp"
#include "workloads/common/hierarchy.hpp"

namespace clsweep {
namespace {

constexpr uint64_t longest_stride = 64;

Job stride_job(const Workload& workload, const Request& request) {
  const reference::Strided pattern{words_in_lines(request, longest_stride),
                                   to_unsigned(request.spec.params.at("stride")).value_or(0),
                                   request.form.count("ITEMS") * count_of(request.form.local)};
  const auto body = [pattern](std::span<void* const> arrays, uint64_t begin, uint64_t end) {
    const auto* a = static_cast<const uint32_t*>(arrays[0]);
    for (uint64_t group = begin; group < end; ++group)
      static_cast<uint32_t*>(arrays[1])[group] = pattern.total(group, [a](uint64_t i) { return a[i]; });
  };
  const auto answer = [pattern, random = reference::Random(request.seed, 0)](uint64_t group) {
    return pattern.total(group, [&](uint64_t i) { return random.bits(i); });
  };
  Array totals = output_array("totals", Type::u32, pattern.groups(), {words_of(answer)});
  totals.inputs_per_answer = pattern.reads_per_group;

  // Threads that took a stretch each would make the passes side by side, and share their lines.
  Job job = begin_job(
      workload, request,
      {.body = body, .items = pattern.groups(), .grain = 1, .dynamic = true, .threads = request.threads()});
  launch_groups(job, request, pattern.groups());
  job.arguments = {random_words("a", pattern.words, request.seed), totals};
  for (const uint64_t number :
       {pattern.words, pattern.stride, pattern.reads_per_pass(), pattern.groups_per_pass()})
    job.arguments.emplace_back(Scalar::of(static_cast<uint32_t>(number)));
  job.bytes = 4 * pattern.reads_per_pass() * pattern.passes();
  job.working_set = 4 * pattern.words;
  return job;
}

std::vector<Form> stride_forms(const DeviceInfo& device, Type /*type*/) {
  Form form = device.is_cpu() ? vector_form(1, 64 * KiB, {"CONTIGUOUS"}, {1}) : vector_form(1, 16, {}, {256});
  form.label = device.is_cpu() ? "tuned, long stretches" : "tuned, 16 loads in flight";
  return {form};
}

}  // namespace

Workload declare_stride() {
  return {.name = "stride",
          .group = Group::hierarchy,
          .summary = "reads words that lie a stride apart, or at random; only those words count",
          .types = {Type::i32},
          .accesses = 1,
          .axes = {{"stride", {"1", "2", "4", "8", "16", "32", "64", "random"}, true}},
          .sizes = one_array_in_memory,
          .forms = stride_forms,
          .has_plain_form = false,
          .job = stride_job};
}

}  // namespace clsweep
