// The Python in a T1 file, which is parsed and never run. Each function throws a UsageError.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/types.hpp"

namespace clsweep {

constexpr size_t max_t1_values = 10'000;

// What a buffer's size may ask for besides single values: max(MACRO), min(MACRO) and ProblemSize[0].
struct T1Names {
  struct Bounds {
    Number least = 0;
    Number most = 0;
  };
  std::map<std::string, Bounds> macros;
  std::vector<std::string> problem_size;  // an expression for each dimension
};

// The same expression as clsweep's options take it.
std::string from_python(std::string_view expression, const T1Names& names = {});

// The different values of a list such as "[1, 2] + [2**i for i in range(2, 5)]", as a compiler takes them.
// `type` is the parameter's: int, uint, float, bool or string.
std::vector<std::string> t1_values(std::string_view list, std::string_view type);

}  // namespace clsweep
