// Workloads in which output element i follows from i, element i of each input, and perhaps a scalar.
#pragma once

#include <utility>

#include "workloads/common/building.hpp"

namespace clsweep {

enum class ScalarArgument {
  none,
  three,   // STREAM's factor
  random,  // follows from the seed
};

// The kernel's arguments are (inputs..., output, [scalar,] n).
// The reference is Reference::element<T>(i, inputs..., [scalar]).
template <class Reference, size_t Inputs, ScalarArgument Kind = ScalarArgument::none>
class Elementwise {
 public:
  static Job job(const Workload& workload, const Request& request) {
    return with_type(request.spec.type, [&]<class T>(T /*tag*/) {
      return typed_job<T>(workload, request, std::make_index_sequence<Inputs>());
    });
  }

 private:
  template <class T, class... Values>
  static T element(uint64_t i, T scalar, Values... inputs) {
    if constexpr (Kind == ScalarArgument::none) {
      return Reference::template element<T>(i, inputs...);
    } else {
      return Reference::template element<T>(i, inputs..., scalar);
    }
  }

  template <class T, size_t... K>
  static Job typed_job(const Workload& workload, const Request& request,
                       std::index_sequence<K...> /*inputs*/) {
    const Type type = request.spec.type;
    const uint64_t n = request.count();
    const std::array<reference::Random, Inputs> inputs = {reference::Random(request.seed, K)...};
    const T scalar =
        Kind == ScalarArgument::three ? T{3} : reference::Random(request.seed, Inputs).bounded<T>(0);

    const auto body = [=, streaming = request.form.has("STREAMING")](std::span<void* const> arrays,
                                                                     uint64_t begin, uint64_t end) {
      const std::array<const T*, Inputs> in = {static_cast<const T*>(arrays[K])...};
      const auto at = [=](uint64_t i) { return element<T>(i, scalar, in[K][i]...); };
      T* out = static_cast<T*>(arrays[Inputs]) + begin;
      if (streaming) return reference::generate_streaming(out, begin, end - begin, at);
      reference::generate(out, begin, end - begin, at);
    };

    Job job = begin_job(workload, request, host_loop(request, body));
    for (size_t k = 0; k != Inputs; ++k) {
      const auto contents = [random = inputs[k]](uint64_t i) { return random.template bounded<T>(i); };
      job.arguments.emplace_back(input_array({static_cast<char>('a' + k)}, type, n, generator_of(contents)));
    }
    const auto answer = [=](uint64_t i) {
      return element<T>(i, scalar, inputs[K].template bounded<T>(i)...);
    };
    job.arguments.emplace_back(computed_array(request, "out", n, generator_of(answer)));
    if (Kind != ScalarArgument::none) job.arguments.emplace_back(Scalar::of(scalar));
    job.arguments.emplace_back(Scalar::of(n));

    return job;
  }
};

}  // namespace clsweep
