// The iteration of solver/conjugate_gradients.cpp, driven by the host, which must call MPI between its
// kernels.
#include <span>

#include "distributed/share.hpp"
#include "solver/restart.hpp"
#include "solver/workspace.hpp"

namespace command {
namespace {

namespace hd = heddle;
namespace mpi = heddle::mpi;
using hd::index_t;

constexpr hd::op::exact_sum<double> exactly;
constexpr hd::ops both_exactly{exactly, exactly};

/// Ap = A p, reduced to p.Ap, for the rows of the range. From `gap`'s start on, they are past its end.
struct apply_rows {
  sliced_rows a;
  hd::view<const double> p;
  hd::view<double> ap;
  hd::box<1> gap;

  HEDDLE_FUNCTION double operator()(index_t k) const {
    const index_t i = k < gap.lower(0) ? k : k + gap.extent(0);
    const double product = a.times(i, p);
    ap[i] = product;
    return p[i] * product;
  }
};

template <class Kernel>
residual_sums sum_over_ranks(const workspace& w, const share& own, const Kernel& kernel, const char* name) {
  const auto [rz, rr] = mpi::all_reduce(own.blocks.comm(), both_exactly,
                                        hd::reduce(w.q, w.n, both_exactly, kernel, {.name = name}).get());
  return {rz, rr};
}

/// Returns p.Ap. The interior's rows run while the ghosts are on their way.
double multiply(workspace& w, const share& own, mpi::gather_exchange<double>& ghosts) {
  const hd::queue& q = w.q;
  const auto apply = [&](const hd::box<1>& range, const hd::box<1>& gap) {
    return hd::reduce(q, range, exactly, apply_rows{w.matrix(), hd::in(q, w.p), hd::out(q, w.ap), gap},
                      {.name = "apply matrix"});
  };
  ghosts.start(hd::in(q, w.p).sub(w.n));
  const auto inner = apply(own.interior, {});
  ghosts.finish(hd::out(q, w.p).sub(hd::box<1>::between(w.n, w.p.size())));
  const auto outer = apply(w.n - own.interior.size(), own.interior);
  return mpi::all_reduce(own.blocks.comm(), exactly, inner.get() + outer.get());
}

solution iterate(const hd::queue& q, const share& own, std::span<const double> b,
                 const solve_options& options) {
  solution result;
  const stopwatch setting_up;
  workspace w{.q = q, .system = own.system, .ghosts = std::ssize(own.ghosts)};
  mpi::gather_exchange<double> ghosts{q, own.blocks.comm(), w.n, own.ghosts};
  residual_sums sums = sum_over_ranks(w, own, w.start(b), "first direction");
  const double rr_target = options.tolerance * options.tolerance * hd::get<1>(sums);
  const std::int64_t limit = options.max_iterations.value_or(0);
  result.setup_seconds = setting_up.seconds();

  const stopwatch iterating;
  for (;; ++result.iterations) {
    const auto [rz, rr] = sums;
    result.status = judge(rz, rr, rr_target);
    if (result.status != outcome::unfinished || result.iterations == limit) break;
    w.latest.set(q, {rz, rr, result.status});
    w.pap.set(q, multiply(w, own, ghosts));
    sums = sum_over_ranks(w, own, w.residual_kernel(), "update residual");
    w.sums.set(q, sums);
    hd::for_each(q, w.n, w.direction_kernel(), {.name = "update direction"});
  }
  q.wait();
  result.seconds = iterating.seconds();
  result.x = hd::to_vector(q, w.x);
  return result;
}

struct squared {
  hd::view<const double> values;
  HEDDLE_FUNCTION double operator()(index_t i) const { return values[i] * values[i]; }
};

double sum_of_squares(const hd::queue& host, const mpi::communicator& comm, std::span<const double> v) {
  return mpi::all_reduce(comm, exactly, hd::reduce(host, v.size(), exactly, squared{hd::in(host, v)}).get());
}

std::vector<double> own_residual(const hd::queue& host, const share& own, std::span<const double> x) {
  std::vector<double> known(x.begin(), x.end());
  known.resize(x.size() + own.ghosts.size());
  mpi::gather_exchange<double> ghosts{host, own.blocks.comm(), std::ssize(x), own.ghosts};
  ghosts.start(x);
  ghosts.finish(std::span{known}.subspan(x.size()));
  return residual(own.system, known);
}

}  // namespace

solution solve_share(const hd::queue& q, const share& own, const solve_options& options) {
  using vector = std::span<const double>;
  const hd::queue host{hd::device::select(hd::policy::sequential)};
  const mpi::communicator& comm = own.blocks.comm();
  const solver_steps steps{
      .rows = own.whole.rows,
      .iterate = [&](vector b, const solve_options& run) { return iterate(q, own, b, run); },
      .residual = [&](vector x) { return own_residual(host, own, x); },
      .sum_of_squares = [&](vector v) { return sum_of_squares(host, comm, v); },
      .greatest = [&](double value) { return mpi::all_reduce(comm, hd::op::max<double>{}, value); }};
  return solve_with_restarts(own.system, steps, options);
}

hd::device select_device(const mpi::communicator& comm, const std::string& name) {
  return mpi::select_device(comm, name);
}

}  // namespace command
