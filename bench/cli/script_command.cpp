#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/installed.hpp"
#include "model/errors.hpp"
#include "platform/environment.hpp"
#include "platform/machine.hpp"

namespace clsweep {

void script_command(const std::string& name, const std::vector<std::string>& arguments) {
  namespace fs = std::filesystem;
  const fs::path script = installed_path(fs::path("scripts") / (name + ".py"));
  if (!fs::exists(script)) {
    throw UsageError(
        fmt::format("{} is missing; install clsweep with cmake --install, copy the scripts folder beside "
                    "the program, or use the clsweep command that pip installed",
                    script.string()));
  }
  std::vector<std::string> words = {"python3", script};
  words.insert(words.end(), arguments.begin(), arguments.end());
  replace_process(words, {{"CLSWEEP", machine::own_executable().string()}});
  throw UsageError(
      fmt::format("clsweep {} needs python3, which is not on the PATH; install Python 3.11 or newer", name));
}

}  // namespace clsweep
