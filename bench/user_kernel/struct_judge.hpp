// Judges an array of structs member by member, each by the rules for its type. Padding is never compared.
#pragma once

#include "model/device.hpp"
#include "model/signature.hpp"
#include "user_kernel/judging.hpp"

namespace clsweep {

struct StructJudge {
  Judge of_bytes;  // as if the structs were plain bytes
  Parameter parameter;
  std::vector<Type> rounds_toward_zero;
  std::vector<Type> flushes_subnormals;

  // As a Judge.
  Metrics operator()(std::span<const std::byte> contents) const;
};

}  // namespace clsweep
