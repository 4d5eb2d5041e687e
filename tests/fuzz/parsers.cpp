// A libFuzzer target for everything that parses what users type or save. The first byte picks the parser.
// tests/slow/test_fuzz.py builds and runs it.
#include <cstdlib>

#include "cli/t1_values.hpp"
#include "model/errors.hpp"
#include "model/kernel_text.hpp"
#include "model/text.hpp"
#include "model/type_origins.hpp"
#include "runner/options.hpp"
#include "user_kernel/expression.hpp"
#include "user_kernel/npy.hpp"
#include "user_kernel/oclgrind_log.hpp"

namespace clsweep {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

void parse(uint8_t choice, const std::string& text) {
  constexpr std::array options = {"sizes",  "local",   "workloads", "types",
                                  "params", "threads", "min-time",  "budget"};
  static const Workloads workloads = {{.name = "upload", .axes = {{"mode", {"pinned", "mapped"}}}}};
  choice %= options.size() + 7;
  if (choice < options.size()) {
    for (const Size& size : parse_options({{options[choice], text}}, workloads).selection.sizes) {
      const uint64_t count = count_of(size.elements(Type::f64));
      require(count >= 1 && count <= max_elements);
    }
  } else if (choice == options.size()) {
    evaluate(text, {{"size", 1 << 20}});
  } else if (choice == options.size() + 1) {
    const NpyHeader header = parse_npy_header(text, text.size(), "fuzz.npy");
    require(header.data_offset + header.scalars() * size_of(header.type) == text.size());
  } else if (choice == options.size() + 3) {
    for (const std::string& line : logical_lines(text)) require(dimensions_used(line, "k").size() <= 3);
  } else if (choice == options.size() + 4) {
    require(!options_behind("vec", logical_lines(text), "-O -DA=1 -DB=vec").empty());
  } else if (choice == options.size() + 5) {
    require(t1_values(text, "string").size() <= max_t1_values);
  } else if (choice == options.size() + 6) {
    require(read_oclgrind_log(text, "k.cl").complaints <= text.size());
  } else {
    const std::string clean = printable(without_paths(text));
    require(printable(clean) == clean);
  }
}

}  // namespace
}  // namespace clsweep

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    if (size > 0) clsweep::parse(data[0], {data + 1, data + size});
  } catch (const clsweep::UsageError&) {
    return 0;  // a refusal is a right answer
  }
  return 0;
}
