#include "user_kernel/caveats.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/errors.hpp"
#include "model/text.hpp"
#include "user_kernel/binding.hpp"
#include "user_kernel/judging.hpp"

namespace clsweep {
namespace {

std::string file_name(const std::string& path) { return std::filesystem::path(path).filename().string(); }

// Calls visit(binder, parameter, array) for each buffer of the case's job.
template <class Visit>
void for_buffers(const UserKernel& user, const Workload& workload, const Case& spec, const Run& run,
                 NpyFiles& files, const Visit& visit) {
  const Request request{spec, run.device(spec.device), {.local = spec.local}};
  try {
    const Job job = workload.job(workload, request);
    const Binder binder{user, user.signature_for(spec.params), request, files};
    for (size_t k = 0; k < job.arguments.size(); ++k) {
      if (const auto* array = std::get_if<Array>(&job.arguments[k]))
        visit(binder, binder.signature.parameters[k], *array);
    }
  } catch (const CaseFailure&) {
    return;  // the worker reports it as the case's status
  }
}

bool is_short(const Binder& binder, const Parameter& parameter, const Array& array) {
  return !binder.user.lengths.contains(array.name) && !array.image &&
         array.length / binder.stride_of(parameter) < binder.request.count();
}

void doubt_file(const NpyFile& file, const VectorType& format, const Extent& size,
                std::set<std::string>& warnings) {
  const auto shape = file.shape_in(format);
  const std::string has =
      fmt::format("'{}' has the shape ({})", file_name(file.path), fmt::join(file.header.shape, ", "));
  if (!shape && file.header.shape.size() > 1) {
    warnings.insert(fmt::format("{}, but the kernel's vectors have {} lanes, so they run across its rows.",
                                has, format.lanes));
  } else if (const Extent reversed(size.rbegin(), size.rend()); shape == size && size != reversed) {
    warnings.insert(fmt::format(
        "{}, whose last axis is the width, and --size gives the width first. Did you mean --size {}?", has,
        extent_text(reversed)));
  }
}

std::optional<std::string> coarse_file_note(const Binder& binder, const Array& array) {
  const auto path = file_for(binder.user, binder.user.expected, array.name);
  if (binder.user.rtol || !path) return std::nullopt;
  const NpyFile& file = binder.files.at(*path, array.type);
  const double rounding = rounding_of(file.header.type, array.type);
  // A double holds every integer of 32 bits, and a float every one of 16.
  if (rounding == 0 || (!is_float(array.type) && size_of(file.header.type) > size_of(array.type)))
    return std::nullopt;
  return fmt::format("'{}' holds {} values and {} holds {}, so it was checked only to {:.0e} of each value.",
                     file_name(file.path), name_of(file.header.type), array.name, name_of(array.type),
                     rounding);
}

// What the checks of an ok case cannot vouch for.
void doubt_answer(const UserKernel& user, const Result& result, std::set<std::string>& warnings) {
  const auto metric = [&](std::string_view kind, const std::string& buffer) {
    return metric_of(result, kind, buffer).value_or(0);
  };
  double changed = 0;
  double zeros = 0;
  bool may_be_few = !user.expected.empty() || !user.ignored.empty() || !user.reductions.empty();
  for (const Parameter& parameter : user.signature_for(result.spec.params).parameters) {
    changed += metric(changed_metric, parameter.name);
    zeros += metric(zeros_metric, parameter.name);
    may_be_few |= parameter.is_writable() &&
                  (user.lengths.contains(parameter.name) || user.arguments.contains(parameter.name));
    if (metric(noise_metric, parameter.name) > 0) {
      warnings.insert(fmt::format(
          "Much of {} is tiny beside its largest value, and was taken for rounding noise around zero. "
          "Give --atol to set that limit yourself.",
          parameter.name));
    }
  }
  if (result.check == Check::consistent && changed > 0 && zeros == changed) {
    warnings.insert(
        "The kernel wrote only zeros, which proves little. Give inputs that suit it with --arg, or the right "
        "answer with --expect.");
  }
  if (!may_be_few && (result.bytes > 0 || result.ops > 0) &&
      2 * changed <= static_cast<double>(count_of(result.spec.size))) {
    warnings.insert(fmt::format(
        "At the size {} the kernel wrote at most one value for every two {}. If the others did no "
        "work, the rates are too high: check --size against {}.",
        extent_text(result.spec.size), user.global.empty() ? "work-items" : "elements",
        user.global.empty() ? "the kernel's own bounds" : "--global"));
  }
}

}  // namespace

std::vector<std::string> rehearse(const UserKernel& user, const Workload& workload,
                                  const std::vector<Case>& plan, const Run& run) {
  std::set<std::string> warnings;
  NpyFiles files;
  const auto doubt_buffer = [&](const Binder& binder, const Parameter& parameter, const Array& array) {
    // A file is all that an input has. An output can be meant to be short, and has guards.
    if (file_for(user, user.arguments, array.name) && !array.is_output() &&
        is_short(binder, parameter, array)) {
      warnings.insert(fmt::format(
          "{} A read past its end would go unnoticed. If it is meant to be shorter, say so with --length {}.",
          binder.length_text(parameter, array), array.name));
    }
    if (const auto file = sizing_file(user, array.name); file && !parameter.is_struct())
      doubt_file(files.at(*file, array.type), binder.format_of(parameter), binder.request.spec.size,
                 warnings);
  };
  for (const Case& spec : plan) for_buffers(user, workload, spec, run, files, doubt_buffer);
  for (const Assignments* given : {&user.arguments, &user.lengths}) {
    for (const auto& [name, value] : *given) {
      if (has_octal(value) && !file_for(user, *given, name))
        warnings.insert(
            fmt::format("{}={} was read as decimal, though C takes a leading 0 for octal.", name, value));
    }
  }
  return {warnings.begin(), warnings.end()};
}

void add_caveats(const UserKernel& user, const Workload& workload, Run& run) {
  std::set<std::string> warnings;
  NpyFiles files;
  for (Result& result : run.results) {
    // A resumed search builds only its finalists again.
    if (!user.signatures.contains(user.options_for(result.spec.params))) continue;
    if (result.ok()) doubt_answer(user, result, warnings);
    const auto explain = [&](const Binder& binder, const Parameter& parameter, const Array& array) {
      if (const auto note =
              result.ok() && !parameter.is_struct() ? coarse_file_note(binder, array) : std::nullopt) {
        warnings.insert(*note);
        if (!result.has_note(Note::Code::coarse_answer))
          result.notes.push_back({Note::Code::coarse_answer, *note});
      }
      // Past the guard of a short buffer lies the driver's own memory.
      const bool died = result.cause == Cause::crashed || result.cause == Cause::driver_failed;
      const std::string cause = " " + binder.length_text(parameter, array) + " That may be the cause.";
      if (died && is_short(binder, parameter, array) && result.reason->find(cause) == std::string::npos)
        *result.reason += cause;
    };
    try {
      for_buffers(user, workload, result.spec, run, files, explain);
    } catch (const UsageError& gone) {
      // The results must still be written.
      warnings.insert(fmt::format("A file changed during the run, so a note on it may be missing: {}.",
                                  without_paths(gone.what())));
    }
  }
  run.info.warnings.insert(run.info.warnings.end(), warnings.begin(), warnings.end());
}

}  // namespace clsweep
