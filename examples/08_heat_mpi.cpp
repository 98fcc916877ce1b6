// mpirun -n P heat_mpi N [--device NAME] [--steps K]: the problem of 06_heat.cpp, with a block of cells on
// each rank. Every sum over cells is exact, so the results have the same bits for any number of ranks.
#include <cmath>
#include <heddle/mpi.hpp>
#include <iomanip>
#include <iostream>
#include <stdexcept>
#include <vector>

#include "heat_problem.hpp"

namespace hd = heddle;
namespace mpi = heddle::mpi;
using hd::index_t;

namespace {

constexpr hd::op::exact_sum<double> exactly;

/// The step's matrix times r + beta p, reduced to the dot product of the two. Forming that new direction on
/// the fly, here and in `advance`, saves a pass over the cells.
struct apply_matrix {
  hd::view<const double, 2> share;
  hd::view<const double, 2> r;
  hd::view<const double, 2> p;
  double beta;
  hd::view<double, 2> product;

  HEDDLE_FUNCTION double operator()(index_t i, index_t j) const {
    const auto at = [&](index_t k, index_t l) { return heat::cell{share(k, l), r(k, l) + beta * p(k, l)}; };
    const heat::cell own = at(i, j);
    const double result = heat::conduct(own, at(i, j - 1), at(i, j + 1), at(i - 1, j), at(i + 1, j));
    product(i, j) = result;
    return own.value * result;
  }
};

class heat_solver {
 public:
  heat_solver(const hd::queue& q, const mpi::communicator& comm, index_t n)
      : q_{q}, blocks_{comm, hd::box{n, n}} {
    hd::for_each(q_, u_.bounds(), heat::first_state{hd::out(q_, share_), hd::out(q_, u_), n});
    hd::fill(q_, residual_, 0.0);
    hd::fill(q_, direction_, 0.0);
  }

  const mpi::decomposition<2>& blocks() const { return blocks_; }

  /// Takes one time step, and returns its iterations.
  index_t step() {
    apply(u_, 0);
    double squared_residual = start();
    double beta = 0;
    for (index_t iterations = 0; iterations <= heat::most_iterations; ++iterations) {
      if (std::sqrt(squared_residual) < heat::tolerance) return iterations;
      const double next = advance(squared_residual / apply(residual_, beta), beta);
      beta = next / squared_residual;
      squared_residual = next;
    }
    throw std::runtime_error{"conjugate gradients didn't converge"};
  }

  /// The interior is computed while the halos are on their way.
  double apply(hd::array<double, 2>& r, double beta) {
    const apply_matrix kernel{hd::in(q_, share_), hd::in(q_, r), hd::in(q_, direction_), beta,
                              hd::out(q_, product_)};
    std::vector<hd::future<hd::exact<double>>> parts;
    const auto run = [&](const hd::box<2>& cells) {
      parts.push_back(hd::reduce(q_, cells, exactly, kernel, {.name = "apply_matrix"}));
    };
    halo_.start(r);
    second_halo_.start(direction_);
    run(halo_.interior());
    halo_.finish(r);
    second_halo_.finish(direction_);
    for (const hd::box<2>& side : halo_.rim()) run(side);

    hd::exact<double> sum;
    for (const auto& part : parts) sum += part.get();
    return mpi::all_reduce(blocks_.comm(), exactly, sum);
  }

  double start() {
    auto u = hd::in(q_, u_);
    auto au = hd::in(q_, product_);
    auto r = hd::out(q_, residual_);
    return sum_over_ranks("start", HEDDLE_KERNEL((index_t i, index_t j) {
      const double residual = u(i, j) - au(i, j);
      r(i, j) = residual;
      return residual * residual;
    }));
  }

  double advance(double alpha, double beta) {
    auto ap = hd::in(q_, product_);
    auto u = hd::inout(q_, u_);
    auto r = hd::inout(q_, residual_);
    auto p = hd::inout(q_, direction_);
    return sum_over_ranks("advance", HEDDLE_KERNEL((index_t i, index_t j) {
      const double direction = r(i, j) + beta * p(i, j);
      const double solution = u(i, j) + alpha * direction;
      const double residual = r(i, j) - alpha * ap(i, j);
      p(i, j) = direction;
      u(i, j) = solution;
      r(i, j) = residual;
      return residual * residual;
    }));
  }

  /// The sum of h^2 rho u.
  double total() const {
    auto u = hd::in(q_, u_);
    const double h = heat::domain_side / static_cast<double>(blocks_.whole().extent(0));
    return sum_over_ranks(
        "total", HEDDLE_KERNEL((index_t i, index_t j) {
          return h * h * heat::material_at(i, j, h).density * u(i, j);
        }));
  }

 private:
  template <class Kernel>
  double sum_over_ranks(const char* name, const Kernel& kernel) const {
    return mpi::all_reduce(blocks_.comm(), exactly,
                           hd::reduce(q_, blocks_.local(), exactly, kernel, {.name = name}).get());
  }
  hd::array<double, 2> field(std::string_view name) const { return {q_, halo_.bounds(), {.name = name}}; }

  hd::queue q_;
  mpi::decomposition<2> blocks_;
  mpi::halo_exchange<double, 2> halo_{q_, blocks_, {.corners = false}};
  mpi::halo_exchange<double, 2> second_halo_{q_, blocks_, {.corners = false}};
  hd::array<double, 2> share_ = field("share");
  hd::array<double, 2> u_ = field("u");
  hd::array<double, 2> residual_ = field("residual");
  hd::array<double, 2> direction_ = field("direction");
  hd::array<double, 2> product_ = field("product");
};

void run(int argc, char** argv) {
  const mpi::communicator comm{MPI_COMM_WORLD};
  const std::optional<heat::arguments> given = heat::parse(argc, argv);
  if (!given) throw std::invalid_argument{"Usage: heat_mpi" + std::string{heat::usage}};
  const hd::queue q{mpi::select_device(comm, given->device)};
  heat_solver solver{q, comm, given->n};
  q.wait();
  MPI_Barrier(MPI_COMM_WORLD);

  const double start = MPI_Wtime();
  index_t iterations = 0;
  for (int step = 0; step < given->steps; ++step) iterations += solver.step();
  const double seconds = MPI_Wtime() - start;
  const double total = solver.total();

  if (comm.rank() != 0) return;
  std::cout << "ranks       " << solver.blocks().grid()[0] << " x " << solver.blocks().grid()[1] << '\n';
  std::cout << "device      " << q.device() << " (on rank 0)\n";
  std::cout << "cells       " << given->n << " x " << given->n << '\n';
  std::cout << "iterations  " << iterations << '\n';
  std::cout << "seconds     " << seconds << '\n';
  std::cout << "final sum   " << std::showpoint << std::setprecision(17) << total << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  int level = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
  mpi::abort_on_error(MPI_COMM_WORLD, [&] { run(argc, argv); });
  MPI_Finalize();
}
