#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "model/errors.hpp"
#include "user_kernel/arguments.hpp"
#include "user_kernel/range.hpp"

namespace clsweep {
namespace {

Extent required_local(const UserKernel& user, const Params& params) {
  Extent required = user.signature_for(params).required_local;
  if (required.empty()) return required;
  if (count_of(required) !=
      count_of({required.begin(), required.begin() + static_cast<ptrdiff_t>(user.dimensions)})) {
    throw UsageError(fmt::format("the kernel requires groups of {}; give --size as many dimensions",
                                 extent_text(required)));
  }
  required.resize(user.dimensions);
  return required;
}

void require_launchable(const UserKernel& user, const Request& request) {
  const Extent& local = request.form.local;
  if (const auto misfit = range_misfit(user.signature_for(request.spec.params), request.spec.size))
    throw Unsupported("With these macros " + *misfit + ".");
  if (const Extent required = required_local(user, request.spec.params);
      !required.empty() && local != required) {
    throw Unsupported(fmt::format("The kernel requires the local size {}.", extent_text(required)));
  }
  if (!user.pad && padded(request.spec.size, local) != request.spec.size) {
    throw Unsupported(fmt::format(
        "The local size {} does not divide the size {}. If the kernel checks its bounds, give --pad.",
        extent_text(local), extent_text(request.spec.size)));
  }
}

Job make_job(const UserKernel& user, const std::string& source, const std::shared_ptr<SharedByCases>& shared,
             const Request& request) {
  const Signature& signature = user.signature_for(request.spec.params);
  if (signature.failure) throw BuildFailure(user.with_own_name(*signature.failure));
  require_known_names(user, signature);
  const auto for_all = [&](double each) {
    return static_cast<uint64_t>(std::round(each * static_cast<double>(request.count())));
  };
  Job job{.steps = {Kernel{source, signature.kernel, user.options_for(request.spec.params),
                           padded(request.spec.size, request.form.local), request.form.local}},
          .bytes = for_all(user.bytes_per_element),
          .ops = for_all(user.ops_per_element),
          .check = user.expected.empty() ? Check::consistent : Check::verified};
  add_arguments({user, signature, request, shared->files}, shared, job);
  require_launchable(user, request);
  return job;
}

}  // namespace

Workload user_workload(const UserKernel& user) {
  const Signature& signature = user.any_signature();
  return {.name = signature.kernel,
          .group = Group::user,
          .types = {type_of(user, signature)},
          .dimensions = static_cast<size_t>(user.dimensions),
          .groups = needs_local_size(user, signature) ? Groups::on_device : Groups::any,
          .accesses = static_cast<uint64_t>(std::count_if(
              signature.parameters.begin(), signature.parameters.end(), std::mem_fn(&Parameter::is_buffer))),
          .axes = user.macros,
          .offered = [](const DeviceInfo& device, const Params& /*params*/) { return !device.is_host(); },
          .type_for = [user](const Params& params) { return type_of(user, user.signature_for(params)); },
          .element_for =
              [user](const Params& params) {
                const auto elements = range_elements(user, user.signature_for(params));
                return elements.empty() ? VectorType{type_of(user, user.signature_for(params))} : elements[0];
              },
          .required_local = [user](const Params& params) { return required_local(user, params); },
          .job = [user, source = user.source(), shared = std::make_shared<SharedByCases>()](
                     const Workload& /*self*/,
                     const Request& request) { return make_job(user, source, shared, request); }};
}

}  // namespace clsweep
