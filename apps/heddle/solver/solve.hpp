#pragma once

#include <cstdint>
#include <functional>
#include <heddle/heddle.hpp>
#include <optional>
#include <vector>

#include "solver/linear_system.hpp"

namespace command {

enum class outcome : std::uint8_t {
  /// The recomputed residual meets the tolerance.
  converged,
  /// The iteration limit came first.
  unfinished,
  /// Rounding keeps the residual from reaching the tolerance, and restarts no longer lower it.
  stalled,
  /// A search direction had p.Ap <= 0. x means nothing.
  not_definite,
  /// x, or a step on the way, doesn't fit double precision. x means nothing.
  out_of_range,
};

/// Whether x means nothing.
constexpr bool is_failure(outcome status) {
  return status == outcome::not_definite || status == outcome::out_of_range;
}

struct solve_options {
  /// Stop when |b - A x| <= `tolerance` * |b|.
  double tolerance = 1e-8;
  /// Restarts included. By default ten times the rows, since rounding can take a solve well past the n steps
  /// of theory.
  std::optional<std::int64_t> max_iterations = std::nullopt;
  /// If set, called a few times a second with the iterations so far and |r| / |b|. It changes no result.
  std::function<void(std::int64_t, double)> progress = nullptr;
};

struct solution {
  std::vector<double> x;
  outcome status = outcome::unfinished;
  std::int64_t iterations = 0;
  /// |b - A x| / |b|, recomputed from `x`.
  double relative_residual = 0;
  /// The iterations alone.
  double seconds = 0;
  /// Before them: allocating on the device and sending it the system.
  double setup_seconds = 0;
};

/// Jacobi-preconditioned conjugate gradients from x = 0. All but the times is the same on every device.
solution solve(const heddle::queue& q, const linear_system& system, const solve_options& options = {});

}  // namespace command
