#pragma once

#include <cstdint>

namespace clsweep::reference {

struct Index {
  template <class T>
  static T element(uint64_t i) {
    return static_cast<T>(static_cast<int64_t>(i));
  }
};

}  // namespace clsweep::reference
