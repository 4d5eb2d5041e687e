#include "reference/mandelbrot.hpp"

#include <bit>

#include "workloads/common/building.hpp"

namespace clsweep {
namespace {

// The picture has just been verified pixel by pixel, so the reference's iterations are the device's.
uint64_t total_iterations(const Generator& picture, uint64_t pixels) {
  constexpr uint64_t block = 4 * KiB;
  uint64_t total = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : total)
  for (uint64_t first = 0; first < pixels; first += block) {
    std::vector<int32_t> counts(std::min(block, pixels - first));
    picture(counts.data(), first, counts.size());
    for (const int32_t count : counts) total += static_cast<uint64_t>(count);
  }
  return total;
}

template <class T>
Job fractal_job(const Workload& workload, const Request& request) {
  const uint64_t width = request.spec.size[0];
  const uint64_t height = request.spec.size[1];
  const reference::Mandelbrot<T> view(width, height);
  const Generator one_by_one =
      generator_of_rows(width, [=](int32_t* out, uint64_t x, uint64_t y, uint64_t count) {
        // Each pixel has its own number of iterations, so this loop cannot be vectorised.
        reference::with_best_isa([&](auto /*isa*/) {
          for (uint64_t k = 0; k < count; ++k) out[k] = view.element(x + k, y);
        });
      });
  const Generator in_vectors = generator_of_rows(
      width, [=](int32_t* out, uint64_t x, uint64_t y, uint64_t count) { view.write_row(out, x, y, count); });

  Array picture = output_array("out", Type::i32, request.count(), {as_device_rounds(request, one_by_one)});
  picture.inputs_per_answer = 64;
  // Pixels differ in cost, so the threads always take short stretches in turn.
  HostLoop loop = host_loop(request, host_body_of(in_vectors));
  loop.grain = KiB;
  loop.dynamic = true;

  Job job = begin_job(workload, request, std::move(loop));
  job.bytes = picture.data_bytes();
  job.arguments = {picture,
                   Scalar::of(view.left),
                   Scalar::of(view.top),
                   Scalar::of(view.pitch),
                   Scalar::of(view.limit),
                   Scalar::of(width),
                   Scalar::of(height)};
  job.conclude = [counts = as_device_rounds(request, in_vectors), pixels = request.count()] {
    const uint64_t iterations = total_iterations(counts, pixels);
    return Findings{iterations * reference::Mandelbrot<T>::ops_per_iteration,
                    {{"iterations", static_cast<double>(iterations)}}};
  };
  return job;
}

}  // namespace

Workload declare_mandelbrot() {
  return {.name = "mandelbrot",
          .group = Group::compute,
          .summary = "a 2D escape-time fractal, counting the iterations really done",
          .types = {Type::f32, Type::f64},
          .dimensions = 2,
          .accesses = 1,
          .ops = std::nullopt,
          .sizes =
              [](const DeviceInfo& device, Type /*type*/, const Params& /*params*/) {
                return arithmetic_sizes(std::bit_floor(device.compute_units) * 128 * KiB);
              },
          .job =
              [](const Workload& self, const Request& request) {
                return (request.spec.type == Type::f32 ? fractal_job<float> : fractal_job<double>)(self,
                                                                                                   request);
              }};
}

}  // namespace clsweep
