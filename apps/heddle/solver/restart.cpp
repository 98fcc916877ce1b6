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

struct true_residual {
  std::vector<double> r;
  double relative;
};

class restarter {
 public:
  restarter(const linear_system& system, const solver_steps& steps, const solve_options& options)
      : system_{system}, steps_{steps}, options_{options}, b_squared_{steps.sum_of_squares(system.b)} {}

  true_residual residual_of(std::span<const double> x) const {
    std::vector<double> r = steps_.residual(x);
    const double relative = ratio_of_norms(steps_.sum_of_squares(r), b_squared_);
    return {std::move(r), relative};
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
        x[i] = std::ldexp(std::ldexp(x[i], -exponent) + step.x[i], exponent);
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

/// Scales an x in the system's units, and returns its largest magnitude.
double to_callers_units(std::span<double> x, const linear_system& system) {
  double largest = 0;
  for (double& value : x) {
    value = std::ldexp(value, system.x_exponent);
    largest = std::max(largest, std::abs(value));
  }
  return largest;
}

}  // namespace

solution solve_with_restarts(const linear_system& system, const solver_steps& steps, solve_options options) {
  options.max_iterations = options.max_iterations.value_or(10 * steps.rows);
  solution result = steps.iterate(system.b, options);
  if (result.status == outcome::not_definite) return result;
  const double largest = steps.greatest(to_callers_units(result.x, system));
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
