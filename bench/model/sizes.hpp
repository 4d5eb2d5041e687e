// Parsers for --sizes, --local and --offset. Each throws a UsageError that names the bad item.
#pragma once

#include <string_view>
#include <vector>

#include "model/extent.hpp"
#include "model/types.hpp"

namespace clsweep {

// Far beyond any memory, and small enough that byte and operation counts cannot overflow.
constexpr uint64_t max_elements = uint64_t{1} << 46;

struct Size {
  Extent extent;
  bool in_bytes = false;

  [[nodiscard]] Extent elements(const VectorType& element) const;
  [[nodiscard]] Extent elements(Type type) const { return elements(VectorType{type}); }
  bool operator==(const Size&) const = default;
};

struct LocalSizes {
  bool automatic = false;
  bool all = false;
  std::vector<Extent> shapes;
};

std::vector<Size> parse_sizes(std::string_view list);
LocalSizes parse_local_sizes(std::string_view list);
Extent parse_offset(std::string_view text);

}  // namespace clsweep
