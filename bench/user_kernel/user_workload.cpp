#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "model/errors.hpp"
#include "user_kernel/binding.hpp"
#include "user_kernel/judging.hpp"
#include "user_kernel/range.hpp"

namespace clsweep {
namespace {

// What the checks of one case have seen so far.
using Evidence = Metrics;

// What the cases of one process share.
struct Shared {
  NpyFiles files;
  PassedContents passed;
};

void require_known_names(const UserKernel& user, const Signature& signature) {
  const auto require = [&](const char* option, const Assignments& given, const char* kind, auto fits_option) {
    for (const auto& [name, value] : given) {
      const auto named = [&name = name, &fits_option](const Parameter& p) {
        return p.name == name && fits_option(p);
      };
      if (std::any_of(signature.parameters.begin(), signature.parameters.end(), named)) continue;
      throw UsageError(fmt::format("--{} {}: {} has no such {}. Its arguments are {}", option, name,
                                   signature.kernel, kind, parameters_text(signature)));
    }
  };
  require("arg", user.arguments, "scalar or buffer", [](const Parameter& p) { return p.space != "local"; });
  require("length", user.lengths, "pointer", [](const Parameter& p) { return p.space != "private"; });
  require("expect", user.expected, "writable buffer", std::mem_fn(&Parameter::is_writable));
  require("reduce", user.reductions, "writable buffer", std::mem_fn(&Parameter::is_writable));
  if (std::none_of(signature.parameters.begin(), signature.parameters.end(),
                   std::mem_fn(&Parameter::is_writable))) {
    throw UsageError(
        fmt::format("{} has no writable global buffer, so nothing could show that it ran", signature.kernel));
  }
}

void add_judge(const Binder& binder, const Parameter& parameter, const std::shared_ptr<Shared>& shared,
               const std::shared_ptr<Evidence>& evidence, Array& array) {
  const UserKernel& user = binder.user;
  const Case& spec = binder.request.spec;
  const DeviceInfo& device = binder.request.device;
  const std::string& name = array.name;
  const VectorType format = binder.format_of(parameter);
  Judge judge{.criterion = {name,
                            {format, array.length, array.initial},
                            user.rtol,
                            user.atol,
                            user.reductions.contains(name),
                            contains(device.rounds_toward_zero, format.scalar),
                            contains(device.flushes_subnormals, format.scalar)},
              .answers = fmt::format("{}/{}-{}-{}-{}", user.scratch, name_of(spec.type),
                                     extent_text(spec.size), name, name_of(format.scalar))};
  judge.has_given_contents = user.arguments.contains(name);
  if (user.recalled.contains(name)) judge.recalled = user.recalled.at(name);
  if (user.expected.contains(name)) {
    judge.expected = binder.files.answer(user.expected.at(name), format);
    if (!judge.criterion.by_sum && judge.expected->count != array.length) {
      throw UsageError(
          fmt::format("'{}' has {} values, but {} has {}; change the file or the buffer's length. {}",
                      user.expected.at(name), judge.expected->count, name, array.length,
                      binder.length_text(parameter, array)));
    }
  }
  const bool fits_range =
      judge.criterion.by_sum || array.length == binder.request.count() * format.stored_lanes();
  const std::string misfit = judge.expected && !fits_range ? " " + binder.length_text(parameter, array) : "";
  array.judge = [=](std::span<const std::byte> contents) {
    Metrics found;
    try {
      found = judge(contents, shared->passed);
    } catch (const WrongOutput& wrong) {
      throw WrongOutput(wrong.what() + misfit);
    }
    for (const auto& [metric, value] : found) {
      if (metric.starts_with(answer_metric) && evidence->contains(metric) && evidence->at(metric) != value) {
        throw WrongOutput(fmt::format(
            "{} differs between two launches on the same input: the kernel may have a race.", name));
      }
      (*evidence)[metric] = value;
    }
  };
}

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

Job make_job(const UserKernel& user, const std::string& source, const std::shared_ptr<Shared>& shared,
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
  const Binder binder{user, signature, request, shared->files};
  const auto evidence = std::make_shared<Evidence>();
  for (const Parameter& parameter : signature.parameters) {
    Argument argument = binder.bind(parameter, static_cast<uint32_t>(job.arguments.size()));
    if (parameter.is_writable()) add_judge(binder, parameter, shared, evidence, std::get<Array>(argument));
    job.arguments.push_back(std::move(argument));
  }
  require_launchable(user, request);
  job.conclude = [evidence] {
    const auto changed = [](const auto& metric) {
      return metric.first.starts_with(changed_metric) && metric.second > 0;
    };
    if (std::none_of(evidence->begin(), evidence->end(), changed))
      throw WrongOutput("The launch changed no buffer, so nothing shows that it ran.");
    return Findings{.metrics = *evidence};
  };
  return job;
}

// That of the first output.
Type type_of(const Signature& signature) {
  const auto output = std::find_if(signature.parameters.begin(), signature.parameters.end(),
                                   std::mem_fn(&Parameter::is_writable));
  return output == signature.parameters.end() ? Type::f32
                                              : vector_type(output->type).value_or(VectorType{}).scalar;
}

// Whether an argument cannot be given without knowing the local size.
bool needs_local_size(const UserKernel& user, const Signature& signature) {
  for (const Parameter& parameter : signature.parameters) {
    const Assignments& given = parameter.space == "private" ? user.arguments : user.lengths;
    const auto expression = given.find(parameter.name);
    if (expression == given.end()
            ? parameter.space == "local"
            : mentions(expression->second, "local") || mentions(expression->second, "groups")) {
      return true;
    }
  }
  return false;
}

}  // namespace

Workload user_workload(const UserKernel& user) {
  const Signature& signature = user.any_signature();
  return {.name = signature.kernel,
          .group = Group::user,
          .types = {type_of(signature)},
          .dimensions = static_cast<size_t>(user.dimensions),
          .groups = needs_local_size(user, signature) ? Groups::on_device : Groups::any,
          .accesses = static_cast<uint64_t>(std::count_if(
              signature.parameters.begin(), signature.parameters.end(), std::mem_fn(&Parameter::is_buffer))),
          .axes = user.macros,
          .offered = [](const DeviceInfo& device, const Params& /*params*/) { return !device.is_host(); },
          .type_for = [user](const Params& params) { return type_of(user.signature_for(params)); },
          .element_for =
              [user](const Params& params) {
                const auto elements = range_elements(user, user.signature_for(params));
                return elements.empty() ? VectorType{type_of(user.signature_for(params))} : elements[0];
              },
          .required_local = [user](const Params& params) { return required_local(user, params); },
          .job = [user, source = user.source(), shared = std::make_shared<Shared>()](
                     const Workload& /*self*/,
                     const Request& request) { return make_job(user, source, shared, request); }};
}

}  // namespace clsweep
