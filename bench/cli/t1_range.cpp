#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/t1_parts.hpp"
#include "model/sizes.hpp"
#include "model/text.hpp"
#include "user_kernel/geometry.hpp"

namespace clsweep {
namespace {

constexpr std::array t1_axes = {"X", "Y", "Z"};

struct T1Side {
  std::string global = "1";
  std::string local = "1";
  uint64_t problem = 1;

  [[nodiscard]] bool is_flat() const { return global == "1" && local == "1" && problem == 1; }
};

std::string t1_factor(const std::string& expression) {
  const auto in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return std::all_of(expression.begin(), expression.end(), in_word) ? expression : "(" + expression + ")";
}

// The most that the expression gives with each macro at its least or its most.
uint64_t largest_t1_side(const std::string& expression, const T1Names& names) {
  std::vector<Variables> corners(1);
  for (const auto& [name, bounds] : names.macros) {
    if (!contains(tokens_of(expression), name)) continue;
    const size_t count = corners.size();
    for (size_t k = 0; k < count; ++k) {
      corners[k][name] = bounds.least;
      if (count < 1024) corners.emplace_back(Variables(corners[k]))[name] = bounds.most;
    }
  }
  Number most = 0;
  std::string complaint = fmt::format("'{}' gives no range from 1 to 2^53", expression);
  for (const Variables& corner : corners) {
    try {
      most = std::max(most, evaluate_as(Type::i64, expression, corner));
    } catch (const UsageError& error) {
      complaint = error.what();  // the conditions may rule this corner out
    }
  }
  if (most < 1 || most > 0x1p53) throw UsageError(complaint + ". Correct it, or give --size");
  return static_cast<uint64_t>(most);
}

// As many as the user's own options have, else as many as the file gives.
size_t wanted_t1_dimensions(const T1Translation& into, size_t in_file) {
  if (into.options.contains("sizes")) return parse_sizes(into.options.at("sizes")).at(0).extent.size();
  for (const auto& [values, name] : {std::pair{&into.tune.values, "global"}, {&into.options, "local"}}) {
    const std::string given = values->contains(name) ? trim(values->at(name)) : "";
    if (!given.starts_with('[')) continue;
    int depth = 0;
    return 1 + std::count_if(given.begin(), given.end(), [&](char c) {
             depth += (c == '(' || c == '[') ? 1 : (c == ')' || c == ']') ? -1 : 0;
             return c == ',' && depth == 1;
           });
  }
  return in_file;
}

}  // namespace

void read_t1_range(const T1Node& kernel, T1Translation& into) {
  std::array<T1Side, 3> sides;
  const std::vector<T1Node> problem = kernel.items("ProblemSize");
  if (problem.size() > sides.size()) kernel.at("ProblemSize").refuse("it has more than three dimensions");
  for (size_t d = 0; d < problem.size(); ++d) {
    const double side = problem[d].number();
    if (side < 1 || !fits(Type::i64, side)) problem[d].refuse("it must be a whole number from 1");
    sides[d].problem = static_cast<uint64_t>(side);
    // So that --size changes all that follows from it.
    into.names.problem_size.push_back(side == 1 ? "1" : fmt::format("size_{}", "xyz"[d]));
  }

  const T1Node global = kernel.at("GlobalSize");
  const T1Node local = kernel.at("LocalSize");
  const std::string unit = kernel.text_or("GlobalSizeType", "OpenCL");
  if (!contains(std::array{"OpenCL", "CUDA", "Vulkan"}, unit))
    kernel.at("GlobalSizeType").refuse(fmt::format("'{}' is none of OpenCL, CUDA and Vulkan", unit));
  const auto divisors = [&](const char* axis) { return kernel.items(std::string("GridDiv") + axis); };
  // Kernel Tuner does not read GlobalSize, so in the files written for it that is often a leftover.
  const bool by_divisors =
      !problem.empty() &&
      std::any_of(t1_axes.begin(), t1_axes.end(), [&](const char* axis) { return !divisors(axis).empty(); });
  size_t in_file = problem.size();
  for (size_t d = 0; d < sides.size(); ++d) {
    T1Side& side = sides[d];
    const auto read = [&](const T1Node& size) -> std::string {
      if (d > 0 && !size.find(t1_axes[d])) return "1";
      in_file = std::max(in_file, d + 1);
      return size.at(t1_axes[d]).expression(into.names);
    };
    side.local = read(local);
    if (!by_divisors) {
      side.global = read(global);
    } else if (side.problem > 1) {
      std::vector<std::string> factors;
      for (const T1Node& divisor : divisors(t1_axes[d]))
        factors.push_back(t1_factor(divisor.expression(into.names)));
      if (factors.empty()) factors = {t1_factor(side.local)};
      side.global = fmt::format("ceil({}*1.0/({}))", into.names.problem_size[d], fmt::join(factors, "*"));
    }
    if ((by_divisors || unit != "OpenCL") && side.local != "1")
      side.global = t1_factor(side.global) + "*" + t1_factor(side.local);
  }

  size_t dimensions = sides.size();
  const size_t wanted = wanted_t1_dimensions(into, in_file);
  while (dimensions > wanted && sides[dimensions - 1].is_flat()) --dimensions;
  if (dimensions > wanted) {
    global.refuse(
        fmt::format("the range has {} dimensions; give --size, --global and --local as many", dimensions));
  }
  std::vector<std::string> globals;
  std::vector<std::string> locals;
  Extent size;
  bool is_the_size = true;
  for (const T1Side& side : std::span(sides).first(dimensions)) {
    globals.push_back(side.global);
    locals.push_back(side.local);
    const auto named = [&](const auto& macro) { return contains(tokens_of(side.global), macro.first); };
    const bool is_constant = !mentions({}, side.global, {"size"}) &&
                             std::none_of(into.names.macros.begin(), into.names.macros.end(), named);
    const auto largest = [&] {
      return global.reading([&] { return largest_t1_side(side.global, into.names); });
    };
    if (!into.options.contains("sizes")) size.push_back(problem.empty() ? largest() : side.problem);
    is_the_size = is_the_size && is_constant && (problem.empty() || largest() == side.problem);
  }
  into.options.emplace("sizes", extent_text(size));
  into.options.emplace("local", fmt::format("[{}]", fmt::join(locals, ",")));
  if (!is_the_size) into.tune.values.emplace("global", fmt::format("[{}]", fmt::join(globals, ",")));
  // Kernel Tuner, whose files have a ProblemSize, rounds up to whole groups. KTT does not.
  if (!problem.empty() && !by_divisors) into.tune.values.emplace("pad", "");
}

}  // namespace clsweep
