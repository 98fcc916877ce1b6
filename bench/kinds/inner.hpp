// Kernels with a loop inside each iteration: sweeps, filters and sums over all pairs.
#pragma once

#include <cmath>

#include "plain.hpp"

namespace bench::kinds {

/// Follows light down the layers of an atmosphere, which are the first axis.
struct shining {
  int layers;
  int columns;
  const double* clearness;
  const double* glow;
  double* light;
};

BENCH_SHARED double light_below(double above, double clearness, double glow) {
  return above * clearness + glow;
}

/// Solves a tridiagonal system along each row by the Thomas algorithm. The diagonal is `3 + diagonal`, and
/// its neighbours are -1.
struct solving {
  int rows;
  int width;
  const double* diagonal;
  const double* right;
  double* factors;  ///< Scratch.
  double* x;
};

/// What the forward pass carries from one element to the next. It starts as zeros.
struct elimination {
  double factor = 0;
  double value = 0;
};

BENCH_SHARED elimination eliminated(const elimination& before, double diagonal, double right) {
  const double factor = 1 / (3 + diagonal - before.factor);
  return {factor, (right + before.value) * factor};
}

BENCH_SHARED double substituted(double after, double factor, double value) { return value + factor * after; }

/// A filter with a finite impulse response. `signal` has `count + taps` elements.
struct filtering {
  int count;
  int taps;
  const float* signal;
  const float* weights;
  float* to;
};

/// The gravitational potential at each body, from all of them.
struct attracting {
  int count;
  const float* x;
  const float* y;
  const float* z;
  float* to;
};

template <class Line, class I>
BENCH_SHARED float potential(const Line& x, const Line& y, const Line& z, I i, I j) {
  const float dx = x[j] - x[i];
  const float dy = y[j] - y[i];
  const float dz = z[j] - z[i];
  return 1 / std::sqrt(0.01F + dx * dx + dy * dy + dz * dz);
}

forms by_openmp(const shining& p);
forms by_openmp(const solving& p);
forms by_openmp(const filtering& p);
forms by_openmp(const attracting& p);

forms by_cuda(const shining& p);
forms by_cuda(const solving& p);
forms by_cuda(const filtering& p);
forms by_cuda(const attracting& p);

}  // namespace bench::kinds
