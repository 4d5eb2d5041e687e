#pragma once

#include <cstdint>

namespace clsweep::reference {

struct Add {
  template <class T>
  static T element(uint64_t /*i*/, T a, T b) {
    return a + b;
  }
};

}  // namespace clsweep::reference
