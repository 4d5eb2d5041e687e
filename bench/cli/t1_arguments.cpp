#include <fmt/format.h>

#include "cli/t1_parts.hpp"
#include "model/text.hpp"

namespace clsweep {
namespace {

bool assigns_to(const std::vector<std::string>& items, const std::string& name) {
  return !name.empty() && std::any_of(items.begin(), items.end(),
                                      [&](const std::string& item) { return split(item, '=')[0] == name; });
}

// One of the kernel's arguments. The file's name for it need not be the kernel's.
struct T1Argument {
  std::string position;
  std::string name;

  [[nodiscard]] bool is_in(const std::vector<std::string>& items) const {
    return assigns_to(items, position) || assigns_to(items, name);
  }
  void add(std::vector<std::string>& items, const std::string& value) const {
    if (!assigns_to(items, position)) items.push_back(position + "=" + value);
  }
};

// As the file has it, since a double would round a large integer.
std::string t1_fill_value(const T1Node& value) {
  static_cast<void>(value.number());
  return value.text();
}

// What follows the = of --arg or --expect. Nothing for a fill that only the other tuners can make.
std::optional<std::string> t1_fill(const T1Node& node, const T1Translation& into) {
  const std::string kind = node.text_or("FillType", "Constant");
  if (kind == "BinaryRaw") return "raw:" + (into.folder / node.at("DataSource").text()).string();
  if (kind == "Constant") return t1_fill_value(node.at("FillValue"));
  if (kind != "Random") return std::nullopt;
  const double end = node.find("FillValue") ? node.at("FillValue").number() : 1;
  return end == 0 ? "0" : fmt::format("random({},{})", std::min(end, 0.0), std::max(end, 0.0));
}

// The scalars in one element of a T1 type, whose integers are named by their bits: int8 is no vector.
std::optional<uint64_t> t1_lanes(const std::string& type) {
  if (contains(std::array{"bool", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"},
               type))
    return 1;
  const auto vector = vector_type(type);
  return vector ? std::optional(vector->stored_lanes()) : std::nullopt;
}

void read_t1_argument(const T1Node& node, const T1Argument& argument, T1Translation& into) {
  TuneArguments& tune = into.tune;
  const std::string memory = node.text_or("MemoryType", "Vector");
  if (!contains(std::array{"Scalar", "Vector", "Local"}, memory)) {
    node.refuse(
        fmt::format("an OpenCL kernel takes no '{}'; make its MemoryType Scalar, Vector or Local", memory));
  }
  const bool is_replaced = argument.is_in(memory == "Local" ? tune.lengths : tune.arguments);
  const std::string type = node.text_or("Type", "float");
  const auto lanes = t1_lanes(type);
  if (!lanes) {
    if (is_replaced) return;
    node.refuse(fmt::format("the file does not say what the type '{}' holds; give {}", type,
                            memory == "Local" ? "--length " + argument.position + "=ELEMENTS"
                                              : "--arg " + argument.position + "=FILE.npy"));
  }
  if (memory == "Scalar") {
    if (node.find("FillValue") || !is_replaced)
      argument.add(tune.arguments, t1_fill_value(node.at("FillValue")));
    return;
  }
  if (memory == "Vector") {
    const auto fill = t1_fill(node, into);
    if (fill) argument.add(tune.arguments, *fill);
    if (!fill && !is_replaced) {
      node.refuse(fmt::format(
          "clsweep does not make a '{}' fill; save the values with NumPy, and give --arg {}=FILE.npy",
          node.at("FillType").text(), argument.position));
    }
  }
  const bool has_other_length =
      is_replaced || argument.is_in(tune.lengths) || node.text_or("FillType", "") == "BinaryRaw";
  if (!node.find("Size") && has_other_length) return;
  // The kernel's own type may be a vector whose width is a macro.
  const std::string size = node.at("Size").expression(into.names);
  argument.add(tune.lengths, fmt::format("({}{}+lanes-1)//lanes", to_unsigned(size) ? size : "(" + size + ")",
                                         *lanes == 1 ? "" : fmt::format("*{}", *lanes)));
}

void read_t1_tolerance(const T1Node& reference, T1Translation& into) {
  const auto threshold = reference.find("ValidationThreshold");
  if (!threshold && !reference.find("ValidationMethod")) return;
  // KTT's default, which is also the difference that its relative test always admits.
  const std::string usual = "1e-4";
  if (threshold && threshold->number() < 0) threshold->refuse("it must not be negative");
  const std::string limit = threshold ? threshold->text() : usual;
  const std::string method = reference.text_or("ValidationMethod", "SideBySideComparison");
  const bool is_relative = method == "SideBySideRelativeComparison";
  if (method == "AbsoluteDifference") {
    into.warnings.emplace_back(
        "The problem's AbsoluteDifference limits the total of all differences. Here it limits each one.");
  } else if (!is_relative && method != "SideBySideComparison") {
    reference.at("ValidationMethod")
        .refuse(fmt::format("'{}' is unknown; write SideBySideComparison", method));
  }
  into.tune.values.emplace("atol", is_relative ? usual : limit);
  into.tune.values.emplace("rtol", is_relative ? limit : "0");
}

}  // namespace

void read_t1_arguments(const T1Node& kernel, T1Translation& into) {
  std::vector<T1Argument> arguments;
  bool is_seeded = false;
  for (const T1Node& node : kernel.items("Arguments")) {
    if (arguments.size() == 256) node.refuse("a kernel may have 256 arguments at most");
    arguments.push_back({std::to_string(arguments.size()), node.text_or("Name", "")});
    read_t1_argument(node, arguments.back(), into);
    is_seeded = is_seeded || node.find("RandomSeed");
  }
  if (is_seeded)
    into.warnings.emplace_back("The problem's RandomSeed is not used: --seed decides the random values.");

  // One tolerance serves all buffers. As in KTT, it is the last one's.
  const std::vector<T1Node> references = kernel.items("ReferenceArguments");
  for (auto reference = references.rbegin(); reference != references.rend(); ++reference) {
    const std::string name = reference->at("TargetName").text();
    const auto target = std::find_if(arguments.begin(), arguments.end(),
                                     [&](const T1Argument& each) { return each.name == name; });
    if (target == arguments.end())
      reference->refuse(fmt::format("no argument has the Name '{}'; correct the TargetName", name));
    const auto fill =
        reference->text_or("FillType", "") == "Random" ? std::nullopt : t1_fill(*reference, into);
    if (!fill && !target->is_in(into.tune.expected)) {
      reference->refuse(fmt::format(
          "clsweep does not make a '{}' answer; save it with NumPy, and give --expect {}=FILE.npy",
          reference->at("FillType").text(), target->position));
    }
    if (fill) target->add(into.tune.expected, *fill);
    read_t1_tolerance(*reference, into);
  }
}

}  // namespace clsweep
