// Workloads that add up their inputs, one partial sum for each work-group.
#pragma once

#include <utility>

#include "reference/reduction.hpp"
#include "workloads/common/building.hpp"

namespace clsweep {

enum class Summing {
  for_speed,     // short inputs whose products are exact; the hosts always use vectors
  for_accuracy,  // full-length inputs in [0, 1); a plain host keeps one running total per thread
};

// The hosts' lanes: four of the widest registers, to hide the latency of an addition.
template <class T>
constexpr size_t host_lanes = 256 / sizeof(T);

reference::SumOrder sum_order(const Request& request, Summing purpose);
std::vector<Form> reducing_forms(const DeviceInfo& device, Type type);

// The kernel's arguments are (inputs..., sums, scratch, n). The reference is Reference::term(inputs...).
template <class Reference, size_t Inputs, Summing Purpose = Summing::for_speed>
class Reducing {
 public:
  static Job job(const Workload& workload, const Request& request) {
    return with_type(request.spec.type, [&]<class T>(T /*tag*/) {
      return typed_job<T>(workload, request, std::make_index_sequence<Inputs>());
    });
  }

 private:
  template <class T>
  static T input(const reference::Random& random, uint64_t i) {
    return Purpose == Summing::for_speed ? random.coarse<T>(i) : random.unit<T>(i);
  }

  template <class T, size_t... K>
  static Job typed_job(const Workload& workload, const Request& request,
                       std::index_sequence<K...> /*inputs*/) {
    const Type type = request.spec.type;
    const reference::SumOrder order = sum_order(request, Purpose);
    const std::array<reference::Random, Inputs> inputs = {reference::Random(request.seed, K)...};

    const auto body = [order](std::span<void* const> arrays, uint64_t begin, uint64_t end) {
      const std::array<const T*, Inputs> in = {static_cast<const T*>(arrays[K])...};
      const auto term = [=](uint64_t i) { return Reference::term(in[K][i]...); };
      T* out = static_cast<T*>(arrays[Inputs]);
      if (order.width == 1) return reference::host_sums<1>(out, begin, end, order, term);
      reference::host_sums<host_lanes<T>>(out, begin, end, order, term);
    };
    HostLoop loop = host_loop(request, body);
    loop.items = order.groups();
    loop.grain = loop.dynamic ? 8 : 1;

    Job job = begin_job(workload, request, std::move(loop));
    for (size_t k = 0; k < Inputs; ++k) {
      const auto contents = [random = inputs[k]](uint64_t i) { return input<T>(random, i); };
      job.arguments.emplace_back(
          input_array({static_cast<char>('a' + k)}, type, order.n, generator_of(contents)));
    }
    const auto answer = [=](void* out, uint64_t first, uint64_t count) {
      const auto term = [=](uint64_t i) { return Reference::term(input<T>(inputs[K], i)...); };
      reference::replay_sums(static_cast<T*>(out), first, count, order, term);
    };
    Array sums = computed_array(request, "sums", order.groups(), answer);
    // The error that is reported is that of the first answer, so no other may pass.
    if (Purpose == Summing::for_accuracy) sums.close_answer = nullptr;
    sums.inputs_per_answer = order.span();
    job.arguments.emplace_back(std::move(sums));
    job.arguments.emplace_back(LocalMemory{order.local * sizeof(T)});
    job.arguments.emplace_back(Scalar::of(order.n));

    return job;
  }
};

}  // namespace clsweep
