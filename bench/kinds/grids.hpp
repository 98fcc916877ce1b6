// Loops that do the same work at every point.
#pragma once

#include <cmath>
#include <numbers>

#include "plain.hpp"

namespace bench::kinds {

/// A 27-point stencil over the inside of a cube.
struct smoothing {
  int side;
  const double* from;
  double* to;
};

BENCH_SHARED double weight(int offset) { return offset == 0 ? 0.5 : 0.25; }

template <class Cube, class I>
BENCH_SHARED double smoothed(const Cube& u, I i, I j, I k) {
  double sum = 0;
  for (int a = -1; a <= 1; ++a) {
    for (int b = -1; b <= 1; ++b) {
      for (int c = -1; c <= 1; ++c) sum += weight(a) * weight(b) * weight(c) * u(i + a, j + b, k + c);
    }
  }
  return sum;
}

/// A step of diffusion with a varying conductivity, over the inside of a square.
struct diffusion {
  int side;
  const float* heat;
  const float* conductivity;
  float* to;
};

template <class Square, class I>
BENCH_SHARED float diffused(const Square& u, const Square& c, I i, I j) {
  const float here = u(i, j);
  const float flow =
      (c(i, j) + c(i - 1, j)) * (u(i - 1, j) - here) + (c(i, j) + c(i + 1, j)) * (u(i + 1, j) - here) +
      (c(i, j) + c(i, j - 1)) * (u(i, j - 1) - here) + (c(i, j) + c(i, j + 1)) * (u(i, j + 1) - here);
  return here + 0.1F * flow / (1 + c(i, j));
}

struct vector3 {
  float x, y, z;
};

/// Turns velocities about a magnetic field.
struct turning {
  int count;
  const vector3* velocity;
  const vector3* field;
  vector3* to;
};

BENCH_SHARED vector3 turned(const vector3& v, const vector3& b) {
  constexpr float dt = 0.01F;
  return {v.x + dt * (v.y * b.z - v.z * b.y), v.y + dt * (v.z * b.x - v.x * b.z),
          v.z + dt * (v.x * b.y - v.y * b.x)};
}

/// Speeds up particles whose velocities and forces are rows of three.
struct kicking {
  int count;
  const double* velocity;
  const double* force;
  const double* lightness;
  double* to;
};

BENCH_SHARED double kicked(double velocity, double force, double lightness) {
  return velocity + 0.01 * lightness * force;
}

/// Prices call options by the Black-Scholes formula.
struct pricing {
  int count;
  const double* spot;
  const double* term;
  double* to;
};

struct standard_maths {
  BENCH_SHARED static double exp(double x) { return std::exp(x); }
  BENCH_SHARED static double log(double x) { return std::log(x); }
  BENCH_SHARED static double erf(double x) { return std::erf(x); }
};

template <class Maths>
BENCH_SHARED double call_price(double spot, double term) {
  constexpr double rate = 0.03;
  constexpr double volatility = 0.25;
  constexpr double root_of_half = std::numbers::sqrt2 / 2;
  const double price = 0.5 + spot;
  const double years = 0.25 + term;
  const double width = volatility * std::sqrt(years);
  const double upper = (Maths::log(price) + rate * years) / width + width / 2;
  return (price * (1 + Maths::erf(root_of_half * upper)) -
          Maths::exp(-rate * years) * (1 + Maths::erf(root_of_half * (upper - width)))) /
         2;
}

forms by_openmp(const smoothing& p);
forms by_openmp(const diffusion& p);
forms by_openmp(const turning& p);
forms by_openmp(const kicking& p);
forms by_openmp(const pricing& p);

forms by_cuda(const smoothing& p);
forms by_cuda(const diffusion& p);
forms by_cuda(const turning& p);
forms by_cuda(const kicking& p);
forms by_cuda(const pricing& p);

}  // namespace bench::kinds
