#include "cli/tune_options.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "model/errors.hpp"
#include "model/quantities.hpp"
#include "model/text.hpp"
#include "runner/options.hpp"
#include "user_kernel/geometry.hpp"
#include "user_kernel/range.hpp"

namespace clsweep {
namespace {

namespace fs = std::filesystem;

std::pair<std::string, std::string> assignment(std::string_view option, std::string item) {
  // As a compiler takes it: with -D in front, and 1 if it has no value.
  if (option == "define" && item.starts_with("-D")) item.erase(0, 2);
  if (option == "define" && item.find('=') == std::string::npos) item += "=1";
  const size_t equals = item.find('=');
  const std::string name = trim(item.substr(0, equals));
  const auto in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (equals == std::string::npos || name.empty() || !std::all_of(name.begin(), name.end(), in_name)) {
    throw UsageError(fmt::format("--{} takes NAME=VALUE, not '{}'", option, item));
  }
  return {option == "define" ? name : as_written(name), trim(item.substr(equals + 1))};
}

Assignments assignments(std::string_view option, const std::vector<std::string>& items) {
  Assignments all;
  for (const std::string& item : items) {
    if (!all.insert(assignment(option, item)).second)
      throw UsageError(fmt::format("--{} {}: that name is given twice", option, item));
  }
  return all;
}

// "1..64" doubles. Any other value stands for itself.
std::vector<std::string> doublings(const std::string& name, const std::string& value) {
  const size_t dots = value.find("..");
  if (dots == std::string::npos) return {value};
  const auto first = literal_value(trim(value.substr(0, dots)));
  const auto last = literal_value(trim(value.substr(dots + 2)));
  if (!first || !last || *first < 1 || *last < *first || !fits(Type::i64, *first) ||
      !fits(Type::i64, *last)) {
    throw UsageError(
        fmt::format("--define {}={}: a range doubles from a whole number of at least 1 up to another; write "
                    "it like 1..64, or 0,1..64",
                    name, value));
  }
  std::vector<std::string> values;
  for (auto number = static_cast<uint64_t>(*first); number <= static_cast<uint64_t>(*last); number *= 2)
    values.push_back(std::to_string(number));
  return values;
}

std::vector<Axis> macros_of(const std::vector<std::string>& items) {
  std::vector<Axis> macros;
  double count = 1;
  for (const auto& [name, list] : assignments("define", items)) {
    Axis& macro = macros.emplace_back(Axis{name, {}, true});
    std::set<std::string> seen;
    for (const std::string& item : split(list)) {
      for (const std::string& value : doublings(name, item)) {
        if (value.empty() || value.find_first_of(" \t\"'") != std::string::npos ||
            printable(value) != value) {
          throw UsageError(
              fmt::format("--define {}={}: each value must be one word, without quotes", name, list));
        }
        if (seen.insert(value).second) macro.values.push_back(value);
      }
    }
    if (name == "cold" || name == "threads")
      throw UsageError(fmt::format("--define {}: clsweep uses that name; rename the macro", name));
    count *= static_cast<double>(macro.values.size());
  }
  if (count > max_combinations) {
    throw UsageError(fmt::format(
        "--define makes {:.0f} combinations, and the limit is 100 million; give fewer values", count));
  }
  return macros;
}

// Anything else is a list of local sizes, such as 64,auto or 4x4.
bool is_local_expression(const std::string& text, const UserKernel& user) {
  const std::vector<std::string> words = tokens_of(text);
  const auto is_macro = [&](const Axis& macro) { return contains(words, macro.name); };
  return contains(words, "[") || contains(words, "max_local") || contains(words, "local_memory") ||
         mentions(user, text, {"size"}) || std::any_of(user.macros.begin(), user.macros.end(), is_macro);
}

// "size/4" or "[size_x/TX,size_y]". A range may also be a plain shape.
std::vector<std::string> sides_of(std::string_view option, const std::string& text) {
  std::vector<std::string> sides = split_expressions(text);
  if (sides.size() > 3 || contains(sides, "") || (sides.size() > 1 && !trim(text).starts_with('['))) {
    throw UsageError(
        fmt::format("--{0} '{1}' is not one expression, or one for each of up to three dimensions; write it "
                    "like --{0} '[EXPR,EXPR]'",
                    option, text));
  }
  const std::vector<std::string> shape = split(lower(plain_signs(text)), 'x');
  const auto is_count = [](const std::string& side) { return literal_value(side) >= 1; };
  return shape.size() <= 3 && std::all_of(shape.begin(), shape.end(), is_count) ? shape : sides;
}

void require_even_dimensions(const UserKernel& user, const std::vector<Size>& sizes) {
  const size_t of_range = user.global.empty() && !sizes.empty() ? sizes[0].extent.size() : user.global.size();
  if (user.local.empty() || of_range == 0 || user.local.size() == of_range) return;
  throw UsageError(fmt::format(
      "--local has {} side{} and {} has {}; give both as many, as in --local '[TX,TY]'", user.local.size(),
      user.local.size() == 1 ? "" : "s", user.global.empty() ? "--size" : "--global", of_range));
}

}  // namespace

void warn_about_commas(const TuneArguments& tune, std::vector<std::string>& warnings) {
  for (const auto& [name, list] : assignments("define", tune.macros)) {
    if (const auto warning = check_commas("define " + name, list)) warnings.push_back(*warning);
  }
}

UserKernel user_kernel_of(const TuneArguments& tune) {
  const auto number = [&](const std::string& name) -> std::optional<double> {
    if (!tune.values.contains(name)) return std::nullopt;
    const std::string& given = tune.values.at(name);
    std::optional<double> value = name == "rtol" ? to_share(given) : std::nullopt;
    try {
      if (!value) value = static_cast<double>(evaluate_as(Type::f64, given, {}));
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("--{}: {}", name, error.what()));
    }
    // An absolute tolerance is as large as the values are.
    const double most = name == "atol" ? 1e300 : 1e9;
    if (*value >= 0 && *value <= most) return value;
    throw UsageError(fmt::format("--{} takes a number from 0 to {:g}, not '{}'", name, most, given));
  };
  const auto text = [&](const char* name) { return tune.values.contains(name) ? tune.values.at(name) : ""; };
  UserKernel user{.path = tune.path,
                  .kernel = text("kernel"),
                  .arguments = assignments("arg", tune.arguments),
                  .lengths = assignments("length", tune.lengths),
                  .expected = assignments("expect", tune.expected),
                  .reductions = assignments("reduce", tune.reductions),
                  .ignored = tune.ignored,
                  .macros = macros_of(tune.macros),
                  .global = tune.values.contains("global") ? sides_of("global", text("global"))
                                                           : std::vector<std::string>{},
                  .conditions = tune.conditions,
                  .build_options = text("build-options"),
                  .pad = tune.values.contains("pad"),
                  .rtol = number("rtol"),
                  .atol = number("atol"),
                  .bytes_per_element = number("bytes").value_or(0),
                  .ops_per_element = number("ops").value_or(0)};
  for (const std::string& typed : tune.include_folders) {
    const std::string folder = fs::path(typed).generic_string();
    if (folder.empty() || folder.find_first_of(" \t\r\n\"'\\") != std::string::npos)
      throw UsageError(fmt::format(
          "-I {}: compilers do not take a folder with spaces or quotes; name a link to it", folder));
    user.build_options = trim(user.build_options + " -I " + folder);
  }
  for (const auto& [name, how] : user.reductions) {
    if (lower(how) != "sum")
      throw UsageError(fmt::format("--reduce {0}={1}: the one reduction is --reduce {0}=sum", name, how));
  }
  static_cast<void>(user.source());
  return user;
}

