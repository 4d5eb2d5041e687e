#include "user_kernel/values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <filesystem>

#include "model/errors.hpp"
#include "model/text.hpp"
#include "user_kernel/npy.hpp"

namespace clsweep {
namespace {

// Whether it has the form of one, whatever the case at hand.
bool reads_as_expression(const UserKernel& user, const std::string& text) {
  Variables variables;
  const auto add = [&](const std::string& name) {
    variables.emplace(name, static_cast<Number>(variables.size() + 2));
  };
  for (const std::string name : {"size", "global", "local", "groups"}) {
    for (const char* side : {"", "_x", "_y", "_z"}) add(name + side);
  }
  for (const Axis& macro : user.macros) add(macro.name);
  try {
    evaluate_as(Type::f64, text, variables);
    return true;
  } catch (const UsageError&) {
    return false;
  }
}

bool names_file(const UserKernel& user, const std::string& text) {
  if (lower(text).ends_with(".npy") || is_raw_name(text)) return true;
  std::error_code absent;
  // A missing file with a name such as data.txt or inputs/a is better reported as that than as bad
  // arithmetic.
  const std::string ending = std::filesystem::path(text).extension().string();
  const bool looks_like_path =
      text.find_first_of("(,") == std::string::npos &&
      (text.starts_with('/') || text.starts_with("./") || text.starts_with("../") ||
       (ending.size() > 2 && std::isalpha(static_cast<unsigned char>(ending[1])) != 0));
  return (looks_like_path || std::filesystem::exists(text, absent)) && !reads_as_expression(user, text);
}

// Where the bracket closes that the text starts with.
size_t closing_bracket(std::string_view text) {
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    depth += contains(std::string_view("([{"), text[at])   ? 1
             : contains(std::string_view(")]}"), text[at]) ? -1
                                                           : 0;
    if (depth == 0) return at;
  }
  return std::string_view::npos;
}

template <class Draw>
Generator drawn(Type type, uint64_t period, Draw draw) {
  return [=](void* out, uint64_t first, uint64_t count) {
    const std::span scalars(static_cast<std::byte*>(out), count * size_of(type));
    for (uint64_t k = 0, index = period > 0 ? first % period : first; k < count;
         ++k, index = index + 1 == period ? 0 : index + 1) {
      const Number value = draw(index);
      // The commonest type is spared the look-up, which takes longer than the drawing.
      const auto single = static_cast<float>(type == Type::f32 ? value : 0);
      type == Type::f32 ? void(std::memcpy(&scalars[k * sizeof single], &single, sizeof single))
                        : store_number(type, scalars, k, value);
    }
  };
}

Number rounded_to(Type type, Number value) {
  std::array<std::byte, sizeof(uint64_t)> stored{};
  store_number(type, stored, 0, value);
  return load_number(type, stored, 0);
}

}  // namespace

std::optional<std::string> file_for(const UserKernel& user, const Assignments& given,
                                    const std::string& name) {
  const auto found = given.find(name);
  return found != given.end() && names_file(user, found->second) ? std::optional(found->second)
                                                                 : std::nullopt;
}

std::optional<std::string> sizing_file(const UserKernel& user, const std::string& buffer) {
  const auto contents = file_for(user, user.arguments, buffer);
  return contents || user.reductions.contains(buffer) ? contents : file_for(user, user.expected, buffer);
}

std::vector<std::string> list_items(std::string_view text) {
  std::vector<std::string> items;
  size_t start = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == ',') items.push_back(trim(text.substr(start, at - start)));
    if (text[at] == ',') start = at + 1;
    at += std::min(closing_bracket(text.substr(at)), text.size());
  }
  items.push_back(trim(text.substr(start)));
  return items;
}

std::vector<std::string> lane_texts(std::string text, const std::string& type) {
  if (const std::string cast = "(" + type + ")"; text.starts_with(cast)) {
    const std::string rest = trim(text.substr(cast.size()));
    if (rest.starts_with('{') || (rest.starts_with('(') && list_items(rest.substr(1)).size() > 1 &&
                                  closing_bracket(rest) == rest.size() - 1))
      text = rest;
  }
  const bool wrapped = text.size() > 2 && closing_bracket(text) == text.size() - 1;
  return list_items(wrapped ? text.substr(1, text.size() - 2) : text);
}

