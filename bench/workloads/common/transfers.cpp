#include "workloads/common/transfers.hpp"

namespace clsweep {
namespace {

Job transfer_job(const Request& request, Copy::Direction direction) {
  const Array data = transferred_array(request, "data", 0);
  return {.arguments = {data},
          .steps = {copy_step(data, direction, request.spec.params)},
          .bytes = data.data_bytes(),
          .timer = Timer::wall};
}

}  // namespace

Array transferred_array(const Request& request, std::string name, uint32_t stream) {
  const Generator contents = with_type(request.spec.type, [&]<class T>(T /*tag*/) {
    return generator_of(
        [random = reference::Random(request.seed, stream)](uint64_t i) { return random.bounded<T>(i); });
  });
  Array data = output_array(std::move(name), request.spec.type, request.count(), {contents});
  data.access = Access::read_write;
  data.initial = contents;
  return data;
}

SizeRange transfer_sizes(const DeviceInfo& device, Type type, const Params& /*params*/) {
  const SizeRange in_memory = memory_sizes(device, type, 2);
  const uint64_t peak = std::min(in_memory.peak, 256 * MiB / size_of(type));
  return {peak, peak, in_memory.most};
}

Workload declare_transfer(Copy::Direction direction) {
  const bool up = direction == Copy::Direction::up;
  return {.name = up ? "upload" : "download",
          .group = Group::transfer,
          .summary = up ? "a copy from the host to the device" : "a copy from the device to the host",
          .role = up ? Role::upload : Role::download,
          .coverage = {.rank = up ? 70U : 80U, .params = {{"mode", "pinned"}}},
          .groups = Groups::none,
          .accesses = 1,
          .axes = {{"mode", {"pageable", "pageable-nonblocking", "pinned", "pinned-nonblocking", "mapped"}}},
          .sizes = transfer_sizes,
          .offered = is_opencl,
          .job = [direction](const Workload& /*self*/, const Request& request) {
            return transfer_job(request, direction);
          }};
}

Copy copy_step(const Array& array, Copy::Direction direction, const Params& params) {
  const std::string& mode = params.at("mode");
  Copy copy{.array = array.name, .direction = direction, .blocking = !mode.ends_with("nonblocking")};
  if (mode.starts_with("pinned")) copy.memory = Copy::Memory::pinned;
  if (mode == "mapped") copy.memory = Copy::Memory::mapped;
  return copy;
}

bool is_opencl(const DeviceInfo& device, const Params& /*params*/) { return !device.is_host(); }

}  // namespace clsweep
