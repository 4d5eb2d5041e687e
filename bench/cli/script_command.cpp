#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/installed.hpp"
#include "model/errors.hpp"
#include "platform/environment.hpp"
#include "platform/machine.hpp"
#include "platform/remedies.hpp"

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
  std::vector<std::string> words = {script.string()};
  words.insert(words.end(), arguments.begin(), arguments.end());
  hand_over_to_python(words, {{"CLSWEEP", machine::own_executable().string()}});
  throw UsageError(fmt::format("clsweep {} needs {}", name, remedies::no_python));
}

}  // namespace clsweep
