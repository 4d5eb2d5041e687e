#include "user_kernel/geometry.hpp"

#include <fmt/format.h>

#include <cmath>

#include "model/errors.hpp"
#include "model/sizes.hpp"

namespace clsweep {
namespace {

Term whole_term(uint64_t number) { return Term::constant({static_cast<Number>(number), true}); }

Term term_along(size_t axis, std::vector<Value> values) {
  return {[axis, values = std::move(values)](const Point& point) { return values[point[axis]]; }, {axis}};
}

// A value that is no number can still be compared, under its own name.
Value value_of_macro(const std::string& text) {
  if (const auto number = literal_value(text))
    return {*number, *number == std::floor(*number) && text.find('.') == std::string::npos};
  if (const auto constant = constant_of(text)) return *constant;
  return {.number = static_cast<Number>(std::hash<std::string>()(text) >> 12), .is_word = true};
}

std::string side_name(std::string_view extent, size_t dimension) {
  return fmt::format("{}_{}", extent, "xyz"[dimension]);
}

// A macro keeps its name, even if an extent has it too.
void add_extent(const std::string& extent, const std::vector<Term>& sides, Terms& names) {
  Terms own;
  std::string product = "1";
  for (size_t d = 0; d < sides.size(); ++d) {
    own[side_name(extent, d)] = sides[d];
    product += "*" + side_name(extent, d);
  }
  if (!sides.empty()) own[extent] = parse_term(product, own);
  names.merge(own);
}

std::vector<Term> parse_sides(const char* option, const std::vector<std::string>& expressions,
                              const Terms& names) {
  std::vector<Term> sides;
  try {
    for (const std::string& expression : expressions) sides.push_back(parse_term(expression, names));
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("--{}: {}", option, error.what()));
  }
  return sides;
}

struct Geometry {
  Terms names;
  std::vector<Term> local;
  std::vector<Term> range;
};

Geometry geometry_of(const UserKernel& user, const std::vector<Axis>& macros, const DeviceInfo& device,
                     const Extent& size, const std::vector<Extent>& locals) {
  Geometry found;
  auto& [names, local, range] = found;
  for (size_t axis = 0; axis < macros.size(); ++axis) {
    std::vector<Value> values;
    for (const std::string& text : macros[axis].values) values.push_back(value_of_macro(text));
    names[macros[axis].name] = term_along(axis, std::move(values));
  }
  for (const Axis& macro : user.macros) {
    for (const std::string& text : macro.values) {
      if (const Value value = value_of_macro(text); value.is_word)
        names["'" + text + "'"] = Term::constant(value);
    }
  }
  names.emplace("local_memory", whole_term(device.local_memory_bytes));
  names.emplace("max_local", whole_term(device.max_work_group_size));
  if (size.empty()) return found;

  for (const uint64_t side : size) range.push_back(whole_term(side));
  add_extent("size", range, names);
  if (locals.empty()) local = parse_sides("local", user.local, names);
  for (size_t d = 0; !locals.empty() && d < locals[0].size(); ++d) {
    std::vector<Value> sides;
    sides.reserve(locals.size());
    for (const Extent& shape : locals) sides.push_back({static_cast<Number>(shape[d]), true});
    local.push_back(term_along(macros.size(), std::move(sides)));
  }
  add_extent("local", local, names);

  const auto waits_for_local = [&](const std::string& side) {
    return found.local.empty() && mentions(user, side, {"local"});
  };
  if (!user.global.empty()) range.clear();
  if (std::any_of(user.global.begin(), user.global.end(), waits_for_local)) return found;
  if (!user.global.empty()) range = parse_sides("global", user.global, names);
  add_extent("global", range, names);
  std::vector<Term> groups;
  for (size_t d = 0; d < std::min(local.size(), range.size()); ++d)
    groups.push_back(parse_term("(items + each - 1) // each", {{"items", range[d]}, {"each", local[d]}}));
  add_extent("groups", groups, names);
  return found;
}

// The case as the only point of a space.
Geometry geometry_of(const UserKernel& user, const DeviceInfo& device, const Case& spec) {
  std::vector<Axis> macros;
  for (const Axis& macro : user.macros) macros.push_back({macro.name, {spec.params.at(macro.name)}});
  return geometry_of(user, macros, device, spec.size,
                     spec.local.empty() ? std::vector<Extent>{} : std::vector<Extent>(1, spec.local));
}

Point only_point(const UserKernel& user) { return Point(user.macros.size() + 1); }

Extent extent_of(const UserKernel& user, const char* option, const std::vector<std::string>& texts,
                 const std::vector<Term>& sides) {
  Extent extent;
  Number count = 1;
  for (size_t d = 0; d < sides.size(); ++d) {
    const Value side = sides[d].at(only_point(user));
    const bool is_count = side.trouble == nullptr && !side.is_word && side.number >= 1 &&
                          side.number == std::floor(side.number);
    if (!is_count || (count *= side.number) > max_elements) {
      throw Unsupported(fmt::format("With these macros, '{}' of --{} {}.", texts[d], option,
                                    side.trouble != nullptr ? side.trouble
                                    : is_count              ? "is too large"
                                                            : "is not a whole number of at least 1"));
    }
    extent.push_back(static_cast<uint64_t>(side.number));
  }
  return extent;
}

}  // namespace

