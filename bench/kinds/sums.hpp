// Reductions of a whole range, sums into a few cells, and selection.
#pragma once

#include <cmath>

#include "plain.hpp"

namespace bench::kinds {

/// Sums the flight times of a few projectiles, each of which takes thousands of steps.
struct flights {
  int count;
  const double* speeds;
  double* total;
};

BENCH_SHARED double flight_time(double speed) {
  constexpr double dt = 1e-3;
  double velocity = 20 + speed;
  double height = 0;
  double time = 0;
  while (height >= 0) {
    velocity -= dt * (9.8 + 0.01 * velocity * std::fabs(velocity));
    height += dt * velocity;
    time += dt;
  }
  return time - height / velocity;
}

/// Sums the kinetic energy of the inside of a cube.
struct energy {
  int side;
  const double* density;
  const double* speed;
  double* total;
};

template <class Cube, class I>
BENCH_SHARED double energy_at(const Cube& density, const Cube& speed, I i, I j, I k) {
  return density(i, j, k) * speed(i, j, k) * speed(i, j, k) / 2;
}

/// Finds the sum, the least and the greatest, in that order.
struct statistics {
  int count;
  const double* samples;
  double* to;
};

/// Adds weights to the bins of their places.
struct binning {
  static constexpr int cells = 64;
  int count;
  const double* x;
  const double* weights;
  double* to;

  template <class Add>
  BENCH_SHARED static void terms(double place, double weight, Add add) {
    add(static_cast<int>(place * cells), weight);
  }
};

/// Shares each particle among the four nearest points of a 4 x 4 grid.
struct depositing {
  static constexpr int cells = 16;
  int count;
  const double* x;
  const double* y;
  double* to;

  template <class Add>
  BENCH_SHARED static void terms(double down, double across, Add add) {
    const int i = static_cast<int>(3 * down);
    const int j = static_cast<int>(3 * across);
    const double a = 3 * down - i;
    const double b = 3 * across - j;
    add(4 * i + j, (1 - a) * (1 - b));
    add(4 * i + j + 1, (1 - a) * b);
    add(4 * i + j + 4, a * (1 - b));
    add(4 * i + j + 5, a * b);
  }
};

/// Copies the samples that are small, in order.
struct selecting {
  int count;
  const float* samples;
  float* to;
};

struct is_small {
  BENCH_SHARED bool operator()(float sample) const { return sample < 0.5F; }
};

/// Counts samples in even bins from `lower` up to `upper`.
struct counting {
  static constexpr int bins = 256;
  int count;
  const float* samples;
  double lower;
  double upper;
  int* to;
};

forms by_openmp(const flights& p);
forms by_openmp(const energy& p);
forms by_openmp(const statistics& p);
forms by_openmp(const binning& p);
forms by_openmp(const depositing& p);
forms by_openmp(const selecting& p);
forms by_openmp(const counting& p);

forms by_cuda(const flights& p);
forms by_cuda(const energy& p);
forms by_cuda(const statistics& p);
forms by_cuda(const binning& p);
forms by_cuda(const depositing& p);

}  // namespace bench::kinds
