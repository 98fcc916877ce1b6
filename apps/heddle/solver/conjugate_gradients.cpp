#include "solver/conjugate_gradients.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "solver/kernels.hpp"

namespace command {
namespace {

namespace hd = heddle;
using clock = std::chrono::steady_clock;

constexpr hd::ops both_sums{hd::op::sum<double>{}, hd::op::sum<double>{}};

double seconds_since(clock::time_point start) {
  return std::chrono::duration<double>{clock::now() - start}.count();
}

// All that a solve keeps on its device.
struct workspace {
  const hd::queue& q;
  const linear_system& system;
  hd::index_t n = rows(system.a);
  bool is_gpu = q.device().info().warp_size > 1;

  hd::mirror<const slice> slices{q, system.sliced.slices, hd::access::in, "slices"};
  hd::mirror<const std::int64_t> tail_starts{q, system.sliced.tail_starts, hd::access::in, "tail starts"};
  hd::mirror<const std::int32_t> columns{q, system.sliced.columns, hd::access::in, "columns"};
  hd::mirror<const double> values{q, system.sliced.values, hd::access::in, "values"};
  hd::mirror<const double> inverse_diagonal{q, system.inverse_diagonal, hd::access::in, "inverse diagonal"};

  hd::array<double> x{q, n, {.name = "x"}};
  hd::array<double> r{q, n, {.name = "r"}};
  hd::array<double> p{q, n, {.name = "p"}};
  hd::array<double> ap{q, n, {.name = "Ap"}};

  hd::scalar<double> pap{q, {.name = "p.Ap"}};
  hd::scalar<residual_sums> sums{q, {.name = "r.z and r.r"}};
  hd::scalar<checkpoint> latest{q, {.name = "checkpoint"}};
  hd::scalar<bool> go_on{q, {.name = "go on"}};
};

// Sets x = 0, r = b and p = z, and returns b.b.
double start(const hd::queue& q, workspace& w) {
  hd::fill(q, w.x, 0.0);
  hd::copy(q, w.system.b, w.r);
  const auto r = hd::in(q, w.r);
  const auto inverse_diagonal = hd::in(q, w.inverse_diagonal);
  const auto p = hd::out(q, w.p);
  hd::reduce_into(q, w.n, both_sums, w.sums, HEDDLE_KERNEL((hd::index_t i) {
                    const double z = inverse_diagonal[i] * r[i];
                    p[i] = z;
                    return residual_sums{r[i] * z, r[i] * r[i]};
                  }),
                  {.name = "first direction"});
  return hd::get<1>(w.sums.get(q));
}

void multiply_and_judge(const hd::queue& q, workspace& w, double rr_target) {
  const apply_matrix kernel{.a = {.slices = hd::in(q, w.slices),
                                  .tail_starts = hd::in(q, w.tail_starts),
                                  .columns = hd::in(q, w.columns),
                                  .values = hd::in(q, w.values),
                                  .batch_loads = w.is_gpu},
                            .p = hd::in(q, w.p),
                            .ap = hd::out(q, w.ap),
                            .sums = hd::in(q, w.sums),
                            .latest = hd::out(q, w.latest),
                            .go_on = hd::out(q, w.go_on),
                            .rr_target = rr_target};
  hd::reduce_into(q, w.n, hd::op::sum<double>{}, w.pap, kernel, {.name = "apply matrix"});
}

void step(const hd::queue& q, workspace& w) {
  const update_residual residual{.latest = hd::in(q, w.latest),
                                 .pap = hd::in(q, w.pap),
                                 .ap = hd::in(q, w.ap),
                                 .inverse_diagonal = hd::in(q, w.inverse_diagonal),
                                 .r = hd::inout(q, w.r)};
  hd::reduce_into(q, w.n, both_sums, w.sums, residual, {.name = "update residual"});

  const update_direction direction{.latest = hd::in(q, w.latest),
                                   .pap = hd::in(q, w.pap),
                                   .sums = hd::in(q, w.sums),
                                   .r = hd::in(q, w.r),
                                   .inverse_diagonal = hd::in(q, w.inverse_diagonal),
                                   .x = hd::inout(q, w.x),
                                   .p = hd::inout(q, w.p)};
  hd::for_each(q, w.n, direction, {.name = "update direction"});
}

// Aims at a quarter of a second between reports. The first batch is short, but long enough that a small
// problem rarely needs another.
std::int64_t next_batch(const solution& so_far, const linear_system& system) {
  const double wanted = so_far.iterations == 0
                            ? 5e7 / static_cast<double>(nonzeros(system.a))
                            : 0.25 * static_cast<double>(so_far.iterations) / so_far.seconds;
  return static_cast<std::int64_t>(std::clamp(wanted, 1.0, 1e6));
}

}  // namespace

solution conjugate_gradients(const hd::queue& q, const linear_system& system, const solve_options& options) {
  solution result;
  const clock::time_point called = clock::now();
  workspace w{.q = q, .system = system};
  const double bb = start(q, w);
  const double rr_target = options.tolerance * options.tolerance * bb;
  const std::int64_t limit = options.max_iterations.value_or(10 * w.n);
  result.setup_seconds = seconds_since(called);

  const clock::time_point began = clock::now();
  multiply_and_judge(q, w, rr_target);
  const auto iteration = [&] {
    step(q, w);
    multiply_and_judge(q, w, rr_target);
  };
  while (true) {
    const std::int64_t left = limit - result.iterations;
    const std::int64_t batch = options.progress ? std::min(left, next_batch(result, system)) : left;
    result.iterations += hd::repeat_while(q, w.go_on, batch, iteration).get();
    const checkpoint latest = w.latest.get(q);
    result.status = latest.status;
    result.seconds = seconds_since(began);
    if (result.status != outcome::unfinished || result.iterations == limit) break;
    options.progress(result.iterations, std::sqrt(latest.rr / bb));
  }
  result.x = hd::to_vector(q, w.x);
  return result;
}

hd::device select_device(const std::string& name) { return hd::device::select(name); }

}  // namespace command
