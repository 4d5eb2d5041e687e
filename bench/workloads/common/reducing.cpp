#include "workloads/common/reducing.hpp"

namespace clsweep {

reference::SumOrder sum_order(const Request& request, Summing purpose) {
  const Form& form = request.form;
  const uint64_t n = request.count();
  if (!request.device.is_host()) return {n, form.width, form.items, count_of(form.local), form.contiguous};
  if (purpose == Summing::for_accuracy && !form.tuned)
    return {.n = n, .items = ceil_div(n, request.threads())};
  const uint64_t width = request.spec.type == Type::f64 ? host_lanes<double> : host_lanes<float>;
  return {.n = n, .width = width, .items = std::clamp<uint64_t>(n / width / request.threads(), 1, 256)};
}

std::vector<Form> reducing_forms(const DeviceInfo& device, Type type) {
  const auto lanes = [&](uint64_t bytes) { return bytes / size_of(type); };
  if (device.is_host()) return {{.tuned = true, .balanced = true}};
  // Barriers are dear on a CPU, so there one work-item takes a long stretch.
  if (device.is_cpu()) {
    return {{.tuned = true, .width = lanes(64), .items = 2048, .contiguous = true, .local = {1}},
            {.tuned = true, .width = lanes(64), .items = 16, .local = {64}}};
  }
  return {{.tuned = true, .width = lanes(16), .items = 4},
          {.tuned = true, .width = lanes(16), .items = 8},
          {.tuned = true, .width = lanes(16), .items = 16},
          {.tuned = true, .width = lanes(16), .items = 32}};
}

}  // namespace clsweep
