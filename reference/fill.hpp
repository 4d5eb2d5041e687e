#pragma once

#include <cstdint>

namespace clsweep::reference {

struct Fill {
  template <class T>
  static T element(uint64_t /*i*/, T x) {
    return x;
  }
};

}  // namespace clsweep::reference
