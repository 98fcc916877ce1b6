// The three kernels of an iteration. Their coefficients stay on the device, so the host is never asked.
#pragma once

#include <cmath>
#include <cstdint>
#include <heddle/heddle.hpp>

#include "solver/sliced_matrix.hpp"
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

/// Row i of A times a vector, summed in column order.
struct sliced_rows {
  heddle::view<const slice> slices;
  heddle::view<const std::int64_t> tail_starts;
  heddle::view<const std::int32_t> columns;
  heddle::view<const double> values;

  HEDDLE_FUNCTION double times(heddle::index_t i, const heddle::view<const double>& x) const {
    const auto row = static_cast<std::uint32_t>(i);
    const slice home = slices[row / slice_height];
    const heddle::index_t lane = row % slice_height;
    double sum = 0;
    for (int k = 0; k < home.width; k += batch) {
      sum = add_batch(sum, home.first + (k * slice_height) + lane, home.width - k, x);
    }
    if (home.tails != absent) {
      const std::int64_t end = tail_starts[home.tails + lane + 1];
      for (auto slot = tail_starts[home.tails + lane]; slot < end; ++slot)
        sum += values[slot] * x[columns[slot]];
    }
    return sum;
  }

 private:
  static constexpr int batch = 8;

  // A GPU thread stalls at the first use of a load, so all of a batch's loads come before its additions.
  HEDDLE_FUNCTION double add_batch(double sum, heddle::index_t slot, int left,
                                   const heddle::view<const double>& x) const {
    std::int32_t column[batch];
    double value[batch];
    double factor[batch];
    HEDDLE_UNROLL
    for (int k = 0; k < batch; ++k) {
      column[k] = k < left ? columns[slot + (k * slice_height)] : absent;
      value[k] = k < left ? values[slot + (k * slice_height)] : 0;
    }
    HEDDLE_UNROLL
    for (int k = 0; k < batch; ++k) factor[k] = column[k] != absent ? x[column[k]] : 0;
    HEDDLE_UNROLL
    for (int k = 0; k < batch; ++k) {
      if (column[k] != absent) sum += value[k] * factor[k];
    }
    return sum;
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
      const outcome status = judge(rz, rr);
      *latest = {rz, rr, status};
      *go_on = status == outcome::unfinished;
    }
    const double product = a.times(i, p);
    ap[i] = product;
    return p[i] * product;
  }

 private:
  // Below this the next p.Ap could underflow, and pass for a breakdown.
  static constexpr double least_rz = 1e-300;

  HEDDLE_FUNCTION outcome judge(double rz, double rr) const {
    if (rr < 0) return outcome::not_definite;
    if (!std::isfinite(rz) || !std::isfinite(rr)) return outcome::out_of_range;
    if (rr <= rr_target) return outcome::converged;
    return rz < least_rz ? outcome::stalled : outcome::unfinished;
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
