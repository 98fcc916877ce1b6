// Numbers for kernels beside the built-in ones: `complex`, `vec`, `float16` and `bfloat16`.
#pragma once

#include <iosfwd>

#include "heddle/config.hpp"
#include "heddle/kernel/complex.hpp"
#include "heddle/kernel/float16.hpp"
#include "heddle/kernel/vec.hpp"

namespace heddle {

/// As `std::complex` prints.
template <class Traits, class T>
auto& operator<<(std::basic_ostream<char, Traits>& out, const complex<T>& z) {
  return out << '(' << z.real() << ',' << z.imag() << ')';
}

template <class Traits, class T, int N>
auto& operator<<(std::basic_ostream<char, Traits>& out, const vec<T, N>& all) {
  for (int k = 0; k < N; ++k) out << (k == 0 ? "{" : ", ") << all[k];
  return out << '}';
}

}  // namespace heddle
