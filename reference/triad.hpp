#pragma once

#include <cstdint>

namespace clsweep::reference {

struct Triad {
  template <class T>
  static T element(uint64_t /*i*/, T a, T b, T s) {
    return a + s * b;
  }
};

}  // namespace clsweep::reference
