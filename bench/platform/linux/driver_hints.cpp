#include "platform/driver_hints.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "model/text.hpp"

namespace clsweep {
namespace {

constexpr std::string_view pocl_platform = "Portable Computing Language";

// Where PoCL keeps what it compiles, and the variable that puts it there.
std::pair<std::filesystem::path, std::string> pocl_cache() {
  for (const auto& [variable, below] : {std::pair{"POCL_CACHE_DIR", ""},
                                        {"XDG_CACHE_HOME", "/pocl/kcache"},
                                        {"HOME", "/.cache/pocl/kcache"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return {std::string(value) + below, variable};
  }
  return {"/tmp/pocl/kcache", "its default"};
}

// Tried, since permissions do not tell of a full disk, nor of anything to root.
bool can_write_or_make(std::filesystem::path folder) {
  std::error_code ignored;
  while (folder.has_relative_path() && !std::filesystem::exists(folder, ignored))
    folder = folder.parent_path();
  std::string trial = (folder / "clsweep-XXXXXX").string();
  if (mkdtemp(trial.data()) == nullptr) return false;
  rmdir(trial.c_str());
  return true;
}

}  // namespace

std::optional<std::string> driver_setup_fault(const std::string& platform_name) {
  if (platform_name != pocl_platform) return std::nullopt;
  const auto [folder, origin] = pocl_cache();
  if (can_write_or_make(folder)) return std::nullopt;
  return printable(
      fmt::format("PoCL cannot write to its cache folder, {} (from {}). Set POCL_CACHE_DIR to a folder that "
                  "you can write to.",
                  folder.string(), origin));
}

std::string why_no_device(const std::string& platform_name) {
  if (platform_name == pocl_platform) {
    return "PoCL lists none if POCL_DEVICES names none that it has, or if it cannot make its cache folder "
           "(POCL_CACHE_DIR).";
  }
  if (platform_name == "rusticl") return "Set RUSTICL_ENABLE, for example to radeonsi, iris or llvmpipe.";
  return "Its hardware may be missing, or not open to you: clsweep devices says more if it finds a GPU. PoCL "
         "runs on any CPU.";
}

}  // namespace clsweep
