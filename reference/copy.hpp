#pragma once

#include <cstdint>

namespace clsweep::reference {

struct Copy {
  template <class T>
  static T element(uint64_t /*i*/, T a) {
    return a;
  }
};

}  // namespace clsweep::reference
