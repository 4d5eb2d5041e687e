#include "user_kernel/user_kernel.hpp"

#include <fmt/format.h>

#include "model/errors.hpp"
#include "model/text.hpp"
#include "platform/files.hpp"
#include "user_kernel/values.hpp"

namespace clsweep {

void UserKernel::keep_source_in(const std::string& folder) {
  replace_file(folder + "/source.cl", source());
  scratch = folder;
}

UserKernel UserKernel::reduced_to(const std::vector<Case>& cases) const {
  std::set<std::string> wanted;
  for (const Case& spec : cases) wanted.insert(options_for(spec.params));
  UserKernel reduced = *this;
  bool has_one_that_builds = false;
  std::erase_if(reduced.signatures, [&](const auto& entry) {
    const bool is_first = !entry.second.failure && !std::exchange(has_one_that_builds, true);
    return !is_first && !wanted.contains(entry.first);
  });
  return reduced;
}

void UserKernel::name_arguments() {
  const Signature& signature = any_signature();
  for (Assignments* given : {&arguments, &lengths, &expected, &reductions}) {
    for (const auto& [key, value] : Assignments(*given)) {
      const auto place = to_unsigned(key);
      if (!place) continue;
      if (*place >= signature.parameters.size()) {
        throw UsageError(fmt::format("there is no argument number {}: {} has {}, counted from 0", key,
                                     signature.kernel, signature.parameters.size()));
      }
      given->erase(key);
      given->emplace(signature.parameters[*place].name, value);
    }
  }
}

std::string UserKernel::source() const {
  if (!scratch.empty()) return read_file(scratch + "/source.cl", 2 * max_source_bytes);
  std::string text = as_utf8(read_file(path, max_source_bytes)).value_or(std::string(1, '\0'));
  replace_all(text, "\uFEFF", "");
  replace_all(text, "\u00A0", " ");
  replace_all(text, "\r\n", "\n");
  replace_all(text, "\r", "\n");
  if (text.ends_with('\x1A')) text.pop_back();
  if (text.find('\0') != std::string::npos)
    throw UsageError(fmt::format("'{}' is not text; give OpenCL C source, saved as UTF-8", path));
  // Nothing goes before the text: NVIDIA's compiler ignores #line.
  return text + "\n";
}

std::string UserKernel::with_own_name(std::string log) const {
  const std::string name = std::filesystem::path(path).filename().string();
  log = without_paths(log);
  replace_all(log, "<kernel>:", name + ":");  // NVIDIA
  for (size_t at = 0; (at = log.find("tempfile_", at)) != std::string::npos; at += name.size()) {
    log.replace(at, log.find_first_of(": \n", at) - at, name);  // PoCL
  }
  return log;
}

std::set<std::string> UserKernel::array_files() const {
  std::set<std::string> files;
  for (const auto& [options, signature] : signatures) {
    for (const Parameter& parameter : signature.parameters) {
      for (const Assignments* given : {&arguments, &expected}) {
        const auto file = parameter.is_buffer() || parameter.is_struct()
                              ? file_for(*this, *given, parameter.name)
                              : std::nullopt;
        if (file) files.insert(*file);
      }
    }
  }
  return files;
}

std::string UserKernel::options_for(const Params& params) const {
  std::string options = "-cl-kernel-arg-info " + include_options;
  for (const Axis& macro : macros) options += fmt::format(" -D{}={}", macro.name, params.at(macro.name));
  return build_options.empty() ? options : options + " " + build_options;
}

const Signature& UserKernel::any_signature() const {
  return std::find_if(signatures.begin(), signatures.end(),
                      [](const auto& entry) { return !entry.second.failure; })
      ->second;
}

const Signature& UserKernel::signature_for(const Params& params) const {
  return signatures.at(options_for(params));
}

}  // namespace clsweep
