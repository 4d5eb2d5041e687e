#include "workloads/common/kernel_source.hpp"

#include <fmt/format.h>

#include "workloads/common/registry.hpp"

namespace clsweep {

std::string kernel_source(const Workload& workload) {
  std::string source(kernel_file(workload.kernel_file.empty() ? workload.name : workload.kernel_file));
  constexpr std::string_view directive = "#include \"";
  for (size_t at = 0; (at = source.find(directive)) != std::string::npos;) {
    const size_t name = at + directive.size();
    const size_t end = source.find(".cl\"", name);
    source.replace(at, end + 4 - at, kernel_file(source.substr(name, end - name)));
  }
  return fmt::format("{}\n{}", kernel_file("prelude"), source);
}

}  // namespace clsweep
