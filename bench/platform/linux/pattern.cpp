#include "platform/pattern.hpp"

#include <regex.h>

#include <memory>

namespace clsweep {

std::function<bool(const std::string&)> matcher_of(const std::string& expression) {
  regex_t compiled;
  if (regcomp(&compiled, expression.c_str(), REG_EXTENDED | REG_NOSUB) != 0) return {};
  const std::shared_ptr<regex_t> pattern(new regex_t(compiled), [](regex_t* done) {
    regfree(done);
    delete done;
  });
  return
      [pattern](const std::string& text) { return regexec(pattern.get(), text.c_str(), 0, nullptr, 0) == 0; };
}

}  // namespace clsweep
