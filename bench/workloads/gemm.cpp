#include "reference/gemm.hpp"

#include <fmt/format.h>

#include "model/contents.hpp"
#include "reference/gemm_check.hpp"
#include "workloads/common/building.hpp"

namespace clsweep {
namespace {

using reference::Gemm;
using reference::patch_rows;
using reference::Tiling;

// Mesa's software GPU is a thousand times slower than the CPU that it runs on, and cuts a work-item's loops
// short where they are as long as a tile's.
bool is_llvmpipe(const DeviceInfo& device) { return device.name.starts_with("llvmpipe"); }

// Sizes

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
  // A case has a minute for some eight launches, and on a GPU for as many again in the search.
  const double longest_launch_seconds = device.is_cpu() ? 4.5 : 2;
  const Case& spec = request.spec;
  const uint64_t units =
      device.is_host() ? std::min(request.threads(), device.compute_units) : device.compute_units;
  double most = longest_launch_seconds * modest_rate(device, spec.type, spec.variant, units);
  // A GPU runs about 32 work-items at a time, however few the group has.
  if (!device.is_cpu() && !spec.local.empty())
    most *= std::min(static_cast<double>(count_of(spec.local)) / 32, 1.0);
  if (ops <= most) return;
  throw Unsupported(fmt::format(
      "A launch would do {:.3g} operations. To keep a case short, the {} form is limited to {:.3g} here.",
      ops, name_of(spec.variant), most));
}

// Forms

Form patch_form(uint64_t width, uint64_t rows, uint64_t columns, Extent local) {
  return {.tuned = true,
          .values = {{"WIDTH", width}, {"ROWS", rows}, {"COLUMNS", columns}},
          .local = std::move(local)};
}

// A GPU's group is as nearly square as it can be.
uint64_t items_across(uint64_t group) { return uint64_t{1} << std::bit_width(group) / 2; }

std::vector<Form> gpu_forms(const DeviceInfo& device, Type type) {
  std::vector<Form> forms;
  const auto offer = [&](uint64_t rows, uint64_t columns, uint64_t depth, uint64_t group) {
    const uint64_t across = items_across(group);
    const uint64_t elements = 2 * depth * (group / across * rows + 4 + across * columns);
    if (elements * size_of(type) > device.local_memory_bytes) return;
    forms.push_back(patch_form(16 / size_of(type), rows, columns, {group}));
    forms.back().values["DEPTH"] = depth;
    // NVIDIA's compiler would take a few more, and then a compute unit holds one such group and not two.
    const bool nvidia = device.platform && device.platform->name == "NVIDIA CUDA";
    if (nvidia && type == Type::f32 && rows * columns == 64) forms.back().values["REGISTERS"] = 128;
  };
  // The first two are all that a short search tries: tiles of 128x128, and of 64x64 for small sizes.
  offer(8, 8, 8, 256);
  offer(4, 4, type == Type::f32 ? 16 : 8, 256);
  if (type == Type::f32) {
    offer(8, 8, 16, 256);
    offer(16, 8, 8, 128);
  }
  offer(8, 8, 8, 128);
  if (forms.empty()) offer(4, 4, 8, 16);
  return forms;
}

// A tile is this wide on a CPU.
constexpr uint64_t tile_row_bytes = 512;

std::vector<Form> gemm_forms(const DeviceInfo& device, Type type) {
  if (device.is_host()) return {{.tuned = true}};
  std::vector<Form> forms;
  if (!device.is_cpu()) {
    forms = gpu_forms(device, type);
  } else if (!is_llvmpipe(device) && device.local_memory_bytes >= 4 * patch_rows * tile_row_bytes) {
    const uint64_t bytes = reference::vector_bytes();
    const uint64_t width = bytes / size_of(type);
    forms = {patch_form(width, patch_rows, reference::patch_vectors(bytes) * width, {1})};
  }
  return forms.empty() ? std::vector<Form>(1) : forms;
}

// Every tile packs its part of b again, so tiles are as tall as they can be while each thread gets two.
// `most_rows` bounds their rows and their depth.
Tiling cpu_tiling(const Gemm& shape, Type type, uint64_t threads, uint64_t most_rows) {
  const uint64_t columns = tile_row_bytes / size_of(type);
  const uint64_t patches = ceil_div(shape.height, patch_rows);
  const uint64_t down = std::max(ceil_div(threads > 1 ? 2 * threads : 1, ceil_div(shape.width, columns)),
                                 ceil_div(patches, most_rows / patch_rows));
  const uint64_t depth = ceil_div(shape.inner, ceil_div(shape.inner, most_rows));
  return {columns, ceil_div(patches, down) * patch_rows, depth};
}

uint64_t tiles_in(const Gemm& shape, uint64_t columns, uint64_t rows) {
  return ceil_div(shape.width, columns) * ceil_div(shape.height, rows);
}

// The packed rows of b then take half of a small L2 cache.
constexpr uint64_t most_tile_rows = 516;

template <class T>
HostLoop gemm_loop(const Request& request, const Gemm& shape) {
  const Tiling tiling = cpu_tiling(shape, request.spec.type, request.threads(), most_tile_rows);
  const bool tuned = request.form.tuned;
  const auto body = [=](std::span<void* const> arrays, uint64_t begin, uint64_t end) {
    const auto* a = static_cast<const T*>(arrays[0]);
    const auto* b = static_cast<const T*>(arrays[1]);
    auto* c = static_cast<T*>(arrays[2]);
    tuned ? reference::tiled_gemm(shape, tiling, a, b, c, begin, end)
          : reference::plain_gemm(shape, a, b, c, begin, end);
  };
  return {body, tuned ? tiles_in(shape, tiling.columns, tiling.rows) : shape.height, 1, tuned,
          request.threads()};
}

// Gives the tuned kernel a work-group for each tile, and whatever else follows from the tiles' shape.
void lay_out_tiles(const Request& request, const Gemm& shape, Job& job) {
  auto& kernel = std::get<Kernel>(job.steps.front());
  const Form& form = request.form;
  if (!form.has("DEPTH")) {
    const uint64_t most_rows =
        std::min(request.device.local_memory_bytes / tile_row_bytes / 2 - 1, most_tile_rows);
    const Tiling tiling = cpu_tiling(shape, request.spec.type, request.device.compute_units, most_rows);
    kernel.global = {tiles_in(shape, tiling.columns, tiling.rows)};
    for (const uint64_t length : {tiling.columns, tiling.rows, tiling.depth})
      job.arguments.emplace_back(Scalar::of(static_cast<uint32_t>(length)));
    for (const uint64_t rows : {tiling.depth, tiling.rows})
      job.arguments.emplace_back(LocalMemory{rows * tile_row_bytes});
  } else {
    // The search may have made the group smaller than the form asked for, and the tile shrinks with it.
    const uint64_t group = form.local[0];
    const uint64_t across = items_across(group);
    const uint64_t columns = across * form.count("COLUMNS");
    const uint64_t rows = group / across * form.count("ROWS");
    kernel.global = {tiles_in(shape, columns, rows) * group};
    kernel.build_options += fmt::format(" -DACROSS={} -DDOWN={}", across, group / across);
    if (form.has("REGISTERS"))
      kernel.build_options += fmt::format(" -cl-nv-maxrregcount={}", form.count("REGISTERS"));
    if (shape.width % columns == 0 && shape.height % rows == 0 && shape.inner % form.count("DEPTH") == 0)
      kernel.build_options += " -DWHOLE";
    if (request.count() > INT32_MAX) kernel.build_options += " -DLONG_INDEX";
  }
}

// Checks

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
  Job job = begin_job(workload, request, gemm_loop<T>(request, shape));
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
