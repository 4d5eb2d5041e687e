#pragma once

namespace clsweep::reference {

struct Dot {
  template <class T>
  static T term(T a, T b) {
    return a * b;
  }
};

}  // namespace clsweep::reference
