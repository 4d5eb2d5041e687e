#include "reference/image.hpp"

#include <fmt/format.h>

#include "workloads/common/transfers.hpp"

namespace clsweep {
namespace {

constexpr uint64_t channels = 4;

Job image_job(const Workload& workload, const Request& request) {
  const Form& form = request.form;
  const uint64_t width = request.spec.size[0];
  const reference::ImageSums sums{reference::Random(request.seed, 0), width, request.spec.size[1],
                                  form.count("ITEMS"), form.count("PITCH")};
  Array pixels = input_array("pixels", request.spec.type, request.count() * channels,
                             generator_of([sums](uint64_t i) { return sums.channel(i); }));
  pixels.image = Image{{width, sums.height}, channels};
  const Generator answer =
      generator_of_rows(width, [sums](int32_t* out, uint64_t x, uint64_t y, uint64_t count) {
        sums.write_row(reinterpret_cast<uint32_t*>(out), x, y, count);
      });
  Array out = output_array("sums", Type::u32, width * sums.rows(), {answer});
  out.inputs_per_answer = sums.items;

  Job job = begin_job(workload, request, {});
  if (form.tuned) std::get<Kernel>(job.steps.front()).global = padded({width, sums.rows()}, form.local);
  job.arguments = {pixels, out, Scalar::of(width), Scalar::of(sums.height)};
  // As in a reduction, the sums count neither as traffic nor as working set.
  job.working_set = job.bytes;
  return job;
}

// GPUs store an image in tiles, whose shape no driver tells.
std::vector<Form> image_forms(const DeviceInfo& device, Type /*type*/) {
  const auto form = [&](Extent group, uint64_t items) {
    while (count_of(group) > 1 && !device.admits(group)) *std::max_element(group.begin(), group.end()) /= 2;
    Form tiles = vector_form(1, items, {}, group);
    tiles.values["PITCH"] = group[1];
    tiles.label = fmt::format("tuned, {} pixels for each work-item", items);
    return tiles;
  };
  if (device.is_cpu()) return {form({256, 1}, 4)};
  return {form({16, 16}, 16), form({4, 64}, 16),  form({8, 16}, 8),
          form({32, 8}, 16),  form({128, 2}, 16), form({8, 32}, 4)};
}

// Only memory holds it, unless the device's images are too small for that.
std::vector<uint64_t> image_size(const DeviceInfo& device, Type type, Variant /*variant*/) {
  uint64_t pixels = memory_sizes(device, type, 1).peak / channels;
  const Extent& most = device.max_image_size;
  // The size becomes a shape that is at least as wide as it is high.
  while (pixels > 1 && !most.empty() && reshaped({pixels}, 2)[0] > std::min(most[0], most[1])) pixels /= 2;
  return {pixels};
}

}  // namespace

Workload declare_image() {
  return {.name = "image",
          .group = Group::hierarchy,
          .summary = "reads each pixel of a 2D image once, through the texture path",
          .coverage = {.tuned_only = true},
          .types = {Type::f32},
          .dimensions = 2,
          .accesses = channels,
          .curve = image_size,
          .offered = is_opencl,
          .element_for =
              [](const Params& /*params*/) {
                return VectorType{Type::f32, channels};
              },
          .forms = image_forms,
          .job = image_job};
}

}  // namespace clsweep
