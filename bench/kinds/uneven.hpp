// Loops whose iterations differ in length.
#pragma once

#include <cmath>

#include "plain.hpp"

namespace bench::kinds {

/// The upper half of the Mandelbrot set, so that the first rows take far longer than the last.
struct escaping {
  int side;
  int limit;
  int* to;
};

/// Every rounding is spelt out, since one that differed would change some counts.
template <class I>
BENCH_SHARED int escape_time(I i, I j, int side, int limit) {
  const float step = 1 / static_cast<float>(side);
  const float real = std::fma(static_cast<float>(j), 2.5F * step, -2.0F);
  const float imaginary = std::fma(static_cast<float>(i), 1.25F * step, 0.001F);
  float x = 0;
  float y = 0;
  int count = 0;
  for (; count < limit && std::fma(x, x, y * y) <= 4; ++count) {
    const float next = std::fma(x, x, std::fma(-y, y, real));
    y = std::fma(x + x, y, imaginary);
    x = next;
  }
  return count;
}

/// For each point on a line, counts the earlier points that are near it.
struct pairing {
  int count;
  const float* places;
  int* to;
};

BENCH_SHARED int is_near(float a, float b) { return std::fabs(a - b) < 0.1F ? 1 : 0; }

/// One uneven loop, and then many short even ones over its result.
struct settling {
  escaping first;
  int rounds;
  float* levels;
};

BENCH_SHARED float settled(float level, int count, int round) {
  return std::sqrt((round == 0 ? 0 : level) + static_cast<float>(count));
}

forms by_openmp(const escaping& p);
forms by_openmp(const pairing& p);
forms by_openmp(const settling& p);

forms by_cuda(const escaping& p);
forms by_cuda(const pairing& p);
forms by_cuda(const settling& p);

}  // namespace bench::kinds