RunOptions tune_options(OptionValues values, UserKernel& user) {
  user.local.clear();
  if (values.contains("local") && is_local_expression(values.at("local"), user))
    user.local = sides_of("local", values.extract("local").mapped());
  RunOptions options = parse_options(values, {});
  const std::vector<Size>& sizes = options.selection.sizes;
  if (std::any_of(sizes.begin(), sizes.end(),
                  [&](const Size& size) { return size.extent.size() != sizes[0].extent.size(); }))
    throw UsageError("--size mixes dimensions; give sizes of one kind");
  require_even_dimensions(user, sizes);
  // A kernel that never ends is an everyday mistake, so it is not waited for as long as a driver is.
  if (!values.contains("timeout")) options.sampling.timeout_seconds -= 40;
  return options;
}

KernelFolders::KernelFolders(UserKernel& user) : includes_(user.path) {
  user.keep_source_in(scratch_.path().string());
  user.include_options = includes_.options();
}

std::vector<DeviceInfo> opencl_devices(std::string_view command, const Inventory& inventory,
                                       const Selection& selection) {
  std::vector<DeviceInfo> devices = choose_devices(inventory, selection.devices);
  std::erase_if(devices, std::mem_fn(&DeviceInfo::is_host));
  if (devices.empty() && inventory.problems.empty()) {
    throw UsageError(fmt::format("{} needs an OpenCL device, and none was chosen; see clsweep devices{}",
                                 command, inventory.hints.empty() ? "" : "\n" + inventory.hints.front()));
  }
  return devices;
}