Fill repeating_fill(Type type, std::vector<std::byte> scalars) {
  std::string origin;
  for (const std::byte part : scalars) origin += fmt::format("{:02x}", std::to_integer<unsigned>(part));
  // Long enough that copying it is quick.
  while (scalars.size() < 4 * KiB) {
    const std::vector<std::byte> half = scalars;
    scalars.insert(scalars.end(), half.begin(), half.end());
  }
  const auto repeat = [width = size_of(type), run = std::move(scalars)](void* out, uint64_t first,
                                                                        uint64_t count) {
    for (uint64_t at = 0, from = first * width % run.size(); at < count * width; from = 0) {
      const uint64_t bytes = std::min(run.size() - from, count * width - at);
      std::memcpy(static_cast<std::byte*>(out) + at, &run[from], bytes);
      at += bytes;
    }
  };
  return {repeat, std::move(origin)};
}

Fill Chance::usual(Type type, uint64_t size) const {
  const auto draw = [type, seeded = random, end = std::min<uint64_t>(size, 100)](uint64_t index) {
    return is_float(type) ? seeded.unit<float>(index) : static_cast<Number>(seeded.bits(index) % end);
  };
  return {drawn(type, period, draw),
          fmt::format("usual {} {}", random.bits(0), std::min<uint64_t>(size, 100))};
}

Fill Chance::between(Type type, Number low, Number high) const {
  const auto draw = [=, seeded = random](uint64_t index) {
    const Number share = seeded.unit<double>(index);
    const Number value =
        rounded_to(type, low + (is_float(type) ? share * (high - low) : std::floor(share * (high - low))));
    return value < high ? value : low;
  };
  return {drawn(type, period, draw), fmt::format("random {} {:a} {:a}", random.bits(0), low, high)};
}

void GivenValue::refuse(std::string_view why) const {
  throw UsageError(fmt::format("{}={}: {}", option, text, why));
}

Number GivenValue::number(Type type, const std::string& expression, const std::string& holder) const {
  const Number value = evaluate_as(type, expression, variables);
  if (!fits(type, value) || (value != 0 && rounded_to(type, value) == 0))
    refuse(fmt::format("{} cannot hold {}", holder, static_cast<double>(value)));
  return value;
}

std::vector<std::byte> GivenValue::vector(const VectorType& format, const std::string& type) const {
  const auto texts = lane_texts(text, type);
  if (texts.size() != 1 && texts.size() != format.lanes) {
    refuse(fmt::format("{} takes {} value{}, with a point for decimals and no commas between thousands", type,
                       format.lanes, format.lanes == 1 ? "" : "s"));
  }
  std::vector<std::byte> bytes(format.bytes());
  for (uint64_t lane = 0; lane < format.lanes; ++lane)
    store_number(format.scalar, bytes, lane, number(format.scalar, texts[lane % texts.size()], type));
  return bytes;
}

bool GivenValue::is_random() const {
  return lower(text).starts_with("random") && (text.size() == 6 || trim(text.substr(6)).starts_with('('));
}

Fill GivenValue::fill(const VectorType& format, const std::string& type, const Chance& chance) const {
  const Type scalar = format.scalar;
  if (!is_random()) {
    try {
      return repeating_fill(scalar, vector(format, type));
    } catch (const UsageError& error) {
      if (std::string_view(error.what()).starts_with(option) || text.find_first_of("(,") != std::string::npos)
        throw;
      refuse(fmt::format("there is no such file, and {}", error.what()));
    }
  }
  const auto ends = lane_texts(trim(text.substr(6)), type);
  if (ends.size() != 2 || !text.ends_with(')')) refuse("write random(LOW,HIGH), such as random(-1,1)");
  const Number low = number(scalar, ends[0], type);
  const Number high = evaluate_as(scalar, ends[1], variables);
  if (!(low < high) || !std::isfinite(high - low)) refuse("LOW must be below HIGH, and both finite");
  if (!fits(scalar, is_float(scalar) ? high : high - 1))
    refuse(fmt::format("{} cannot hold the values up to {}", type, static_cast<double>(high)));
  return chance.between(scalar, low, high);
}

}  // namespace clsweep
