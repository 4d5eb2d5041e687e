#include "workloads/common/gemm_forms.hpp"

#include <fmt/format.h>

namespace clsweep {
namespace {

using reference::Gemm;
using reference::patch_rows;
using reference::Tiling;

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
HostLoop typed_loop(const Request& request, const Gemm& shape) {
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

}  // namespace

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

HostLoop gemm_loop(const Request& request, const Gemm& shape) {
  return (request.spec.type == Type::f32 ? typed_loop<float> : typed_loop<double>)(request, shape);
}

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

}  // namespace clsweep
