#include "workloads/common/reducing.hpp"

namespace clsweep {

reference::SumOrder sum_order(const Request& request, Summing purpose) {
  const Form& form = request.form;
  const uint64_t n = request.count();
  if (!request.device.is_host())
    return {n, form.count("WIDTH"), form.count("ITEMS"), count_of(form.local), form.has("CONTIGUOUS")};
  if (purpose == Summing::for_accuracy && !form.tuned)
    return {.n = n, .items = ceil_div(n, request.threads())};
  const uint64_t width = request.spec.type == Type::f64 ? host_lanes<double> : host_lanes<float>;
  return {.n = n, .width = width, .items = std::clamp<uint64_t>(n / width / request.threads(), 1, 256)};
}

std::vector<Form> reducing_forms(const DeviceInfo& device, Type type) {
  const auto lanes = [&](uint64_t bytes) { return bytes / size_of(type); };
  if (device.is_host()) return {host_form(device, 1, {"DYNAMIC"})};
  // Barriers are dear on a CPU, so there one work-item takes a long stretch.
  if (device.is_cpu()) {
    return {vector_form(lanes(64), 2048, {"CONTIGUOUS"}, {1}), vector_form(lanes(64), 16, {}, {64})};
  }
  return {vector_form(lanes(16), 4), vector_form(lanes(16), 8), vector_form(lanes(16), 16),
          vector_form(lanes(16), 32)};
}

}  // namespace clsweep
