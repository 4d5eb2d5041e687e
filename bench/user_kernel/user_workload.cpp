#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "model/errors.hpp"
#include "user_kernel/arguments.hpp"
#include "user_kernel/geometry.hpp"
#include "user_kernel/range.hpp"

namespace clsweep {
namespace {

void require_launchable(const UserKernel& user, const Signature& signature, const Request& request,
                        const Extent& range) {
  if (const auto misfit = range_misfit(user, signature, range))
    throw Unsupported("With these macros " + *misfit + ".");
  if (const Extent required = required_local(user, signature);
      !required.empty() && request.spec.local != required)
    throw Unsupported(fmt::format("The kernel requires the local size {}.", extent_text(required)));
  require_fitting_groups(user, request.device, request.spec);
}

Job make_job(const UserKernel& user, const std::string& source, NpyFiles& files, const Request& request) {
  const Signature& signature = user.signature_for(request.spec.params);
  if (signature.failure) throw BuildFailure(user.with_own_name(*signature.failure));
  require_known_names(user, signature);
  if (!user.local.empty()) derived_local(user, request.device, request.spec);
  const Extent range = range_of(user, request.device, request.spec);
  const auto for_all = [&](double each) {
    return static_cast<uint64_t>(std::round(each * static_cast<double>(request.count())));
  };
  Job job{.steps = {Kernel{source, signature.kernel, user.options_for(request.spec.params),
                           padded(range, request.spec.local), request.spec.local, request.offset}},
          .bytes = for_all(user.bytes_per_element),
          .ops = for_all(user.ops_per_element),
          .check = user.expected.empty() ? Check::consistent : Check::verified};
  add_arguments({user, signature, request, files}, job);
  require_launchable(user, signature, request, range);
  return job;
}

}  // namespace

Workload user_workload(const std::shared_ptr<const UserKernel>& user) {
  const Signature& signature = user->any_signature();
  return {.name = signature.kernel,
          .group = Group::user,
          .types = {type_of(*user, signature)},
          .dimensions = static_cast<size_t>(user->dimensions),
          .accesses = static_cast<uint64_t>(std::count_if(
              signature.parameters.begin(), signature.parameters.end(), std::mem_fn(&Parameter::is_buffer))),
          .axes = user->macros,
          .job = [user, source = user->source(), files = std::make_shared<NpyFiles>()](
                     const Workload& /*self*/, const Request& request) {
            return make_job(*user, source, *files, request);
          }};
}

}  // namespace clsweep
