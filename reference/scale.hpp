#pragma once

#include <cstdint>

namespace clsweep::reference {

struct Scale {
  template <class T>
  static T element(uint64_t /*i*/, T a, T s) {
    return s * a;
  }
};

}  // namespace clsweep::reference
