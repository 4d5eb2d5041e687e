// The ways to cut a matrix product into tiles, for each kind of executor.
#pragma once

#include "reference/gemm.hpp"
#include "workloads/common/building.hpp"

namespace clsweep {

// Mesa's software GPU is a thousand times slower than the CPU that it runs on, and cuts a work-item's loops
// short where they are as long as a tile's.
inline bool is_llvmpipe(const DeviceInfo& device) { return device.name.starts_with("llvmpipe"); }

std::vector<Form> gemm_forms(const DeviceInfo& device, Type type);

HostLoop gemm_loop(const Request& request, const reference::Gemm& shape);

// Gives the tuned kernel a work-group for each tile, and whatever else follows from the tiles' shape.
void lay_out_tiles(const Request& request, const reference::Gemm& shape, Job& job);

}  // namespace clsweep
