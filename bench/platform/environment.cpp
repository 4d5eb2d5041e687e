#include "platform/environment.hpp"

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

}  // namespace clsweep
