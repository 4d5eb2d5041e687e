#include "workloads/common/transfers.hpp"

namespace clsweep {
namespace {

Job transfer_job(const Request& request, bool upload) {
  const Generator contents = with_type(request.spec.type, [&]<class T>(T /*tag*/) {
    return generator_of(
        [random = reference::Random(request.seed, 0)](uint64_t i) { return random.bounded<T>(i); });
  });
  // The source holds the contents; the destination is poisoned and then checked.
  Array data = output_array("data", request.spec.type, request.count(), {contents});
  data.access = Access::read_write;
  data.initial = contents;
  Job job{.arguments = {data}, .transfer = transfer_of(request.spec.params), .bytes = data.data_bytes()};
  job.timer = Timer::wall;
  job.transfer->upload = upload;
  job.transfer->download = !upload;
  return job;
}

}  // namespace

Workload declare_transfer(Direction direction) {
  const bool upload = direction == Direction::up;
  return {.name = upload ? "upload" : "download",
          .group = Group::transfer,
          .summary = upload ? "a copy from the host to the device" : "a copy from the device to the host",
          .groups = Groups::none,
          .accesses = 1,
          .axes = {{"mode", {"pageable", "pageable-nonblocking", "pinned", "pinned-nonblocking", "mapped"}}},
          .default_size =
              [](const DeviceInfo& device, Type type, const Params& /*params*/) {
                return std::min(memory_sized(device, type, 2), 256 * MiB / size_of(type));
              },
          .offered = is_opencl,
          .job = [upload](const Workload& /*self*/,
                          const Request& request) { return transfer_job(request, upload); }};
}

Transfer transfer_of(const Params& params) {
  const std::string& mode = params.at("mode");
  Transfer transfer{.blocking = !mode.ends_with("nonblocking")};
  if (mode.starts_with("pinned")) transfer.memory = Transfer::Memory::pinned;
  if (mode == "mapped") transfer.memory = Transfer::Memory::mapped;
  return transfer;
}

bool is_opencl(const DeviceInfo& device, const Params& /*params*/) { return !device.is_host(); }

}  // namespace clsweep
