// What the text of --arg and --expect stands for: a file, constants or random numbers.
#pragma once

#include "reference/random.hpp"
#include "user_kernel/expression.hpp"
#include "user_kernel/user_kernel.hpp"

namespace clsweep {

// The file that `given` names for a buffer. Nothing if it gives it a value, or does not mention it.
std::optional<std::string> file_for(const UserKernel& user, const Assignments& given,
                                    const std::string& name);

// The file that sets a buffer's length, unless --length does.
std::optional<std::string> sizing_file(const UserKernel& user, const std::string& buffer);

// Splits at the commas that stand outside brackets.
std::vector<std::string> list_items(std::string_view text);

// The values of "1,2,3,4", also in brackets or as OpenCL C writes them: "(float4)(1,2,3,4)".
std::vector<std::string> lane_texts(std::string text, const std::string& type);

// The contents of an array that no file gives.
struct Fill {
  Generator generator;
  std::string origin;  // the same for two fills only if their contents are
};

// Of scalars that repeat, such as a vector's.
Fill repeating_fill(Type type, std::vector<std::byte> scalars);

// Seeded numbers that repeat after `period`, unless that is 0.
struct Chance {
  reference::Random random;
  uint64_t period = 0;

  // Floats lie in [0, 1), so that sums do not cancel. Integers lie below 100 and below the range's size, so
  // that they can serve as indices.
  [[nodiscard]] Fill usual(Type type, uint64_t size) const;
  [[nodiscard]] Fill between(Type type, Number low, Number high) const;
};

// One option's value. Its functions throw a UsageError that quotes the option.
struct GivenValue {
  std::string option;  // "--arg x"
  std::string text;
  Variables variables;

  // A value for each lane, or one for all. `type` is the name of the format.
  [[nodiscard]] std::vector<std::byte> vector(const VectorType& format, const std::string& type) const;

  // One of the expressions in the text. `holder` is what must be able to hold it.
  [[nodiscard]] Number number(Type type, const std::string& expression, const std::string& holder) const;

  [[nodiscard]] bool is_random() const;

  // Of a vector, or of "random(LOW,HIGH)".
  [[nodiscard]] Fill fill(const VectorType& format, const std::string& type, const Chance& chance) const;

  [[noreturn]] void refuse(std::string_view why) const;
};

}  // namespace clsweep
