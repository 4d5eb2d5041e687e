#include "model/form.hpp"

#include <fmt/format.h>

namespace clsweep {

std::string Form::name() const {
  if (!label.empty()) return label;
  if (!tuned) return "plain";
  std::string text = "tuned";
  if (count("WIDTH") > 1) text += fmt::format(", width {}", count("WIDTH"));
  if (count("ITEMS") > 1) text += fmt::format(", {} vectors at a time", count("ITEMS"));
  if (has("STREAMING")) text += ", streaming stores";
  if (has("DYNAMIC")) text += ", dynamic schedule";
  auto others = values;
  for (const char* usual : {"WIDTH", "ITEMS", "STREAMING", "DYNAMIC", "CONTIGUOUS"}) others.erase(usual);
  for (const auto& [name, value] : others) text += fmt::format(", {}={}", name, value);
  return text;
}

}  // namespace clsweep
