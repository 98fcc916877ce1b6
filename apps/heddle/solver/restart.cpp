#include "solver/restart.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace command {
namespace {

// Near rounding's floor the residual wanders, so one restart that gains nothing doesn't show that none will.
constexpr int most_idle_restarts = 4;
// A restart is idle unless it leaves at most this share of the least residual so far.
constexpr double useful_share = 0.9;
// A restart aims no lower than this share of its residual, or a tolerance of zero would make each very long.
constexpr double deepest_aim = 1e-8;

/// b - A x is `r` times 2^`exponent`. Scaled so, a small residual's squares can't underflow and pass for
/// zero.
struct true_residual {
  std::vector<double> r;
  int exponent;
  double relative;
};

void scale(std::span<double> values, int exponent) {
  for (double& value : values) value = std::ldexp(value, exponent);
}

double largest_magnitude(std::span<const double> values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

class restarter {
 public:
  restarter(const linear_system& system, const solver_steps& steps, const solve_options& options)
      : system_{system}, steps_{steps}, options_{options}, b_squared_{steps.sum_of_squares(system.b)} {}

  true_residual residual_of(std::span<const double> x) const {
    std::vector<double> r = steps_.residual(x);
    const double largest = steps_.greatest(largest_magnitude(r));
    const int exponent = largest > 0 && std::isfinite(largest) ? std::ilogb(largest) : 0;
    scale(r, -exponent);
    const double relative = std::ldexp(ratio_of_norms(steps_.sum_of_squares(r), b_squared_), exponent);
    return {std::move(r), exponent, relative};
  }

  /// Solves A d = r and adds d to x, while that helps. Summing d apart keeps its small steps from being
  /// rounded away in x. Returns why it stopped, unless that is because `best` meets the tolerance.
  outcome improve(solution& best, true_residual latest) const {
    std::vector<double> x = best.x;
    for (int idle = 0; idle < most_idle_restarts && best.relative_residual > options_.tolerance;) {
      const solution step = steps_.iterate(latest.r, options_after(best.iterations, latest.relative, idle));
      best.iterations += step.iterations;
      best.seconds += step.seconds;
      best.setup_seconds += step.setup_seconds;
      if (is_failure(step.status)) break;

      const int exponent = system_.x_exponent;
      for (std::size_t i = 0; i < x.size(); ++i)
        x[i] = std::ldexp(std::ldexp(x[i], -exponent) + std::ldexp(step.x[i], latest.exponent), exponent);
      latest = residual_of(x);
      idle = latest.relative <= useful_share * best.relative_residual ? 0 : idle + 1;
      if (latest.relative < best.relative_residual) {
        best.x = x;
        best.relative_residual = latest.relative;
      }
      if (step.status == outcome::unfinished) return outcome::unfinished;
    }
    return outcome::stalled;
  }

 private:
  /// A short restart adds the least rounding, so the first aims at the tolerance, and each idle one halves
  /// that.
  solve_options options_after(std::int64_t done, double residual, int idle) const {
    solve_options next{.tolerance = std::max(std::ldexp(options_.tolerance, -idle) / residual, deepest_aim),
                       .max_iterations = options_.max_iterations.value_or(0) - done};
    if (options_.progress) {
      next.progress = [this, done, residual](std::int64_t iterations, double share) {
        options_.progress(done + iterations, residual * share);
      };
    }
    return next;
  }

  const linear_system& system_;
  const solver_steps& steps_;
  const solve_options& options_;
  double b_squared_;
};

}  // namespace

solution solve_with_restarts(const linear_system& system, const solver_steps& steps, solve_options options) {
  options.max_iterations = options.max_iterations.value_or(10 * steps.rows);
  solution result = steps.iterate(system.b, options);
  if (result.status == outcome::not_definite) return result;
  scale(result.x, system.x_exponent);
  const double largest = steps.greatest(largest_magnitude(result.x));
  const restarter restarts{system, steps, options};
  true_residual first = restarts.residual_of(result.x);
  result.relative_residual = first.relative;

  const bool drifted = result.status == outcome::converged && first.relative > options.tolerance;
  if (!std::isfinite(first.relative) || (drifted && !std::isnormal(largest))) {
    result.status = outcome::out_of_range;
  } else if (drifted || result.status == outcome::stalled) {
    result.status = restarts.improve(result, std::move(first));
  }
  if (!is_failure(result.status) && result.relative_residual <= options.tolerance)
    result.status = outcome::converged;
  return result;
}

}  // namespace command
