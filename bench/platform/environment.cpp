#include "platform/environment.hpp"

#include <unistd.h>
#include <uv.h>

#include <algorithm>

namespace clsweep {

Environment environment() {
  uv_env_item_t* items = nullptr;
  int count = 0;
  uv_os_environ(&items, &count);
  Environment variables;
  for (int k = 0; k < count; ++k) variables.emplace(items[k].name, items[k].value);
  uv_os_free_environ(items, count);
  return variables;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::transform(words.begin(), words.end(), pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

std::vector<std::string> environment_with(Environment changes) {
  changes.merge(environment());
  std::vector<std::string> entries;
  for (const auto& [name, value] : changes) {
    if (value) entries.push_back(name + "=" + *value);
  }
  return entries;
}

void replace_process(std::vector<std::string> words, const Environment& changes) {
  std::vector<std::string> entries = environment_with(changes);
  execvpe(words[0].c_str(), pointers_to(words).data(), pointers_to(entries).data());
}

}  // namespace clsweep
