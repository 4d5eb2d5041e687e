#include "workloads/common/chains.hpp"

#include <fmt/format.h>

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
      table[k] = static_cast<T>(uint64_t{random.bits(k + distinct_starts)} << 32 | random.bits(k) | 1);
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
template <class T>
Generator ends_after(std::function<void(std::span<T>)> run, uint64_t seed, std::optional<uint32_t> shift) {
  struct Lazy {
    std::once_flag once;
    Generator generate;
  };
  return
      [=, run = std::move(run), lazy = std::make_shared<Lazy>()](void* out, uint64_t first, uint64_t count) {
        std::call_once(lazy->once, [&] {
          Table<T> table = starts<T>(seed);
          run(table);
          lazy->generate = draw_from(table, seed, shift);
        });
        lazy->generate(out, first, count);
      };
}

template <class T, class... Manner>
Generator ends(uint64_t seed, uint64_t steps, std::optional<uint32_t> shift, Manner... manner) {
  return ends_after<T>([=](std::span<T> values) { reference::run_chains(values, steps, manner...); }, seed,
                       shift);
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
HostChains<T> multiply_adds_on_host(const Form& form) {
  if constexpr (std::is_same_v<T, Half>) {
    return nullptr;
  } else {
    return form.count("ITEMS") == 12  ? reference::host_chains<12, T>
           : form.count("ITEMS") == 6 ? reference::host_chains<6, T>
                                      : reference::host_chains<1, T>;
  }
}

// All but the count of operations. The arrays are of `type`, which T stores.
template <class T>
Job job_of_chains(const Workload& workload, const Request& request, Type type, uint64_t steps,
                  std::optional<uint32_t> shift, std::vector<Generator> answers, HostChains<T> on_host) {
  const uint64_t n = request.count();
  const bool streaming = request.form.has("STREAMING");
  HostLoop loop = host_loop(request, [=](std::span<void* const> arrays, uint64_t begin, uint64_t end) {
    on_host(static_cast<const T*>(arrays[0]) + begin, static_cast<T*>(arrays[1]) + begin, end - begin, steps,
            streaming);
  });
  // Whole blocks of every form: so many that taking the next grain costs nothing, as long as each thread
  // still gets 16 grains.
  const uint64_t block = sizeof(T) < 4 ? 384 : 192;
  const uint64_t blocks = std::min(16 * KiB / steps, n / (block * 16 * request.threads()));
  loop.grain = block * std::max<uint64_t>(blocks, 1);

  Job job = begin_job(workload, request, std::move(loop));
  job.arguments = {input_array("in", type, n, draw_from(starts<T>(request.seed), request.seed)),
                   output_array("out", type, n, std::move(answers)),
                   Scalar::of(static_cast<uint32_t>(steps))};
  if (shift) job.arguments.emplace_back(Scalar::of(*shift));
  job.arguments.emplace_back(Scalar::of(n));
  job.conclude = [steps] { return Findings{.metrics = {{"steps", static_cast<double>(steps)}}}; };
  return job;
}

// The same form with its chains in wider registers, and narrowed at the end.
Form held_in(uint64_t bits, Form form) {
  form.label = fmt::format("{}, in {}-bit registers", form.name(), bits);
  form.values["HELD_BITS"] = bits;
  return form;
}

}  // namespace

Job chain_job(const Workload& workload, const Request& request, uint64_t steps,
              std::optional<uint32_t> shift) {
  const Type type = request.spec.type;
  const auto job_in = [&]<class T>(T /*tag*/) {
    Job job = job_of_chains<T>(workload, request, type, steps, shift, right_ends<T>(request, steps, shift),
                               multiply_adds_on_host<T>(request.form));
    job.ops = request.count() * steps * 2;
    return job;
  };
  if (type == Type::i64 && !request.device.int64)
    throw Unsupported("The device lacks 64-bit integers: it does not list cles_khr_int64.");
  if (type == Type::i8) return job_in(uint8_t{});
  if (type == Type::i16) return job_in(uint16_t{});
  if (type == Type::i64) return job_in(uint64_t{});
  if (type == Type::f16 && !request.device.is_host()) return job_in(Half{});
  return with_type(type, [&]<class T>(T /*tag*/) {
    return job_in(std::conditional_t<std::is_integral_v<T>, uint32_t, T>{});
  });
}

Job word_chain_job(const Workload& workload, const Request& request, WordChains reference,
                   HostChains<uint32_t> on_host) {
  const uint64_t steps = request.form.steps;
  const auto run = [=](std::span<uint32_t> values) { reference(values, steps); };
  return job_of_chains<uint32_t>(workload, request, Type::u32, steps, std::nullopt,
                                 {ends_after<uint32_t>(run, request.seed, std::nullopt)}, on_host);
}

std::vector<Form> chain_forms(const DeviceInfo& device, Type type) {
  if (device.is_host()) {
    const auto form = [&](uint64_t items) {
      const Form own = host_form(device, items, {"DYNAMIC"});
      return type == Type::i8 ? held_in(16, own) : own;
    };
    return {form(12), form(6)};
  }
  // A CPU needs about ten registers of independent chains, and has sixteen or thirty-two. Integer and half
  // chains take two each.
  if (device.is_cpu()) {
    const auto form = [&](uint64_t items) {
      return vector_form(std::min<uint64_t>(64 / size_of(type), 16), items, {"CONTIGUOUS"}, {8});
    };
    // Arm multiplies vectors of bytes, and x86 does not.
    if (type == Type::i8) return {held_in(16, form(12)), form(12), held_in(16, form(6))};
    const bool pairs = !is_float(type) || type == Type::f16;
    return {form(pairs ? 3 : 6), form(12)};
  }
  // GPUs pack halves in pairs, and NVIDIA's compiler fails on half8.
  if (type == Type::f16) return {vector_form(2, 8), vector_form(2, 4)};
  // Some pack narrow integers too, some have narrow registers, and some have neither.
  if (size_of(type) < 4)
    return {held_in(32, vector_form(1, 8)), vector_form(4 / size_of(type), 4), vector_form(1, 8)};
  if (type == Type::i64) return {vector_form(1, 4), vector_form(1, 2)};
  return {vector_form(1, 8), vector_form(1, 4), vector_form(4, 2)};
}

SizeRange chain_sizes(const DeviceInfo& device, Type /*type*/, const Params& /*params*/) {
  return arithmetic_sizes(device.compute_units * (device.is_cpu() ? 48 * KiB : 256 * KiB));
}

}  // namespace clsweep
