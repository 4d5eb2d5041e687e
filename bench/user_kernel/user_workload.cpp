#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "model/errors.hpp"
#include "user_kernel/binding.hpp"
#include "user_kernel/judging.hpp"

namespace clsweep {
namespace {

// What the checks of one case have seen so far.
struct Evidence {
  bool changed = false;
  std::map<std::string, double> answers;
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

bool differs_from_start(const Generator& initial, uint64_t element_bytes, std::span<const std::byte> got) {
  std::vector<std::byte> start(64 * KiB);
  for (size_t at = 0; at < got.size(); at += start.size()) {
    const size_t bytes = std::min(start.size(), got.size() - at);
    initial(start.data(), at / element_bytes, bytes / element_bytes);
    if (std::memcmp(start.data(), &got[at], bytes) != 0) return true;
  }
  return false;
}

void add_judge(const Binder& binder, const Parameter& parameter, const std::shared_ptr<Evidence>& evidence,
               Array& array) {
  const UserKernel& user = binder.user;
  const VectorType format = binder.format_of(parameter);
  const Tolerance usual = default_tolerance(format.scalar);
  const Criterion criterion{array.name,
                            format,
                            {user.rtol.value_or(usual.relative), user.atol.value_or(usual.absolute)},
                            user.reductions.contains(array.name)};
  std::shared_ptr<const Numbers> expected;
  if (user.expected.contains(array.name)) {
    expected = binder.files.for_buffer(user.expected.at(array.name), format, false);
    if (!criterion.by_sum && expected->count() != array.length) {
      throw UsageError(fmt::format("'{}' has {} values, but {} has {}; change the file, --size or --length",
                                   user.expected.at(array.name), expected->count(), array.name,
                                   array.length));
    }
  }
  const Case& spec = binder.request.spec;
  const std::string stored =
      fmt::format("{}/{}-{}-{}", user.scratch, name_of(spec.type), extent_text(spec.size), array.name);
  array.judge = [=, initial = array.initial](std::span<const std::byte> got) {
    evidence->changed = evidence->changed || differs_from_start(initial, size_of(format.scalar), got);
    if (expected) {
      if (const auto difference = criterion.difference(got, *expected)) throw WrongOutput(*difference);
    } else {
      const double answer = classify_answer(stored, criterion, got);
      if (evidence->answers.emplace(std::string(answer_metric) + criterion.buffer, answer).first->second !=
          answer) {
        throw WrongOutput(
            fmt::format("{} differs between two launches on the same input: the kernel may have a race.",
                        criterion.buffer));
      }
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

Job make_job(const UserKernel& user, const std::string& source, NpyFiles& files, const Request& request) {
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
  const Binder binder{user, signature, request, files};
  const auto evidence = std::make_shared<Evidence>();
  for (const Parameter& parameter : signature.parameters) {
    Argument argument = binder.bind(parameter, static_cast<uint32_t>(job.arguments.size()));
    if (parameter.is_writable()) add_judge(binder, parameter, evidence, std::get<Array>(argument));
    job.arguments.push_back(std::move(argument));
  }
  require_launchable(user, request);
  job.conclude = [evidence] {
    if (!std::exchange(evidence->changed, false))
      throw WrongOutput("The launch changed no buffer, so nothing shows that it ran.");
    return Findings{.metrics = evidence->answers};
  };
  return job;
}

// That of the first output. In the name of a case, i32 stands for every integer type.
Type type_of(const Signature& signature) {
  for (const Parameter& parameter : signature.parameters) {
    if (!parameter.is_writable()) continue;
    const Type scalar = vector_type(parameter.type).value_or(VectorType{}).scalar;
    return is_float(scalar) ? scalar : Type::i32;
  }
  return Type::f32;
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
  const auto builds = [](const auto& entry) { return !entry.second.failure; };
  const Signature& signature = std::find_if(user.signatures.begin(), user.signatures.end(), builds)->second;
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
          .required_local = [user](const Params& params) { return required_local(user, params); },
          .job = [user, source = user.source(), files = std::make_shared<NpyFiles>()](
                     const Workload& /*self*/,
                     const Request& request) { return make_job(user, source, *files, request); }};
}

}  // namespace clsweep
