#include "solver/conjugate_gradients.hpp"

#include <algorithm>
#include <cmath>

#include "solver/workspace.hpp"

namespace command {
namespace {

namespace hd = heddle;

constexpr hd::ops both_sums{hd::op::sum<double>{}, hd::op::sum<double>{}};

void multiply_and_judge(const hd::queue& q, workspace& w, double rr_target) {
  const apply_matrix kernel{.a = w.matrix(),
                            .p = hd::in(q, w.p),
                            .ap = hd::out(q, w.ap),
                            .sums = hd::in(q, w.sums),
                            .latest = hd::out(q, w.latest),
                            .go_on = hd::out(q, w.go_on),
                            .rr_target = rr_target};
  hd::reduce_into(q, w.n, hd::op::sum<double>{}, w.pap, kernel, {.name = "apply matrix"});
}

void step(const hd::queue& q, workspace& w) {
  hd::reduce_into(q, w.n, both_sums, w.sums, w.residual_kernel(), {.name = "update residual"});
  hd::for_each(q, w.n, w.direction_kernel(), {.name = "update direction"});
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

solution conjugate_gradients(const hd::queue& q, const linear_system& system, std::span<const double> b,
                             const solve_options& options) {
  solution result;
  const stopwatch setting_up;
  workspace w{.q = q, .system = system};
  hd::reduce_into(q, w.n, both_sums, w.sums, w.start(b), {.name = "first direction"});
  const double bb = hd::get<1>(w.sums.get(q));
  const double rr_target = options.tolerance * options.tolerance * bb;
  const std::int64_t limit = options.max_iterations.value_or(0);
  result.setup_seconds = setting_up.seconds();

  const stopwatch iterating;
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
    result.seconds = iterating.seconds();
    if (result.status != outcome::unfinished || result.iterations == limit) break;
    options.progress(result.iterations, std::sqrt(latest.rr / bb));
  }
  result.x = hd::to_vector(q, w.x);
  return result;
}

hd::device select_device(const std::string& name) { return hd::device::select(name); }

}  // namespace command
