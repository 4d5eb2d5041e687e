#include "workloads/common/matrix_units.hpp"

#include <fmt/format.h>

#include "platform/machine.hpp"

namespace clsweep {
namespace {

using reference::Holder;

// The one generation with wgmma.
constexpr uint64_t hopper = 90;

constexpr MatrixInstruction instruction(Type type, Holder holder, uint32_t rows, uint32_t depth,
                                        uint64_t since = 0) {
  return {type, {holder, rows, depth, static_cast<uint32_t>(size_of(type))}, since};
}

// From the PTX manual's notes on each instruction's targets. For each type, the newest first.
constexpr std::array mma_sync = {
    instruction(Type::f16, Holder::warp, 16, 16, 80),      instruction(Type::f16, Holder::warp, 16, 8, 75),
    instruction(Type::f16, Holder::quad_pairs, 32, 4, 70), instruction(Type::bf16, Holder::warp, 16, 16, 80),
    instruction(Type::tf32, Holder::warp, 16, 8, 80),      instruction(Type::f64, Holder::warp, 16, 4, 90),
    instruction(Type::f64, Holder::warp, 8, 4, 80),        instruction(Type::i8, Holder::warp, 16, 32, 80),
    instruction(Type::i8, Holder::warp, 8, 16, 75),        instruction(Type::fp8, Holder::warp, 16, 32, 89)};

std::string ptx_type(Type type) {
  if (type == Type::fp8) return "e4m3";
  return is_float(type) ? info_of(type).name : fmt::format("s{}", 8 * size_of(type));
}

std::string shape_text(const reference::TileShape& shape) {
  if (shape.holder == Holder::quad_pairs) return "m8n8k4";
  return fmt::format("m{}n{}k{}", shape.rows, shape.holder == Holder::warp ? 8 : shape.columns(),
                     shape.depth);
}

}  // namespace

std::string MatrixInstruction::name() const {
  if (shape.holder == Holder::cpu_tiles) return type == Type::i8 ? "AMX tdpbssd" : "AMX tdpbf16ps";
  return (shape.holder == Holder::warp_group ? "wgmma." : "mma.sync.") + shape_text(shape);
}

std::string MatrixInstruction::build_options() const {
  const std::string types = fmt::format("{0}.{1}.{1}", ptx_type(sum_type()), ptx_type(type));
  const std::string options = fmt::format("-DT={} -DINSTRUCTION=", info_of(sum_type()).opencl_name);
  if (shape.holder == Holder::warp_group) {
    // Floats can be negated, and those of 16 bits transposed too.
    const int modifiers = !is_float(type) ? 0 : size_of(type) == 2 ? 4 : 2;
    return fmt::format("{}wgmma.mma_async.sync.aligned.{}.{} -DMODIFIERS={}", options, shape_text(shape),
                       types, modifiers);
  }
  const uint32_t in_a_register = 32 * shape.packed();
  return fmt::format("{}mma.sync.aligned.{}.row.col.{}.{} -DA_REGISTERS={} -DB_REGISTERS={} -DD_REGISTERS={}",
                     options, shape_text(shape), types, ptx_type(sum_type()),
                     shape.a_elements() / in_a_register, shape.b_elements() / 8 / in_a_register,
                     shape.sums() / 8 / 32);
}

std::vector<MatrixInstruction> matrix_instructions(const DeviceInfo& device, Type type) {
  std::vector<MatrixInstruction> found;
  const auto in_bytes = [&](uint64_t bytes) { return static_cast<uint32_t>(bytes / size_of(type)); };
  if (device.is_host() && (type == Type::bf16 || type == Type::i8) && machine::allow_tile_registers())
    found.push_back(instruction(type, Holder::cpu_tiles, 32, in_bytes(64)));
  if (device.compute_capability == hopper && type != Type::f64)
    found.push_back(instruction(type, Holder::warp_group, 64, in_bytes(32), hopper));
  const auto* newest =
      std::find_if(mma_sync.begin(), mma_sync.end(), [&](const MatrixInstruction& candidate) {
        return candidate.type == type && device.compute_capability >= candidate.least_capability;
      });
  if (newest != mma_sync.end()) found.push_back(*newest);
  return found;
}

std::string no_matrix_instruction_text(const DeviceInfo& device, Type type) {
  if (device.is_host()) {
    return machine::allow_tile_registers()
               ? "On a CPU's matrix units (AMX), clsweep measures bf16 and i8 only."
               : "The CPU has no AMX matrix units that programs may use.";
  }
  if (device.compute_capability == 0) return "Through OpenCL, clsweep reaches only NVIDIA's matrix units.";
  return fmt::format("At compute capability {}.{}, NVIDIA's mma.sync does not take {}.",
                     device.compute_capability / 10, device.compute_capability % 10, name_of(type));
}

}  // namespace clsweep
