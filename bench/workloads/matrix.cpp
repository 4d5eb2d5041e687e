#include <fmt/format.h>

#include <bit>
#include <future>

#include "reference/amx.hpp"
#include "reference/half.hpp"
#include "workloads/common/building.hpp"
#include "workloads/common/kernel_source.hpp"
#include "workloads/common/matrix_units.hpp"

namespace clsweep {
namespace {

using reference::Holder;

// Tiles take turns among this many sets of operands, so the reference is short and still checks every sum.
constexpr uint32_t kinds = 3;

// Every type but fp8 holds this, and 2^16 steps then keep the sums below 2^23.
constexpr int largest_strenuous_operand = 127;

using OperandSets = std::vector<reference::TileOperands>;

OperandSets operands_of(const MatrixInstruction& instruction, const Request& request) {
  const bool is_fp8 = instruction.type == Type::fp8;
  // AMX has registers for one A only, so nothing takes back what large operands add.
  const bool large = request.strenuous && !is_fp8 && instruction.shape.holder != Holder::cpu_tiles;
  OperandSets sets;
  for (uint32_t kind = 0; kind < kinds; ++kind) {
    sets.push_back(
        {instruction.shape, {request.seed, kind}, is_fp8 || large, large ? largest_strenuous_operand : 1});
  }
  return sets;
}

uint64_t bits_of(Type type, int value) {
  if (value == 0 || type == Type::i8) return static_cast<uint8_t>(value);
  if (type == Type::fp8) return value > 0 ? 0x38 : 0xB8;
  if (type == Type::f16) return reference::Half::of(value).bits;
  if (type == Type::f64) return std::bit_cast<uint64_t>(static_cast<double>(value));
  return std::bit_cast<uint32_t>(static_cast<float>(value)) >> (type == Type::bf16 ? 16 : 0);
}

Array operands_array(const MatrixInstruction& instruction, const OperandSets& sets) {
  const reference::TileShape shape = instruction.shape;
  const Generator bytes = [=](void* out, uint64_t first, uint64_t count) {
    for (uint64_t at = first; at < first + count; ++at) {
      const uint64_t element = at / shape.element_bytes;
      const int value =
          sets[element / shape.elements()].element(static_cast<uint32_t>(element % shape.elements()));
      static_cast<uint8_t*>(out)[at - first] =
          static_cast<uint8_t>(bits_of(instruction.type, value) >> 8 * (at % shape.element_bytes));
    }
  };
  // The forms of a search share arrays of the same name.
  return input_array("operands of " + instruction.name(), Type::u8,
                     uint64_t{kinds} * shape.elements() * shape.element_bytes, bytes);
}

Generator right_sums(const MatrixInstruction& instruction, const OperandSets& sets, uint64_t steps) {
  const uint64_t width = size_of(instruction.sum_type());
  const uint64_t sums = instruction.shape.sums();
  const auto work_out = [=] {
    std::vector<std::byte> tiles(kinds * sums * width);
    for (uint64_t at = 0; at < kinds * sums; ++at) {
      store_number(instruction.sum_type(), tiles, at,
                   sets[at / sums].sum(static_cast<uint32_t>(at % sums), steps));
    }
    return tiles;
  };
  return [=, tiles = std::async(std::launch::deferred, work_out).share()](void* out, uint64_t first,
                                                                          uint64_t count) {
    for (uint64_t done = 0, piece = 0; done < count; done += piece) {
      const uint64_t at = (first + done) % (kinds * sums);
      piece = std::min(kinds * sums - at, count - done);
      std::memcpy(static_cast<std::byte*>(out) + done * width, &tiles.get()[at * width], piece * width);
    }
  };
}

HostLoop tile_loop(const MatrixInstruction& instruction, const Request& request, uint64_t tiles) {
  const auto multiply =
      instruction.type == Type::i8 ? reference::multiply_tiles<true> : reference::multiply_tiles<false>;
  const auto body = [=, shape = instruction.shape, steps = request.form.steps](std::span<void* const> arrays,
                                                                               uint64_t begin, uint64_t end) {
    const uint64_t a_bytes = uint64_t{shape.a_elements()} * shape.element_bytes;
    for (uint64_t tile = begin; tile < end; ++tile) {
      const std::byte* a =
          static_cast<const std::byte*>(arrays[0]) + tile % kinds * shape.elements() * shape.element_bytes;
      multiply(a, a + 2 * a_bytes, static_cast<std::byte*>(arrays[1]) + tile * shape.sums() * 4, steps);
    }
  };
  return {.body = body, .items = tiles, .grain = 1, .dynamic = true, .threads = request.threads()};
}

Job matrix_job(const Workload& workload, const Request& request) {
  const std::vector<MatrixInstruction> known = matrix_instructions(request.device, request.spec.type);
  const auto instruction =
      std::find_if(known.begin(), known.end(), [&](auto& one) { return one.name() == request.form.label; });
  if (instruction == known.end())
    throw Unsupported(no_matrix_instruction_text(request.device, request.spec.type));
  const reference::TileShape& shape = instruction->shape;
  const uint64_t steps = request.form.steps;

  // The size is the number of sums, rounded up to whole tiles and work-groups.
  uint64_t tiles = ceil_div(request.count(), shape.sums());
  Job job;
  if (request.device.is_host()) {
    job.steps = {tile_loop(*instruction, request, tiles)};
  } else {
    const bool wgmma = shape.holder == Holder::warp_group;
    const uint64_t holders = wgmma ? 128 : 32;
    const Extent global = padded({tiles * holders}, request.form.local);
    tiles = global[0] / holders;
    job.steps = {Kernel{.source = kernel_source(workload),
                        .name = workload.name,
                        .build_options = fmt::format("{} -DKINDS={}", instruction->build_options(), kinds),
                        .global = global,
                        .local = request.form.local,
                        .ptx_target = wgmma ? "sm_90a" : ""}};
  }
  const uint64_t sums = tiles * shape.sums();
  const OperandSets sets = operands_of(*instruction, request);
  job.arguments = {
      operands_array(*instruction, sets),
      output_array("sums", instruction->sum_type(), sums, {right_sums(*instruction, sets, steps)}),
      Scalar::of(static_cast<uint32_t>(steps))};
  job.ops = sums * steps * 2 * shape.depth;
  job.conclude = [steps] { return Findings{.metrics = {{"steps", static_cast<double>(steps)}}}; };
  return job;
}

std::vector<Form> matrix_forms(const DeviceInfo& device, Type type) {
  std::vector<Form> forms;
  for (const MatrixInstruction& instruction : matrix_instructions(device, type))
    forms.push_back({.tuned = true, .local = {128}, .label = instruction.name()});
  // Its job says why there is none.
  if (forms.empty()) forms.push_back({.tuned = true});
  return forms;
}

// A device that will be skipped has no say in the common size.
SizeRange matrix_sizes(const DeviceInfo& device, Type type, const Params& /*params*/) {
  const std::vector<MatrixInstruction> known = matrix_instructions(device, type);
  if (known.empty()) return {1, KiB, UINT64_MAX};
  uint64_t sums = (device.is_host() ? 32 : 96) * KiB;
  // A compute unit has the registers for three of wgmma's tiles. If more were waiting, a faster unit would
  // often take one too many, and the launch would last a whole tile longer.
  if (const reference::TileShape& shape = known.front().shape; shape.holder == Holder::warp_group)
    sums = uint64_t{3} * shape.sums();
  return arithmetic_sizes(device.compute_units * sums);
}

}  // namespace

Workload declare_matrix() {
  return {.name = "matrix",
          .group = Group::compute,
          .summary = "the peak rate of the matrix units, in a short burst",
          .role = Role::matrix_units,
          .caveat =
              "This is a short burst on inputs of -1, 0 and 1. Sustained work on real data draws more power, "
              "and may run slower.",
          .coverage = {.rank = 62, .named_types = {Type::bf16, Type::tf32, Type::f64, Type::i8, Type::fp8}},
          .types = {Type::f16, Type::bf16, Type::tf32, Type::f64, Type::i8, Type::fp8},
          .accesses = 1,
          .ops = std::nullopt,
          .steps = 4096,
          .longest_launch_seconds = 0.01,
          .sizes = matrix_sizes,
          .forms = matrix_forms,
          .has_plain_form = false,
          .job = matrix_job};
}

}  // namespace clsweep
