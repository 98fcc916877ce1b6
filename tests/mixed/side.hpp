// What each of the two builds of side.cpp offers.
#pragma once

#include <heddle/heddle.hpp>

struct side {
  heddle::device (*select)();
  /// Doubles each element.
  void (*double_all)(const heddle::queue& q, heddle::array<int>& x);
  int (*sum)(const heddle::queue& q, const heddle::array<int>& x);
  /// The copy of `for_each` that the linker gave this side.
  const void* for_each;
};

side plain_side();
side gpu_side();
