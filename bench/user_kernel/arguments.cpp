#include "user_kernel/arguments.hpp"

#include <fmt/format.h>

#include "model/errors.hpp"
#include "model/text.hpp"
#include "user_kernel/geometry.hpp"
#include "user_kernel/records.hpp"
#include "user_kernel/struct_judge.hpp"

namespace clsweep {
namespace {

// What the checks of one case have seen so far.
using Evidence = Metrics;

Assignments ignored_names(const UserKernel& user) {
  Assignments names;
  for (const std::string& list : user.ignored) {
    for (const std::string& name : split(list)) names[as_written(name)];
  }
  return names;
}

const Parameter* first_output(const UserKernel& user, const Signature& signature) {
  for (const Parameter& parameter : signature.parameters) {
    if (parameter.is_writable() && !is_ignored(user, parameter)) return &parameter;
  }
  return nullptr;
}

// Returns what stands for the expected answer, where cases may differ in that.
std::string add_expectation(const Binder& binder, const Parameter& parameter, const Array& array,
                            Judge& judge) {
  const VectorType format = judge.criterion.start.format;
  if (const auto file = file_for(binder.user, binder.user.expected, array.name)) {
    judge.expected =
        parameter.is_struct() ? binder.files.records(*file, parameter) : binder.files.answer(*file, format);
    const uint64_t unit = std::max<uint64_t>(parameter.struct_bytes, 1);
    if (judge.criterion.by_sum || judge.expected->count == array.length) return "";
    throw UsageError(fmt::format(
        "'{}' has {} values, but {} has {}; change the file or the buffer's length. {}", *file,
        judge.expected->count / unit, array.name, array.length / unit, binder.length_text(parameter, array)));
  }
  const GivenValue given = binder.expectation(parameter);
  if (given.is_random()) given.refuse("the right answer is a file or a constant");
  // A sum may be more than the buffer's type holds.
  const VectorType held =
      judge.criterion.by_sum ? VectorType{is_float(format.scalar) ? Type::f64 : Type::i64} : format;
  const Fill fill =
      parameter.is_struct()
          ? repeating_fill(Type::u8, struct_from(given, parameter))
          : given.fill(held, judge.criterion.by_sum ? "a sum" : element_name(parameter, format), {{0, 0}});
  judge.expected = {held, judge.criterion.by_sum ? 1 : array.length, fill.generator};
  return fill.origin;
}

void add_judge(const Binder& binder, const Parameter& parameter, const std::shared_ptr<Evidence>& evidence,
               Array& array) {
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
  judge.has_given_contents = file_for(user, user.arguments, name).has_value();
  if (user.recalled.contains(name)) judge.recalled = user.recalled.at(name);
  // OpenCL lets a device round either way as it writes such a pixel.
  if (array.image && array.image->normalized && !user.atol && !judge.criterion.by_sum)
    judge.criterion.atol = 1;
  std::string terms = fmt::format("{}; {}; {}; ", device.id, format.lanes == 3, array.origin);
  if (user.expected.contains(name)) terms += add_expectation(binder, parameter, array, judge);
  const bool fits_range =
      judge.criterion.by_sum || array.length == binder.request.count() * binder.stride_of(parameter);
  const std::string misfit = judge.expected && !fits_range ? " " + binder.length_text(parameter, array) : "";
  Judging verdict = judge;
  if (parameter.is_struct())
    verdict = StructJudge{judge, parameter, device.rounds_toward_zero, device.flushes_subnormals};
  verdict = with_memory(verdict, judge.answers, terms);
  array.judge = [=](std::span<const std::byte> contents) {
    Metrics found;
    try {
      found = verdict(contents);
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

}  // namespace

bool is_ignored(const UserKernel& user, const Parameter& parameter) {
  return ignored_names(user).contains(parameter.name);
}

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
  require("reduce", user.reductions, "buffer of plain numbers",
          std::not_fn(std::mem_fn(&Parameter::is_struct)));
  const Assignments ignored = ignored_names(user);
  require("ignore", ignored, "writable buffer", std::mem_fn(&Parameter::is_writable));
  for (const auto& [name, nothing] : ignored) {
    if (!user.expected.contains(name) && !user.reductions.contains(name)) continue;
    throw UsageError(
        fmt::format("--ignore {0} leaves {0} unchecked, and --{1} checks it; give only one of them", name,
                    user.expected.contains(name) ? "expect" : "reduce"));
  }
  if (!ignored.empty() && first_output(user, signature) == nullptr) {
    throw UsageError(fmt::format(
        "--ignore names every writable buffer of {}, so nothing could show that it ran; leave one out",
        signature.kernel));
  }
  if (std::none_of(signature.parameters.begin(), signature.parameters.end(),
                   std::mem_fn(&Parameter::is_writable))) {
    throw UsageError(
        fmt::format("{} has no writable global buffer, so nothing could show that it ran", signature.kernel));
  }
}

Type type_of(const UserKernel& user, const Signature& signature) {
  const Parameter* output = first_output(user, signature);
  if (output == nullptr) return Type::f32;
  if (output->is_struct()) return output->members[0].type;
  const std::string kinds = output->is_image() ? pixel_kinds(signature, *output).value_or("") : "";
  if (kinds == "i" || kinds == "u") return kinds == "i" ? Type::i32 : Type::u32;
  return vector_type(output->type).value_or(VectorType{}).scalar;
}

bool needs_local_size(const UserKernel& user, const Signature& signature) {
  for (const Parameter& parameter : signature.parameters) {
    if (parameter.is_sampler()) continue;
    if (parameter.space == "local" && !user.lengths.contains(parameter.name)) return true;
    for (const Assignments* given : {&user.arguments, &user.lengths, &user.expected}) {
      const auto found = given->find(parameter.name);
      if (found == given->end() || (given != &user.lengths && file_for(user, *given, parameter.name)))
        continue;
      if (reads_listed_local(user, found->second)) return true;
    }
  }
  return false;
}

void add_arguments(const Binder& binder, Job& job) {
  const auto evidence = std::make_shared<Evidence>();
  for (const Parameter& parameter : binder.signature.parameters) {
    Argument argument = binder.bind(parameter, static_cast<uint32_t>(job.arguments.size()));
    if (parameter.is_writable() && !is_ignored(binder.user, parameter))
      add_judge(binder, parameter, evidence, std::get<Array>(argument));
    job.arguments.push_back(std::move(argument));
  }
  job.conclude = [evidence] {
    const auto changed = [](const auto& metric) {
      return metric.first.starts_with(changed_metric) && metric.second > 0;
    };
    if (std::none_of(evidence->begin(), evidence->end(), changed))
      throw WrongOutput(std::string(nothing_changed));
    return Findings{.metrics = *evidence};
  };
}

}  // namespace clsweep
