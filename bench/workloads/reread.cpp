#include "reference/reread.hpp"

#include "workloads/common/hierarchy.hpp"

namespace clsweep {
namespace {

constexpr uint64_t line_words = 16;

// What each compute unit reads for one step.
constexpr uint64_t step_bytes = 4 * KiB;

// Up to here a GPU's work-group goes round many times, since its nearest cache is too quick for short-lived
// groups. Above it, groups that went round in step would find each other's lines there.
constexpr uint64_t small_array_bytes = 128 * KiB;
constexpr uint64_t loads_in_small_array = 256;

// In vectors: group g reads `stretch` of them from number g * spacing on.
struct Shares {
  uint64_t groups = 0;
  uint64_t spacing = 0;
  uint64_t stretch = 0;
};

Shares shares_of(const Request& request, uint64_t vectors, uint64_t vector_bytes) {
  const uint64_t units = request.device.is_host() ? request.threads() : request.device.compute_units;
  // Whole passes, so that a launch does not begin with what the last one has just read.
  const uint64_t wanted = std::min(units * request.form.steps * step_bytes / vector_bytes, 2 * GiB);
  const uint64_t total = ceil_div(wanted, vectors) * vectors;
  if (request.form.has("CONTIGUOUS")) return {units, vectors / units, ceil_div(total, units)};
  const uint64_t local = count_of(request.form.local);
  const uint64_t spacing = request.form.count("ITEMS") * local;
  const uint64_t stretch =
      vectors * vector_bytes <= small_array_bytes ? loads_in_small_array * local : spacing;
  return {ceil_div(total, stretch), spacing, stretch};
}

Job reread_job(const Workload& workload, const Request& request) {
  const reference::Ring ring{{request.seed, 0}, words_in_lines(request, line_words)};
  const uint64_t width = request.form.count("WIDTH");
  const Shares shares = shares_of(request, ring.words / width, 4 * width);
  const uint64_t spacing = shares.spacing * width;
  const uint64_t stretch = shares.stretch * width;

  const auto body = [=](std::span<void* const> arrays, uint64_t begin, uint64_t end) {
    for (uint64_t group = begin; group < end; ++group) {
      static_cast<uint32_t*>(arrays[1])[group] =
          reference::add_round(static_cast<const uint32_t*>(arrays[0]), ring.words, group * spacing, stretch);
    }
  };
  const auto answer = [=](uint64_t group) { return ring.sum(group * spacing, group * spacing + stretch); };

  Job job = begin_job(workload, request,
                      {.body = body, .items = shares.groups, .grain = 1, .threads = shares.groups});
  launch_groups(job, request, shares.groups);
  job.arguments = {
      input_array("a", Type::u32, ring.words, generator_of([ring](uint64_t i) { return ring.word(i); })),
      output_array("totals", Type::u32, shares.groups, {words_of(answer)}),
      Scalar::of(static_cast<uint32_t>(ring.words / width)),
      Scalar::of(static_cast<uint32_t>(shares.spacing)), Scalar::of(static_cast<uint32_t>(shares.stretch))};
  job.bytes = 4 * stretch * shares.groups;
  job.working_set = 4 * ring.words;
  return job;
}

std::vector<Form> reread_forms(const DeviceInfo& device, Type /*type*/) {
  if (device.is_cpu()) return {vector_form(line_words, 4, {"CONTIGUOUS"}, {1})};
  return {vector_form(4, 8, {}, {256}), vector_form(4, 16, {}, {256}), vector_form(4, 32, {}, {256})};
}

}  // namespace

Workload declare_reread() {
  return {.name = "reread",
          .group = Group::hierarchy,
          .summary = "read bandwidth, by working set: all compute units go round one array",
          .role = Role::cache_bandwidth,
          .types = {Type::i32},
          .accesses = 1,
          .steps = 64 * KiB,
          .longest_launch_seconds = hierarchy_launch_seconds,
          .sizes = one_array_in_memory,
          .curve = doubling_sizes,
          .forms = reread_forms,
          .has_plain_form = false,
          .job = reread_job};
}

}  // namespace clsweep
