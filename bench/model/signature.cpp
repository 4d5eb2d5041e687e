#include "model/signature.hpp"

#include "model/text.hpp"
#include "model/vocabulary.hpp"

namespace clsweep {

std::optional<NumberFormat> number_format(std::string_view opencl_type) {
  constexpr std::array<std::pair<std::string_view, NumberFormat>, 11> scalars = {{{"char", {'i', 1}},
                                                                                  {"uchar", {'u', 1}},
                                                                                  {"short", {'i', 2}},
                                                                                  {"ushort", {'u', 2}},
                                                                                  {"int", {'i', 4}},
                                                                                  {"uint", {'u', 4}},
                                                                                  {"long", {'i', 8}},
                                                                                  {"ulong", {'u', 8}},
                                                                                  {"half", {'f', 2}},
                                                                                  {"float", {'f', 4}},
                                                                                  {"double", {'f', 8}}}};
  for (auto [name, format] : scalars) {
    if (opencl_type == name) return format;
    if (!opencl_type.starts_with(name)) continue;
    format.lanes = to_unsigned(opencl_type.substr(name.size())).value_or(0);
    if (contains(std::array<uint64_t, 5>{2, 3, 4, 8, 16}, format.lanes)) return format;
  }
  return std::nullopt;
}

}  // namespace clsweep
