#include "reference/sum.hpp"

#include "workloads/common/reducing.hpp"

namespace clsweep {
namespace {

template <class T>
reference::ExactSum exact_sum(const Array& terms) {
  constexpr uint64_t block = 16 * KiB;
  reference::ExactSum total;
#pragma omp parallel for
  for (uint64_t first = 0; first < terms.length; first += block) {
    std::vector<T> values(std::min(block, terms.length - first));
    terms.initial(values.data(), first, values.size());
    reference::ExactSum part;
    for (const T value : values) part.add(value);
#pragma omp critical
    total += part;
  }
  return total;
}

// The partial sums have just been verified bit for bit, so the reference's stand for the device's.
// A tree in the same precision finishes them.
template <class T>
double relative_error(const Array& terms, const Array& sums) {
  std::vector<T> partial(sums.length);
  const uint64_t block = ceil_div(64 * KiB, sums.inputs_per_answer);
#pragma omp parallel for
  for (uint64_t first = 0; first < sums.length; first += block) {
    sums.answers[0](&partial[first], first, std::min(block, sums.length - first));
  }
  return exact_sum<T>(terms).relative_error(reference::fold<T>(partial));
}

Job sum_job(const Workload& workload, const Request& request) {
  Job job = Reducing<reference::Sum, 1, Summing::for_accuracy>::job(workload, request);
  job.conclude = [terms = *job.arrays()[0], sums = *job.arrays()[1],
                  error = std::optional<double>()]() mutable {
    if (!error)
      error = (terms.type == Type::f32 ? relative_error<float> : relative_error<double>)(terms, sums);
    return Findings{.metrics = {{"relative_error", *error}}};
  };
  return job;
}

}  // namespace

Workload declare_sum() {
  return {.name = "sum",
          .group = Group::compute,
          .summary = "the sum of an array, with its rounding error against the exact sum",
          .types = {Type::f32, Type::f64},
          .groups = Groups::on_device,
          .accesses = 1,
          .ops = 1,
          // The same terms on every device, so that the errors can be compared.
          .sizes =
              [](const DeviceInfo&, Type, const Params&) {
                return SizeRange{64 * MiB, 64 * MiB, 64 * MiB};
              },
          .forms = reducing_forms,
          .job = sum_job};
}

}  // namespace clsweep
