// Environment variables, and handing them to another program.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clsweep {

// Changes to the environment. No value removes the variable.
using Environment = std::map<std::string, std::optional<std::string>>;

// This process's own variables.
Environment environment();

// Those with these changes, each as NAME=VALUE.
std::vector<std::string> environment_with(Environment changes);

// As exec takes its lists: with a null pointer at the end.
std::vector<char*> pointers_to(std::vector<std::string>& words);

// Runs the PATH's Python with these arguments in this process's place. Returns only if there is none.
void hand_over_to_python(const std::vector<std::string>& arguments, const Environment& changes);

}  // namespace clsweep
