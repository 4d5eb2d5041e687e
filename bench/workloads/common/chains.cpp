#include "workloads/common/chains.hpp"

#include <memory>
#include <mutex>

#include "reference/fma.hpp"

namespace clsweep {
namespace {

using reference::Half;
using reference::Rounding;
using reference::Subnormals;

// Each element draws its start from this many, so the reference runs a few chains and still checks all.
constexpr uint32_t distinct_starts = 256;

template <class T>
using Table = std::array<T, distinct_starts>;

template <class T>
Table<T> starts(uint64_t seed) {
  const reference::Random random(seed, 1);
  Table<T> table{};
  for (uint32_t k = 0; k < distinct_starts; ++k) {
    if constexpr (std::is_same_v<T, Half>) {
      table[k] = Half::of(0.5 + random.unit<float>(k));
    } else if constexpr (std::is_integral_v<T>) {
      table[k] = random.bits(k) | 1;
    } else {
      table[k] = random.bounded<T>(k);
    }
  }
  return table;
}

template <class T>
Generator draw_from(const Table<T>& table, uint64_t seed, std::optional<uint32_t> shift = std::nullopt) {
  return [=, random = reference::Random(seed, 0)](void* out, uint64_t first, uint64_t count) {
    for (uint64_t i = first; i < first + count; ++i) {
      T value = table[random.bits(i) % distinct_starts];
      if constexpr (std::is_floating_point_v<T>) value = shift && (i >> *shift) % 2 == 1 ? -value : value;
      static_cast<T*>(out)[i - first] = value;
    }
  };
}

// The chains run at the first check: most of the search's candidates never get one.
template <class T, class... Manner>
Generator ends(uint64_t seed, uint64_t steps, std::optional<uint32_t> shift, Manner... manner) {
  struct Lazy {
    std::once_flag once;
    Generator generate;
  };
  return [=, lazy = std::make_shared<Lazy>()](void* out, uint64_t first, uint64_t count) {
    std::call_once(lazy->once, [&] {
      Table<T> table = starts<T>(seed);
      reference::run_chains(std::span<T>(table), steps, manner...);
      lazy->generate = draw_from(table, seed, shift);
    });
    lazy->generate(out, first, count);
  };
}

// The ends of the chains for every way in which the device may round them, the likeliest first.
template <class T>
std::vector<Generator> right_ends(const Request& request, uint64_t steps, std::optional<uint32_t> shift) {
  const bool toward_zero = contains(request.device.rounds_toward_zero, request.spec.type);
  std::vector<Generator> answers;
  if constexpr (std::is_same_v<T, Half>) {
    // Only these chains come near enough to zero to meet a subnormal.
    std::vector kinds = {Subnormals::kept};
    if (contains(request.device.flushes_subnormals, Type::f16))
      kinds.insert(kinds.end(),
                   {Subnormals::signed_zero, Subnormals::positive_zero, Subnormals::zero_when_read});
    for (const bool truncates : toward_zero ? std::vector{true, false} : std::vector{false}) {
      for (const Subnormals subnormals : kinds) {
        for (const Rounding rounding : {Rounding::fused, Rounding::separate, Rounding::through_float})
          answers.push_back(ends<T>(request.seed, steps, shift, rounding,
                                    reference::HalfArithmetic{truncates, subnormals}));
      }
    }
  } else {
    for (const Rounding rounding : {Rounding::fused, Rounding::separate}) {
      if (toward_zero)
        answers.push_back(as_device_rounds(request, ends<T>(request.seed, steps, shift, rounding)));
      answers.push_back(ends<T>(request.seed, steps, shift, rounding));
      if (std::is_integral_v<T>) break;
    }
  }
  return answers;
}

template <class T>
HostBody host_body(const Form& form, uint64_t steps) {
  const auto run = form.count("ITEMS") == 12  ? reference::host_chains<12, T>
                   : form.count("ITEMS") == 6 ? reference::host_chains<6, T>
                                              : reference::host_chains<1, T>;
  return [=, streaming = form.has("STREAMING")](std::span<void* const> arrays, uint64_t begin, uint64_t end) {
    run(static_cast<const T*>(arrays[0]) + begin, static_cast<T*>(arrays[1]) + begin, end - begin, steps,
        streaming);
  };
}

template <class T>
Job typed_job(const Workload& workload, const Request& request, uint64_t steps,
              std::optional<uint32_t> shift) {
  const uint64_t n = request.count();
  const uint64_t seed = request.seed;
  HostLoop loop = host_loop(request, {});
  if constexpr (!std::is_same_v<T, Half>) loop.body = host_body<T>(request.form, steps);
  // Whole blocks of every form, and few enough that taking the next costs nothing.
  loop.grain = 192 * std::max<uint64_t>(16 * KiB / steps, 1);

  Job job = begin_job(workload, request, std::move(loop));
  job.arguments = {input_array("in", request.spec.type, n, draw_from(starts<T>(seed), seed)),
                   output_array("out", request.spec.type, n, right_ends<T>(request, steps, shift)),
                   Scalar::of(static_cast<uint32_t>(steps))};
  if (shift) job.arguments.emplace_back(Scalar::of(*shift));
  job.arguments.emplace_back(Scalar::of(n));
  job.ops = n * steps * 2;
  job.conclude = [steps] { return Findings{.metrics = {{"steps", static_cast<double>(steps)}}}; };
  return job;
}

}  // namespace

Job chain_job(const Workload& workload, const Request& request, uint64_t steps,
              std::optional<uint32_t> shift) {
  const Type type = request.spec.type;
  if (type == Type::f16 && !request.device.is_host()) return typed_job<Half>(workload, request, steps, shift);
  return with_type(type, [&]<class T>(T /*tag*/) {
    return typed_job<std::conditional_t<std::is_integral_v<T>, uint32_t, T>>(workload, request, steps, shift);
  });
}

std::vector<Form> chain_forms(const DeviceInfo& device, Type type) {
  if (device.is_host()) return {host_form(device, 12, {"DYNAMIC"}), host_form(device, 6, {"DYNAMIC"})};
  // A CPU needs about ten registers of independent chains, and has sixteen or thirty-two. Integer and half
  // chains take two each.
  if (device.is_cpu()) {
    const uint64_t width = std::min<uint64_t>(64 / size_of(type), 16);
    const bool pairs = type == Type::i32 || type == Type::f16;
    return {vector_form(width, pairs ? 3 : 6, {"CONTIGUOUS"}, {8}),
            vector_form(width, 12, {"CONTIGUOUS"}, {8})};
  }
  // GPUs pack halves in pairs, and NVIDIA's compiler fails on half8.
  if (type == Type::f16) return {vector_form(2, 8), vector_form(2, 4)};
  return {vector_form(1, 8), vector_form(1, 4), vector_form(4, 2)};
}

SizeRange chain_sizes(const DeviceInfo& device, Type /*type*/, const Params& /*params*/) {
  return arithmetic_sizes(device.compute_units * (device.is_cpu() ? 48 * KiB : 256 * KiB));
}

}  // namespace clsweep