bool mentions(const UserKernel& user, std::string_view expression,
              std::initializer_list<std::string_view> extents) {
  const std::vector<std::string> tokens = tokens_of(expression);
  return std::any_of(tokens.begin(), tokens.end(), [&](const std::string& token) {
    const bool is_side = token.ends_with("_x") || token.ends_with("_y") || token.ends_with("_z");
    return contains(extents, token.substr(0, token.size() - (is_side ? 2 : 0))) &&
           std::none_of(user.macros.begin(), user.macros.end(),
                        [&](auto& macro) { return macro.name == token; });
  });
}

bool reads_listed_local(const UserKernel& user, const std::string& expression) {
  const auto reads_local = [&](const std::string& text) { return mentions(user, text, {"local", "groups"}); };
  return user.local.empty() &&
         (reads_local(expression) || (mentions(user, expression, {"global"}) &&
                                      std::any_of(user.global.begin(), user.global.end(), reads_local)));
}

Terms names_over(const UserKernel& user, const std::vector<Axis>& macros, const DeviceInfo& device,
                 const Extent& size, const std::vector<Extent>& locals) {
  return geometry_of(user, macros, device, size, locals).names;
}

Extent derived_local(const UserKernel& user, const DeviceInfo& device, const Case& spec) {
  return extent_of(user, "local", user.local,
                   geometry_of(user, device, {.size = spec.size, .params = spec.params}).local);
}

Extent range_of(const UserKernel& user, const DeviceInfo& device, const Case& spec) {
  if (user.global.empty()) return spec.size;
  const std::vector<Term> sides = geometry_of(user, device, spec).range;
  if (sides.empty()) throw Unsupported("--global uses the local size, which the driver would choose.");
  return extent_of(user, "global", user.global, sides);
}

Variables variables_of(const UserKernel& user, const DeviceInfo& device, const Case& spec) {
  Variables variables;
  for (const auto& [name, term] : geometry_of(user, device, spec).names) {
    const Value value = term.at(only_point(user));
    if (value.trouble == nullptr && !value.is_word) variables[name] = value.number;
  }
  return variables;
}

void require_fitting_groups(const UserKernel& user, const DeviceInfo& device, const Case& spec) {
  const Extent range = range_of(user, device, spec);
  // A local size that the kernel itself requires is not known when the space is made.
  if (!user.conditions.empty() && !spec.local.empty()) {
    const Terms names = geometry_of(user, device, spec).names;
    for (const std::string& condition : user.conditions) {
      if (parse_condition(condition, names).holds(only_point(user))) continue;
      throw Unsupported(
          fmt::format("'{}' does not hold with the local size {}.", condition, extent_text(spec.local)));
    }
  }
  if (!user.pad && padded(range, spec.local) != range) {
    throw Unsupported(fmt::format(
        "The local size {} does not divide the {} {}. If the kernel checks its bounds, give --pad.",
        extent_text(spec.local), user.global.empty() ? "size" : "range", extent_text(range)));
  }
  require_fit({.steps = {Kernel{.local = spec.local}}}, device, 0);
}

}  // namespace clsweep
