#include <unistd.h>

#include "platform/environment.hpp"

namespace clsweep {

void hand_over_to_python(const std::vector<std::string>& arguments, const Environment& changes) {
  std::vector<std::string> words = {"python3"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<std::string> variables = environment_with(changes);
  execvpe(words[0].c_str(), pointers_to(words).data(), pointers_to(variables).data());
}

}  // namespace clsweep
