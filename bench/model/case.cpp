#include "model/case.hpp"

#include <fmt/format.h>

namespace clsweep {

Params Case::compared_params() const {
  Params compared = params;
  std::erase_if(compared,
                [&](auto& param) { return param.first == "threads" || (twin && param.first != "cold"); });
  return compared;
}

std::string case_name(const Case& spec, bool has_work_groups) {
  std::string local = has_work_groups ? "auto" : "none";
  if (!spec.local.empty()) local = extent_text(spec.local);
  if (spec.variant == Variant::tuned) local = "tuned";
  std::string name = fmt::format("{}/{}/{}/{}/size:{}/local:{}", spec.workload, name_of(spec.type),
                                 name_of(spec.variant), spec.device, extent_text(spec.size), local);
  for (const auto& [key, value] : spec.params) name += fmt::format("/{}:{}", key, value);
  return name;
}

bool includes(const Params& params, const Params& wanted) {
  return std::includes(params.begin(), params.end(), wanted.begin(), wanted.end());
}

std::string params_text(const Params& params) {
  std::string text;
  for (const auto& [key, value] : params) text += fmt::format("{}{}={}", text.empty() ? "" : " ", key, value);
  return text;
}

}  // namespace clsweep
