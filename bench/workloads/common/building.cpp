#include "workloads/common/building.hpp"

#include <fmt/format.h>

#include "workloads/common/kernel_source.hpp"

namespace clsweep {
namespace {

std::string build_options(Type type, const Form& form) {
  constexpr std::array opencl_names = {"int", "float", "double", "half"};
  std::string options = fmt::format("-DT={}", opencl_names[static_cast<size_t>(type)]);
  if (!form.tuned) return options;
  options += fmt::format(" -DWIDTH={} -DITEMS={}", form.width, form.items);
  if (form.contiguous) options += " -DCONTIGUOUS";
  if (form.streaming) options += " -DSTREAMING";
  return options;
}

Kernel kernel_of(const Workload& workload, const Request& request) {
  const Form& form = request.form;
  const std::string& name = workload.kernel_name.empty() ? workload.name : workload.kernel_name;
  Extent range = request.spec.size;
  for (size_t d = 0; d < request.offset.size(); ++d) range[d] -= request.offset[d];
  if (form.tuned) range = {std::max<uint64_t>(ceil_div(range[0] / form.width, form.items), 1)};
  return {.source = kernel_source(workload),
          .name = form.tuned ? name + "_tuned" : name,
          .build_options = build_options(request.spec.type, form) +
                           (count_of(padded(range, form.local)) > INT32_MAX ? " -DLONG_RANGE" : ""),
          .global = padded(range, form.local),
          .local = form.local,
          .offset = request.offset};
}

}  // namespace

Array input_array(std::string name, Type type, uint64_t length, Generator contents) {
  return {.name = std::move(name), .type = type, .length = length, .initial = std::move(contents)};
}

Array output_array(std::string name, Type type, uint64_t length, std::vector<Generator> answers) {
  return {.name = std::move(name),
          .access = Access::write,
          .type = type,
          .length = length,
          .back_guard_bytes = 4 * KiB,
          .answers = std::move(answers)};
}

Job begin_job(const Workload& workload, const Request& request) {
  Job job;
  if (!request.device.is_host()) job.kernel = kernel_of(workload, request);
  job.host.items = request.count();
  job.host.threads = request.threads();
  job.host.balanced = request.form.balanced;
  if (request.form.balanced) job.host.grain = 128 * KiB;
  job.bytes = request.count() * size_of(request.spec.type) * workload.accesses;
  job.ops = request.count() * workload.ops.value_or(0);
  return job;
}

Generator generator_of_rows(uint64_t width, RowWriter write_row) {
  return [width, write_row = std::move(write_row)](void* out, uint64_t first, uint64_t count) {
    for (uint64_t done = 0, piece = 0; done < count; done += piece) {
      const uint64_t x = (first + done) % width;
      piece = std::min(width - x, count - done);
      write_row(static_cast<int32_t*>(out) + done, x, (first + done) / width, piece);
    }
  };
}

HostBody host_body_of(Generator sequence) {
  return [sequence = std::move(sequence)](std::span<void* const> arrays, uint64_t begin, uint64_t end) {
    sequence(static_cast<int32_t*>(arrays[0]) + begin, begin, end - begin);
  };
}

std::vector<Form> streaming_forms(const DeviceInfo& device, Type type) {
  const auto lanes = [&](uint64_t bytes) { return bytes / size_of(type); };
  if (device.is_host()) {
    std::vector<Form> forms;
    if (reference::has_streaming_stores) forms.push_back({.tuned = true, .streaming = true});
    if (device.kind == Kind::openmp) {
      forms.push_back({.tuned = true, .streaming = reference::has_streaming_stores, .balanced = true});
    }
    return forms;
  }
  // A CPU wants whole cache lines; a GPU wants 8 or 16 bytes from each of many neighbouring work-items.
  if (device.is_cpu()) {
    return {{.tuned = true, .width = lanes(64), .contiguous = true, .streaming = true},

            {.tuned = true, .width = lanes(64), .contiguous = true}};
  }
  return {{.tuned = true, .width = lanes(16)},
          {.tuned = true, .width = lanes(8)},
          {.tuned = true, .width = lanes(16), .streaming = true},

          {.tuned = true, .width = lanes(8), .items = 2},
          {.tuned = true, .width = lanes(16), .items = 2}};
}

}  // namespace clsweep
