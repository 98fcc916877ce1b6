// The kernels of a solve. Their coefficients stay on the device, so the host is never asked.
#pragma once

#include <cmath>
#include <heddle/heddle.hpp>

#include "solver/sliced_rows.hpp"
#include "solver/solve.hpp"

namespace command {

/// r.z and r.r, where z is the preconditioned residual.
using residual_sums = heddle::values<double, double>;

/// Where the solve stood when the current search direction was chosen.
struct checkpoint {
  double rz;
  double rr;
  outcome status;
};

HEDDLE_FUNCTION inline outcome judge(double rz, double rr, double rr_target) {
  // Below this the next p.Ap could underflow, and pass for a breakdown.
  constexpr double least_rz = 1e-300;
  if (rr < 0) return outcome::not_definite;
  if (!std::isfinite(rz) || !std::isfinite(rr)) return outcome::out_of_range;
  if (rr <= rr_target) return outcome::converged;
  return rz < least_rz ? outcome::stalled : outcome::unfinished;
}

/// p = z, reduced to the first sums.
struct first_direction {
  heddle::view<const double> r;
  heddle::view<const double> inverse_diagonal;
  heddle::view<double> p;

  HEDDLE_FUNCTION residual_sums operator()(heddle::index_t i) const {
    const double z = inverse_diagonal[i] * r[i];
    p[i] = z;
    return {r[i] * z, r[i] * r[i]};
  }
};

/// Ap = A p, reduced to p.Ap. Index 0 also decides whether to go on: that saves a launch, and a branch costs
/// least in this kernel, which a CPU can't vectorise anyway.
struct apply_matrix {
  sliced_rows a;
  heddle::view<const double> p;
  heddle::view<double> ap;
  heddle::view<const residual_sums> sums;
  heddle::view<checkpoint> latest;
  heddle::view<bool> go_on;
  double rr_target;

  HEDDLE_FUNCTION double operator()(heddle::index_t i) const {
    if (i == 0) {
      const auto [rz, rr] = *sums;
      const outcome status = judge(rz, rr, rr_target);
      *latest = {rz, rr, status};
      *go_on = status == outcome::unfinished;
    }
    const double product = a.times(i, p);
    ap[i] = product;
    return p[i] * product;
  }
};

/// r -= alpha Ap, reduced to the new sums. A negative r.r tells `apply_matrix` that p.Ap was not positive.
struct update_residual {
  heddle::view<const checkpoint> latest;
  heddle::view<const double> pap;
  heddle::view<const double> ap;
  heddle::view<const double> inverse_diagonal;
  heddle::view<double> r;

  HEDDLE_FUNCTION residual_sums operator()(heddle::index_t i) const {
    const double curvature = *pap;
    const double residual = r[i] - (latest->rz / curvature * ap[i]);
    r[i] = residual;
    return {residual * (inverse_diagonal[i] * residual), curvature <= 0 ? -1 : residual * residual};
  }
};

/// x += alpha p, then p = z + beta p. Moving x here, not with r, saves a pass over p.
struct update_direction {
  heddle::view<const checkpoint> latest;
  heddle::view<const double> pap;
  heddle::view<const residual_sums> sums;
  heddle::view<const double> r;
  heddle::view<const double> inverse_diagonal;
  heddle::view<double> x;
  heddle::view<double> p;

  HEDDLE_FUNCTION void operator()(heddle::index_t i) const {
    const double alpha = latest->rz / *pap;
    const double beta = heddle::get<0>(*sums) / latest->rz;
    const double direction = p[i];
    x[i] += alpha * direction;
    p[i] = (inverse_diagonal[i] * r[i]) + (beta * direction);
  }
};

}  // namespace command
