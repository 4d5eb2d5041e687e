#include <fmt/format.h>

#include "cli/build_info.hpp"
#include "cli/commands.hpp"
#include "model/errors.hpp"
#include "platform/environment.hpp"
#include "platform/machine.hpp"

namespace clsweep {

void script_command(const std::string& name, const std::vector<std::string>& arguments) {
  namespace fs = std::filesystem;
  // Beside the program in a build folder, else where `cmake --install` puts them, wherever that has moved.
  const fs::path program = machine::own_executable();
  fs::path script = program.parent_path() / "scripts" / (name + ".py");
  if (!fs::exists(script)) script = program.parent_path() / build_info::scripts_from_program / (name + ".py");
  if (!fs::exists(script)) {
    throw UsageError(
        fmt::format("{} is missing; install clsweep with cmake --install, copy the scripts folder beside "
                    "the program, or use the clsweep command that pip installed",
                    script.lexically_normal().string()));
  }
  std::vector<std::string> words = {"python3", script.lexically_normal()};
  words.insert(words.end(), arguments.begin(), arguments.end());
  replace_process(words, {{"CLSWEEP", program.string()}});
  throw UsageError(
      fmt::format("clsweep {} needs python3, which is not on the PATH; install Python 3.11 or newer", name));
}

}  // namespace clsweep