void settle_range(UserKernel& user, OptionValues& values, RunOptions& options) {
  std::vector<Size>& sizes = options.selection.sizes;
  if (sizes.empty()) {
    sizes = {{evident_size(user)}};
    values["sizes"] = extent_text(sizes[0].extent);
  }
  user.dimensions = user.global.empty() ? sizes[0].extent.size() : user.global.size();
  require_even_dimensions(user, sizes);
  for (const Size& size : user.global.empty() ? sizes : std::vector<Size>{}) {
    try {
      require_suitable_range(user, size.extent);
    } catch (const UsageError& misfit) {
      const bool has_commas = user.dimensions == 1 && sizes.size() > 1;
      throw UsageError(misfit.what() +
                       std::string(has_commas ? ". A comma parts sizes, and an x the sides of one" : ""));
    }
  }
  if (const auto warning = check_shape_commas(values, "local", user.dimensions))
    options.warnings.push_back(*warning);
  const std::vector<VectorType> elements = range_elements(user, user.any_signature());
  const auto differs = [&](const VectorType& element) { return element.bytes() != elements[0].bytes(); };
  if (std::any_of(sizes.begin(), sizes.end(), std::mem_fn(&Size::in_bytes)) &&
      std::any_of(elements.begin(), elements.end(), differs)) {
    options.warnings.push_back(
        fmt::format("The arrays' elements differ in size, and --size was taken for those of {} bytes. "
                    "A count of work-items, such as 4M, leaves no doubt.",
                    elements[0].bytes()));
  }
}

std::string command_of(const TuneArguments& tune, const OptionValues& options) {
  std::string command = "clsweep tune " + shell_quote(fs::path(tune.path).filename().string());
  for (const auto& [option, items] : {std::pair{"arg", &tune.arguments},
                                      {"length", &tune.lengths},
                                      {"expect", &tune.expected},
                                      {"reduce", &tune.reductions},
                                      {"define", &tune.macros}}) {
    for (const std::string& item : *items) {
      const auto [name, value] = assignment(option, item);
      const std::string raw = value.starts_with("raw:") ? "raw:" : "";
      const std::string path = value.substr(raw.size());
      const bool is_file = !raw.empty() || lower(value).ends_with(".npy") || lower(value).ends_with(".bin") ||
                           fs::path(value).has_root_directory();
      command +=
          options_text({{option, name + "=" + (is_file ? raw + fs::path(path).filename().string() : value)}});
    }
  }
  for (const std::string& name : tune.ignored) command += options_text({{"ignore", name}});
  for (const std::string& condition : tune.conditions) command += options_text({{"where", condition}});
  for (const std::string& folder : tune.include_folders)
    command += " -I " + shell_quote(without_paths(folder));
  OptionValues values = tune.values;
  for (auto& [name, value] : values) value = name == "build-options" ? without_paths(value) : value;
  return command + options_text(values) + options_text(options);
}

}  // namespace clsweep
