#include "reference/gemm.hpp"

#include <fmt/format.h>

#include <cmath>

#include "model/contents.hpp"
#include "reference/gemm_check.hpp"
#include "workloads/common/gemm_forms.hpp"

namespace clsweep {
namespace {

using reference::Gemm;

// Operations a second that even a slow device of this kind reaches. A plan may not rest on a measurement.
double modest_rate(const DeviceInfo& device, Type type, Variant variant, uint64_t units) {
  const bool plain = variant == Variant::plain;
  const auto count = static_cast<double>(units);
  if (is_llvmpipe(device)) return 1e7 * count;
  if (device.is_cpu()) {
    double rate = (reference::vector_bytes() > 16 ? 64e9 : 12e9) * count;
    // The plain forms wait for memory, which more cores do not help. The kernel also reads b by columns.
    if (plain) rate = (device.is_host() ? 4e9 : 0.2e9) * std::min(count, 32.0);
    return type == Type::f64 ? rate / 2 : rate;
  }
  // An integrated GPU's compute units are small, and most GPUs have few units for doubles.
  const double rate = (device.unified_memory ? 8e9 : 60e9) * count;
  if (type == Type::f64) return rate / (plain ? 16 : 10);
  return plain ? rate / 8 : rate;
}

// Squares that all devices share, as far as they fit and a launch is short: a display's watchdog kills long
// ones.
std::vector<uint64_t> gemm_curve(const DeviceInfo& device, Type type, Variant variant) {
  const double most_ops =
      modest_rate(device, type, variant, device.compute_units) * (device.is_cpu() ? 0.3 : 0.2);
  const uint64_t room = std::min(device.memory_bytes / 9, device.max_alloc_bytes / 2) / size_of(type);
  std::vector<uint64_t> sizes = {64 * 64, 256 * 256};
  for (const uint64_t n : {1024, 2048, 4096}) {
    if (static_cast<double>(2 * n * n * n) <= most_ops && n * n <= room) sizes.push_back(n * n);
  }
  // The plain form always stops sooner, which also keeps it out of the search.
  if (variant == Variant::plain)
    sizes.resize(std::min(sizes.size(), gemm_curve(device, type, Variant::tuned).size() - 1));
  return sizes;
}

// 1024x1024 fills all but the largest CPUs.
SizeRange gemm_sizes(const DeviceInfo& device, Type type, const Params& /*params*/) {
  const uint64_t most = gemm_curve(device, type, Variant::tuned).back();
  const uint64_t peak = device.is_cpu() ? std::min(most, device.compute_units < 32 ? MiB : 4 * MiB) : most;
  return {std::min(most, MiB), peak, most};
}

// The work grows faster than the arrays, so a size that is harmless to other workloads could take hours.
void require_short_launch(const Request& request, double ops) {
  const DeviceInfo& device = request.device;
  // A case needs some eight launches, and on a GPU as many again in the search. A short timeout is left to
  // end it.
  const double timeout_seconds = std::max(request.timeout_seconds, Sampling{}.timeout_seconds);
  const double longest_launch_seconds = timeout_seconds / (device.is_cpu() ? 13 : 30);
  const Case& spec = request.spec;
  const uint64_t units =
      device.is_host() ? std::min(request.threads(), device.compute_units) : device.compute_units;
  double most = longest_launch_seconds * modest_rate(device, spec.type, spec.variant, units);
  // A GPU runs about 32 work-items at a time, however few the group has.
  if (!device.is_cpu() && !spec.local.empty())
    most *= std::min(static_cast<double>(count_of(spec.local)) / 32, 1.0);
  if (ops <= most) return;
  constexpr double day_seconds = 86'400;
  const double needed = std::ceil(timeout_seconds * ops / most + 1);
  throw Unsupported(fmt::format(
      "A launch of the {} form would do {:.3g} operations, which may take long here. Choose a smaller "
      "size{}.",
      name_of(spec.variant), ops, needed < day_seconds ? fmt::format(", or give --timeout {}", needed) : ""));
}

template <class T>
void judge_by_projection(const Gemm& shape, const reference::Projection& projection, const T* c, Type type) {
  const std::vector<uint64_t> rows = projection.wrong_rows(c);
  if (rows.empty()) return;
  const uint64_t first = rows.front() * shape.width;
  std::vector<T> right(shape.width);
  shape.write_product(right.data(), first, right.size());
  const auto [expected, got] =
      std::mismatch(right.begin(), right.end(), c + first, reference::Projection::same_bits<T>);
  if (expected == right.end()) throw std::logic_error("The projection refuses a row that is right.");
  const auto text = [&](const T& element) {
    const auto bytes = std::as_bytes(std::span(&element, 1));
    return number_text(type, load_number(type, bytes, 0)) + (is_poison(bytes, 0) ? " (unwritten)" : "");
  };
  throw WrongOutput(
      fmt::format("{} of {} rows hold wrong elements. The first is at index {} of c: got {}, expected {}.",
                  rows.size(), shape.height, got - c, text(*got), text(*expected)));
}

template <class T>
Array product_array(const Request& request, const Gemm& shape) {
  const Type type = request.spec.type;
  Array c = output_array("c", type, request.count(), {});
  // The whole product is worked out again where that takes milliseconds, or little more than reading it.
  if (shape.inner <= 16 || request.count() <= 16 * MiB / shape.inner) {
    c.answers = {[shape](void* out, uint64_t first, uint64_t count) {
      shape.write_product(static_cast<T*>(out), first, count);
    }};
    return c;
  }
  c.judge = [shape, type, seed = request.seed,
             projection = std::optional<reference::Projection>()](std::span<const std::byte> bytes) mutable {
    if (!projection) projection.emplace(shape, seed);
    judge_by_projection(shape, *projection, reinterpret_cast<const T*>(bytes.data()), type);
  };
  return c;
}

template <class T>
Job gemm_job(const Workload& workload, const Request& request) {
  const Type type = request.spec.type;
  const Gemm shape(request.spec.size[0], request.spec.size[1], request.seed);
  require_short_launch(request, 2 * static_cast<double>(request.count()) * static_cast<double>(shape.inner));
  const auto input = [&](const char* name, const reference::Random& matrix, uint64_t length) {
    return input_array(name, type, length,
                       generator_of([=](uint64_t i) { return static_cast<T>(shape.input(matrix, i)); }));
  };
  Job job = begin_job(workload, request, gemm_loop(request, shape));
  job.arguments = {input("a", shape.a, shape.height * shape.inner),
                   input("b", shape.b, shape.inner * shape.width),
                   product_array<T>(request, shape),
                   Scalar::of(shape.width),
                   Scalar::of(shape.height),
                   Scalar::of(shape.inner)};
  job.bytes = job.working_set_bytes();
  job.ops = 2 * request.count() * shape.inner;
  if (request.form.tuned && !request.device.is_host()) lay_out_tiles(request, shape, job);
  return job;
}

}  // namespace

Workload declare_gemm() {
  return {.name = "gemm",
          .group = Group::compute,
          .summary = "the product of two matrices",
          .coverage = {.rank = 65, .named_types = {Type::f64}},
          .types = {Type::f32, Type::f64},
          .dimensions = 2,
          .accesses = 3,
          .ops = std::nullopt,
          .sizes = gemm_sizes,
          .curve = gemm_curve,
          .forms = gemm_forms,
          .job = [](const Workload& self, const Request& request) {
            return (request.spec.type == Type::f32 ? gemm_job<float> : gemm_job<double>)(self, request);
          }};
}

}  // namespace clsweep
