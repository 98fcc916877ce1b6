#pragma once

#include <chrono>
#include <heddle/heddle.hpp>
#include <span>

#include "solver/kernels.hpp"
#include "solver/linear_system.hpp"

namespace command {

struct stopwatch {
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();

  double seconds() const {
    return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
  }
};

/// All that a solve keeps on its device, and the kernels over it.
struct workspace {
  template <class T>
  using lent = heddle::mirror<const T>;

  const heddle::queue& q;
  const linear_system& system;
  /// Elements of p that other ranks own. They follow this one's.
  heddle::index_t ghosts = 0;
  heddle::index_t n = rows(system.a);
  bool is_gpu = q.device().info().warp_size > 1;

  lent<slice> slices{q, system.sliced.slices, heddle::access::in, "slices"};
  lent<std::int64_t> tail_starts{q, system.sliced.tail_starts, heddle::access::in, "tail starts"};
  lent<std::int32_t> columns{q, system.sliced.columns, heddle::access::in, "columns"};
  lent<double> values{q, system.sliced.values, heddle::access::in, "values"};
  lent<double> inverse_diagonal{q, system.inverse_diagonal, heddle::access::in, "inverse diagonal"};

  heddle::array<double> x{q, n, {.name = "x"}};
  heddle::array<double> r{q, n, {.name = "r"}};
  heddle::array<double> p{q, n + ghosts, {.name = "p"}};
  heddle::array<double> ap{q, n, {.name = "Ap"}};

  heddle::scalar<double> pap{q, {.name = "p.Ap"}};
  heddle::scalar<residual_sums> sums{q, {.name = "r.z and r.r"}};
  heddle::scalar<checkpoint> latest{q, {.name = "checkpoint"}};
  heddle::scalar<bool> go_on{q, {.name = "go on"}};

  /// Sets x = 0 and r = b, and returns the kernel that comes next.
  first_direction start(std::span<const double> b) {
    heddle::fill(q, x, 0.0);
    heddle::copy(q, b, r);
    return {
        .r = heddle::in(q, r), .inverse_diagonal = heddle::in(q, inverse_diagonal), .p = heddle::out(q, p)};
  }

  sliced_rows matrix() const {
    return {.slices = heddle::in(q, slices),
            .tail_starts = heddle::in(q, tail_starts),
            .columns = heddle::in(q, columns),
            .values = heddle::in(q, values),
            .batch_loads = is_gpu};
  }

  update_residual residual_kernel() {
    return {.latest = heddle::in(q, latest),
            .pap = heddle::in(q, pap),
            .ap = heddle::in(q, ap),
            .inverse_diagonal = heddle::in(q, inverse_diagonal),
            .r = heddle::inout(q, r)};
  }

  update_direction direction_kernel() {
    return {.latest = heddle::in(q, latest),
            .pap = heddle::in(q, pap),
            .sums = heddle::in(q, sums),
            .r = heddle::in(q, r),
            .inverse_diagonal = heddle::in(q, inverse_diagonal),
            .x = heddle::inout(q, x),
            .p = heddle::inout(q, p)};
  }
};

}  // namespace command
