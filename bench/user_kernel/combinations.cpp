#include "user_kernel/combinations.hpp"

#include <fmt/format.h>

#include "model/errors.hpp"
#include "search/candidates.hpp"
#include "user_kernel/arguments.hpp"
#include "user_kernel/geometry.hpp"
#include "user_kernel/range.hpp"

namespace clsweep {
namespace {

Space space_under(const std::vector<std::string>& texts, std::vector<Axis> axes, const Terms& names) {
  try {
    std::vector<Condition> conditions;
    conditions.reserve(texts.size());
    for (const std::string& text : texts) conditions.push_back(parse_condition(text, names));
    return {std::move(axes), conditions};
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("--where: {}", error.what()));
  }
}

// Whether the range, an argument or a condition cannot be worked out if the driver chooses.
bool rules_out_auto(const UserKernel& user, const Signature& signature) {
  const auto reads_local = [&](const std::string& text) { return reads_listed_local(user, text); };
  return needs_local_size(user, signature) ||
         std::any_of(user.global.begin(), user.global.end(), reads_local) ||
         std::any_of(user.conditions.begin(), user.conditions.end(), reads_local);
}

bool takes_own_local(const UserKernel& user, const Signature& signature, const Setting& setting) {
  return user.local.empty() && !signature.required_local.empty() &&
         (!setting.local || setting.local->shapes.empty());
}

std::vector<Extent> axis_of_locals(const UserKernel& user, const Setting& setting) {
  const Signature& first = user.any_signature();
  return takes_own_local(user, first, setting) ? std::vector<Extent>{}
                                               : local_sizes_for(user, first, setting);
}

Space whole_space(const UserKernel& user, const DeviceInfo& device, const Extent& size,
                  const std::vector<Extent>& locals, MacroSpaces& macro_spaces) {
  Axis axis{"local size"};
  for (const Extent& local : locals) axis.values.push_back(local.empty() ? "auto" : extent_text(local));
  if (std::none_of(user.conditions.begin(), user.conditions.end(),
                   [&](auto& condition) { return reads_listed_local(user, condition); }) ||
      locals.empty()) {
    const Space& macros = macro_spaces.on(device, size);
    return locals.empty() ? macros : macros.with(axis);
  }
  std::vector<Axis> axes = user.macros;
  axes.push_back(axis);
  return space_under(user.conditions, axes, names_over(user, user.macros, device, size, locals));
}

}  // namespace

const Space& MacroSpaces::on(const DeviceInfo& device, const Extent& size) {
  std::vector<std::string> conditions = user_.conditions;
  std::erase_if(conditions, [&](const std::string& condition) {
    return reads_listed_local(user_, condition) ||
           (size.empty() && mentions(user_, condition, {"size", "local", "global", "groups"}));
  });
  const Terms names = names_over(user_, user_.macros, device, size, {});
  std::vector<Number> constants;
  for (const std::string& condition : conditions) {
    for (const std::string& word : tokens_of(condition)) {
      if (word == "local_memory" || word == "max_local")
        constants.push_back(names.at(word).at(Point(user_.macros.size())).number);
    }
    if (!mentions(user_, condition, {"size", "local", "global", "groups"})) continue;
    constants.insert(constants.end(), size.begin(), size.end());
    constants.insert(constants.end(), {static_cast<Number>(device.local_memory_bytes),
                                       static_cast<Number>(device.max_work_group_size)});
  }
  const std::pair key(conditions, constants);
  if (!made_.contains(key)) made_.emplace(key, space_under(conditions, user_.macros, names));
  return made_.at(key);
}

std::vector<Extent> local_sizes_for(const UserKernel& user, const Signature& signature,
                                    const Setting& setting) {
  if (!user.local.empty()) return {};
  if (takes_own_local(user, signature, setting)) return {required_local(user, signature)};
  const DeviceInfo& device = *setting.device;
  const Extent automatic =
      rules_out_auto(user, signature) ? default_shape(device, user.dimensions) : Extent{};
  if (setting.local) return listed_local_sizes(*setting.local, device, user.dimensions, automatic);
  std::vector<Extent> locals = {automatic};
  for (const Extent& shape : usual_local_sizes(device, user.dimensions)) {
    if (setting.sweeps_local && shape != automatic) locals.push_back(shape);
  }
  return locals;
}

Case case_for(const UserKernel& user, const Signature& signature, const Setting& setting, Params macros,
              const std::optional<Extent>& local) {
  const Signature& known = signature.failure ? user.any_signature() : signature;
  Case spec{.workload = known.kernel,
            .group = Group::user,
            .type = type_of(user, known),
            .device = setting.device->id,
            .size = elements_in(setting.size, user, known),
            .local = local.value_or(Extent{}),
            .params = std::move(macros)};
  if (takes_own_local(user, signature, setting)) spec.local = required_local(user, signature);
  if (setting.cold) spec.params["cold"] = "true";
  try {
    if (!user.local.empty()) spec.local = derived_local(user, *setting.device, spec);
    if (!user.global.empty())
      spec.global = padded(range_of(user, *setting.device, spec), user.pad ? spec.local : Extent{});
  } catch (const Unsupported&) {
    spec.global.reset();  // its job will say why
  }
  spec.name = case_name(spec, true);
  return spec;
}

Combinations::Combinations(const UserKernel& user, Setting setting, MacroSpaces& macro_spaces)
    : user_(user),
      setting_(std::move(setting)),
      size_(elements_in(setting_.size, user, user.any_signature())),
      locals_(axis_of_locals(user, setting_)),
      space_(whole_space(user, *setting_.device, size_, locals_, macro_spaces)) {
  setting_.size = {size_};
}

SearchedSpace Combinations::counts() const {
  return {setting_.device->id, size_, setting_.cold, static_cast<uint64_t>(space_.combinations()),
          space_.size()};
}

Params Combinations::macros_at(uint64_t number) const {
  Params macros = space_.params_of(space_.at(number));
  macros.erase("local size");
  return macros;
}

Case Combinations::case_at(uint64_t number, const Signature& signature) const {
  std::optional<Extent> local;
  if (!locals_.empty()) local = locals_[space_.at(number).back()];
  if (needs_build_for_local() && !signature.failure)
    local = local_sizes_for(user_, signature, setting_).front();
  return case_for(user_, signature, setting_, macros_at(number), local);
}

bool Combinations::is_about(const Case& spec) const {
  return spec.device == setting_.device->id && spec.size == size_ && spec.cold() == setting_.cold;
}

std::optional<Point> Combinations::point_of(const Case& spec) const {
  Point point;
  const auto add = [&](const auto& values, const auto& value) {
    point.push_back(static_cast<uint32_t>(std::find(values.begin(), values.end(), value) - values.begin()));
    return point.back() < values.size();
  };
  for (const Axis& macro : user_.macros) {
    if (!spec.params.contains(macro.name) || !add(macro.values, spec.params.at(macro.name)))
      return std::nullopt;
  }
  if (!locals_.empty() && !add(locals_, spec.local)) return std::nullopt;
  return point;
}

}  // namespace clsweep
