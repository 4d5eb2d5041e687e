#include "workloads/common/building.hpp"

#include <fmt/format.h>

#include <cfenv>

#include "workloads/common/kernel_source.hpp"

namespace clsweep {
namespace {

std::string build_options(Type type, const Form& form) {
  std::string options = fmt::format("-DT={}", info_of(type).opencl_name);
  for (const auto& [name, value] : form.values) options += fmt::format(" -D{}={}", name, value);
  return options;
}

Kernel kernel_of(const Workload& workload, const Request& request) {
  const Form& form = request.form;
  const std::string& name = workload.kernel_name.empty() ? workload.name : workload.kernel_name;
  Extent range = request.spec.size;
  for (size_t d = 0; d < request.offset.size(); ++d) range[d] -= request.offset[d];
  if (form.tuned)
    range = {std::max<uint64_t>(ceil_div(range[0] / form.count("WIDTH"), form.count("ITEMS")), 1)};
  std::string source = kernel_source(workload);
  // An embedded device may lack 64-bit integers. Its arguments are narrowed to match: see Scalar.
  for (size_t at = 0; !request.device.int64 && (at = source.find("ulong", at)) != std::string::npos;)
    source.replace(at, 5, "uint");
  return {.source = std::move(source),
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

Generator as_device_rounds(const Request& request, Generator sequence) {
  if (!contains(request.device.rounds_toward_zero, request.spec.type)) return sequence;
  return [sequence = std::move(sequence)](void* out, uint64_t first, uint64_t count) {
    std::fesetround(FE_TOWARDZERO);
    sequence(out, first, count);
    std::fesetround(FE_TONEAREST);
  };
}

Array computed_array(const Request& request, std::string name, uint64_t length, const Generator& answer) {
  Array array = output_array(std::move(name), request.spec.type, length, {as_device_rounds(request, answer)});
  // Conversions may round to nearest even where arithmetic does not.
  if (contains(request.device.rounds_toward_zero, array.type)) array.close_answer = answer;
  return array;
}

HostLoop host_loop(const Request& request, HostBody body) {
  const bool dynamic = request.form.has("DYNAMIC");
  return {std::move(body), request.count(), dynamic ? 128 * KiB : 64, dynamic, request.threads()};
}

Job begin_job(const Workload& workload, const Request& request, HostLoop loop) {
  Job job;
  job.steps = {request.device.is_host() ? Step(std::move(loop)) : Step(kernel_of(workload, request))};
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

Form vector_form(uint64_t width, uint64_t items, const std::vector<std::string>& switches, Extent local) {
  Form form{.tuned = true, .values = {{"WIDTH", width}, {"ITEMS", items}}, .local = std::move(local)};
  for (const std::string& name : switches) form.values[name] = 1;
  return form;
}

Form host_form(const DeviceInfo& device, uint64_t items, std::vector<std::string> switches) {
  if (device.kind != Kind::openmp) std::erase(switches, "DYNAMIC");
  if (!reference::has_streaming_stores) std::erase(switches, "STREAMING");
  return vector_form(1, items, switches);
}

std::vector<Form> streaming_forms(const DeviceInfo& device, Type type) {
  const auto lanes = [&](uint64_t bytes) { return bytes / size_of(type); };
  if (device.is_host()) {
    std::vector<Form> forms;
    if (reference::has_streaming_stores) forms.push_back(host_form(device, 1, {"STREAMING"}));
    if (device.kind == Kind::openmp) forms.push_back(host_form(device, 1, {"STREAMING", "DYNAMIC"}));
    return forms;
  }
  // A CPU wants whole cache lines; a GPU wants 8 or 16 bytes from each of many neighbouring work-items.
  if (device.is_cpu()) {
    return {vector_form(lanes(64), 1, {"CONTIGUOUS", "STREAMING"}),
            vector_form(lanes(64), 1, {"CONTIGUOUS"})};
  }
  return {vector_form(lanes(16), 1), vector_form(lanes(8), 1), vector_form(lanes(16), 1, {"STREAMING"}),
          vector_form(lanes(8), 2), vector_form(lanes(16), 2)};
}

}  // namespace clsweep
