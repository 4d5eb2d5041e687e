#include "workloads/common/transfers.hpp"

namespace clsweep {
namespace {

Job duplex_job(const Workload& /*self*/, const Request& request) {
  const Array up = transferred_array(request, "up", 0);
  const Array down = transferred_array(request, "down", 1);
  constexpr auto pinned = Copy::Memory::pinned;
  return {
      .arguments = {up, down},
      .steps = {Copy{.array = up.name, .direction = Copy::Direction::up, .memory = pinned, .blocking = false},
                Copy{.array = down.name,
                     .direction = Copy::Direction::down,
                     .memory = pinned,
                     .blocking = false,
                     .second_queue = true}},
      .bytes = up.data_bytes() + down.data_bytes(),
      .timer = Timer::wall};
}

}  // namespace

Workload declare_duplex() {
  return {.name = "duplex",
          .group = Group::transfer,
          .summary = "pinned copies to the device and from it at once, counted together",
          .role = Role::both_ways,
          .groups = Groups::none,
          .accesses = 2,
          .sizes = transfer_sizes,
          .offered = is_opencl,
          .job = duplex_job};
}

}  // namespace clsweep
