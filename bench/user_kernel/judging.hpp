// Checking the output of a kernel whose right answer only its author knows.
#pragma once

#include <filesystem>
#include <span>

#include "model/result.hpp"
#include "user_kernel/numbers.hpp"

namespace clsweep {

// How two versions of one buffer are compared.
struct Criterion {
  std::string buffer;
  VectorType format;
  Tolerance tolerance;
  bool by_sum = false;

  // How `got` differs from `expected`, as a sentence; nothing if it does not.
  [[nodiscard]] std::optional<std::string> difference(std::span<const std::byte> got,
                                                      const Numbers& expected) const;
};

// Numbers the distinct answers that cases give, in files that outlive a worker.
// Returns the number of the stored answer that `got` agrees with, or a new one.
double classify_answer(const std::filesystem::path& prefix, const Criterion& criterion,
                       std::span<const std::byte> got);

// In a result's metrics, before the buffer's name.
constexpr std::string_view answer_metric = "answer:";

// Cases of one size that do not give its commonest answer become `wrong`; all of them if none is commonest.
void settle_disagreements(std::vector<Result>& results);

}  // namespace clsweep
