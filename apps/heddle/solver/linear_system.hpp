#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "matrix/sparse_matrix.hpp"
#include "solver/sliced_matrix.hpp"

namespace command {

/// A x = b, prepared once for any number of devices.
///
/// A and b are each scaled by a power of two towards 1. That changes no rounding, and keeps the squares in
/// the dot products from overflowing or vanishing whatever the units.
struct linear_system {
  sparse_matrix a;
  std::vector<double> b;
  sliced_matrix sliced;
  std::vector<double> inverse_diagonal;
  /// The caller's x is this system's, times 2^`x_exponent`.
  int x_exponent = 0;
};

/// `a` has a positive diagonal. Without `b`, the right-hand side is A * ones. For one rank's share of a
/// system, `greatest` gives the greatest of the values that the ranks call it with.
linear_system make_system(sparse_matrix a, std::optional<std::vector<double>> b = std::nullopt,
                          const std::function<double(double)>& greatest = std::identity{});

/// b - A x in the system's units, for an `x` in the caller's, computed on the host without the sliced copy.
std::vector<double> residual(const linear_system& system, std::span<const double> x);

/// |r| / |b| from their squares. It is 0 when r is, even if b is 0.
double ratio_of_norms(double r_squared, double b_squared);

/// The host memory that a solve needs at its peak, in bytes, when no slice is padded much.
constexpr std::int64_t host_bytes(std::int64_t rows, std::int64_t nonzeros) {
  constexpr std::int64_t matrices = 2;
  constexpr std::int64_t vectors = 12;
  return (matrices * nonzeros * 12) + (vectors * rows * 8);
}

}  // namespace command
