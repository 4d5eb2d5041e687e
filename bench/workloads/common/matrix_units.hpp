// The instructions of matrix units, and which of them a device has.
#pragma once

#include "model/device.hpp"
#include "reference/matrix.hpp"

namespace clsweep {

struct MatrixInstruction {
  Type type = Type::f16;
  reference::TileShape shape;
  uint64_t least_capability = 0;  // of NVIDIA's generations

  // "mma.sync.m16n8k16"
  [[nodiscard]] std::string name() const;

  // What kernels/matrix.cl needs to know.
  [[nodiscard]] std::string build_options() const;

  [[nodiscard]] Type sum_type() const {
    return type == Type::f64 ? type : is_float(type) ? Type::f32 : Type::i32;
  }
};

// The fastest first.
std::vector<MatrixInstruction> matrix_instructions(const DeviceInfo& device, Type type);

// Why there are none.
std::string no_matrix_instruction_text(const DeviceInfo& device, Type type);

}  // namespace clsweep
