// When two versions of a buffer count as the same answer. docs/tune.md gives the rules.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "user_kernel/numbers.hpp"

namespace clsweep {

// The share of a value that a file of `file_type` may have lost of the answer for a buffer of `buffer_type`.
// 0 if the file's type is as fine.
double rounding_of(Type file_type, Type buffer_type);

Number sum_of(const Numbers& partials);

struct Match {
  std::optional<std::string> difference;  // as a sentence
  uint64_t noise = 0;                     // values that pass only as rounding noise around zero
  double rounding = 0;  // the largest difference, if all are so small that rounding may explain them
};

// The advice for a difference that may be rounding, with a space in front.
std::string rounding_advice(double difference);

struct Criterion {
  std::string buffer;
  Numbers start;  // the buffer's contents before a launch
  std::optional<double> rtol;
  std::optional<double> atol;
  bool by_sum = false;

  // What the device declares of the buffer's type.
  bool rounds_toward_zero = false;
  bool flushes_subnormals = false;

  // For structs: compares their bytes in place of the rules for numbers.
  std::function<Match(const Numbers& got, const Numbers& other, bool is_peer)> by_members;
  // Says where a value of a member lies, as in "p[3].x".
  std::function<std::string(uint64_t)> place;

  // Against the right answer, which may be of another type. Throws Unsupported if the device may flush it
  // all.
  [[nodiscard]] Match against_expected(const Numbers& got, const Numbers& expected) const;

  // Against another case's answer. Either may be the wrong one.
  [[nodiscard]] Match against_peer(const Numbers& got, const Numbers& peer) const;
};

}  // namespace clsweep
