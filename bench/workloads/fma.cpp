#include "workloads/common/chains.hpp"

namespace clsweep {

Workload declare_fma() {
  return {.name = "fma",
          .group = Group::compute,
          .summary = "the peak multiply-add rate: each element runs a long chain",
          .role = Role::arithmetic,
          .coverage = {.rank = 60,
                       .types = {Type::f32, Type::f64, Type::i32, Type::f16},
                       .named_types = {Type::i8, Type::i16, Type::i64}},
          .types = {Type::f32, Type::f64, Type::i32, Type::f16, Type::i8, Type::i16, Type::i64},
          .accesses = 2,
          .ops = std::nullopt,
          .kernel_name = "multiply_add",
          .steps = 8192,
          .sizes = chain_sizes,
          .forms = chain_forms,
          .job = [](const Workload& self, const Request& request) {
            return chain_job(self, request, request.form.steps);
          }};
}

}  // namespace clsweep
