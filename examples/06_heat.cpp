// heat N [--device NAME] [--steps K]: implicit heat conduction on N x N cells, by conjugate gradients.
#include <chrono>
#include <cmath>
#include <heddle/heddle.hpp>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "heat_problem.hpp"

namespace hd = heddle;
using hd::index_t;
using heat::cell;

namespace {

constexpr int strip = 4;

/// As `heat::conduct`, but a cell of the halo keeps its value.
HEDDLE_FUNCTION double conduct_inside(cell own, cell left, cell right, cell above, cell below) {
  const double product = heat::conduct(own, left, right, above, below);
  return own.share > 0 ? product : own.value;
}

/// What one iteration hands to the next.
struct coefficients {
  double alpha;
  double beta;
  double squared_residual;
};

class heat_solver {
 public:
  /// An iteration's first pass reads three arrays and writes one. Its second reads four and writes three.
  ///
  /// The GB/s that is printed is this count, times the cells and the iterations, over the seconds of all
  /// steps.
  static constexpr double bytes_per_cell = 11 * sizeof(double);

  heat_solver(const hd::queue& q, index_t n)
      : q_{q}, cells_{n, n}, h_{heat::domain_side / static_cast<double>(n)} {
    hd::for_each(q_, u_.bounds(), heat::first_state{hd::out(q_, share_), hd::out(q_, u_), n},
                 {.name = "first state"});
    hd::fill(q_, residual_, 0.0);
    hd::fill(q_, direction_, 0.0);
    hd::fill(q_, product_, 0.0);
  }

  /// Takes one time step, and returns its iterations. The host waits only once, at the end.
  index_t step() {
    start();
    const index_t iterations =
        hd::repeat_while(q_, unfinished_, heat::most_iterations, [this] { iterate(); }).get();
    if (unfinished_.get(q_)) throw std::runtime_error{"heat: conjugate gradients didn't converge"};
    return iterations;
  }

  // nvcc allows HEDDLE_KERNEL only in public members, and not in constructors. A kernel can't capture `this`,
  // so each member takes local views first.

  /// The solver numbers cells row by row, halo and all, which makes for the simplest loops.
  void start() {
    const index_t pitch = share_.extent(1);
    auto share = hd::in(q_, share_).flat();
    auto u = hd::in(q_, u_).flat();
    auto r = hd::out(q_, residual_).flat();
    hd::reduce_into(q_, u.bounds().grow(-pitch), hd::op::sum<double>{}, dot_, HEDDLE_KERNEL((index_t i) {
                      const auto at = [&](index_t k) { return cell{share[k], u[k]}; };
                      const double residual =
                          u[i] - conduct_inside(at(i), at(i - 1), at(i + 1), at(i - pitch), at(i + pitch));
                      r[i] = residual;
                      return residual * residual;
                    }),
                    {.name = "start"});
    note_residual(true);
  }

  /// The new direction, r + beta p, is formed on the fly in both passes, which saves a third.
  void iterate() {
    apply_matrix();
    auto dot = hd::in(q_, dot_);
    auto c = hd::inout(q_, coefficients_);
    hd::single(q_, HEDDLE_KERNEL(() { c->alpha = c->squared_residual / *dot; }));
    advance();
    note_residual(false);
  }

  /// Each index walks down a strip of rows, and so loads each of them once. The strips go from last to first,
  /// so that each pass starts on what the one before has left in the cache.
  void apply_matrix() {
    const index_t pitch = share_.extent(1);
    auto share = hd::in(q_, share_).flat();
    auto r = hd::in(q_, residual_).flat();
    auto p = hd::in(q_, direction_).flat();
    auto c = hd::in(q_, coefficients_);
    auto ap = hd::out(q_, product_).flat();
    const index_t last = strips() - 1;
    hd::reduce_into(q_, hd::box{strips(), cells_.extent(1)}, hd::op::sum<double>{}, dot_,
                    HEDDLE_KERNEL((index_t s, index_t j) {
                      const double beta = c->beta;
                      const auto at = [&](index_t k) { return cell{share[k], r[k] + beta * p[k]}; };
                      index_t i = ((last - s) * strip + 1) * pitch + j + 1;
                      cell above = at(i - pitch);
                      cell own = at(i);
                      double sum = 0;
                      HEDDLE_UNROLL
                      for (int k = 0; k < strip; ++k, i += pitch) {
                        const cell below = at(i + pitch);
                        const double product = conduct_inside(own, at(i - 1), at(i + 1), above, below);
                        ap[i] = product;
                        sum += own.value * product;
                        above = own;
                        own = below;
                      }
                      return sum;
                    }),
                    {.name = "apply_matrix"});
  }

  void advance() {
    auto ap = hd::in(q_, product_).flat();
    auto c = hd::in(q_, coefficients_);
    auto u = hd::inout(q_, u_).flat();
    auto r = hd::inout(q_, residual_).flat();
    auto p = hd::inout(q_, direction_).flat();
    hd::reduce_into(q_, u.size(), hd::op::sum<double>{}, dot_, HEDDLE_KERNEL((index_t i) {
                      // All loads come before the first store, so that a GPU has them in flight together.
                      const double direction = r[i] + c->beta * p[i];
                      const double solution = u[i] + c->alpha * direction;
                      const double residual = r[i] - c->alpha * ap[i];
                      p[i] = direction;
                      u[i] = solution;
                      r[i] = residual;
                      return residual * residual;
                    }),
                    {.name = "advance"});
  }

  void note_residual(bool first) {
    auto dot = hd::in(q_, dot_);
    auto c = hd::inout(q_, coefficients_);
    auto unfinished = hd::out(q_, unfinished_);
    hd::single(q_, HEDDLE_KERNEL(() {
                 c->beta = first ? 0 : *dot / c->squared_residual;
                 c->squared_residual = *dot;
                 *unfinished = !(std::sqrt(*dot) < heat::tolerance);
               }));
  }

  /// The sum of h^2 rho u.
  double total() const {
    auto u = hd::in(q_, u_);
    const double h = h_;
    const auto term = HEDDLE_KERNEL(
        (index_t i, index_t j) { return h * h * heat::material_at(i, j, h).density * u(i, j); });
    return hd::reduce(q_, cells_, hd::op::sum<double>{}, term).get();
  }

  /// The same, added cell by cell as the published values were. Most terms are equal, so the rounding builds
  /// up: at N = 1000 this is a relative 2e-11 away from the more accurate `total`. Starting afresh after each
  /// 2^20 cells keeps it from growing further.
  double serial_total() const {
    constexpr index_t run = index_t{1} << 20;
    const std::vector<double> u = hd::to_vector(q_, hd::in(q_, u_).sub(cells_));
    const index_t n = cells_.extent(0);
    std::vector<double> sums(u.size() / run + 1);
    for (index_t c = 0; c < n * n; ++c)
      sums[c / run] += h_ * h_ * heat::material_at(c / n, c % n, h_).density * u[c];
    return std::accumulate(sums.begin(), sums.end(), 0.0);
  }

 private:
  index_t strips() const { return (cells_.extent(0) + strip - 1) / strip; }
  /// Whole strips, and a halo of one cell.
  hd::array<double, 2> field(std::string_view name) const {
    return {q_, hd::box{strips() * strip, cells_.extent(1)}.grow(1), {.name = name}};
  }

  hd::queue q_;
  hd::box<2> cells_;
  double h_;
  hd::array<double, 2> share_ = field("share");
  hd::array<double, 2> u_ = field("u");
  hd::array<double, 2> residual_ = field("residual");
  hd::array<double, 2> direction_ = field("direction");
  hd::array<double, 2> product_ = field("product");
  hd::scalar<double> dot_{q_, {.name = "dot"}};
  hd::scalar<coefficients> coefficients_{q_, {.name = "coefficients"}};
  hd::scalar<bool> unfinished_{q_, {.name = "unfinished"}};
};

void run(const heat::arguments& given) {
  const index_t n = given.n;
  const hd::queue q{hd::device::select(given.device)};
  heat_solver solver{q, n};
  q.wait();

  const auto start = std::chrono::steady_clock::now();
  index_t iterations = 0;
  for (int step = 0; step < given.steps; ++step) iterations += solver.step();
  const double seconds = std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();

  const double bytes = heat_solver::bytes_per_cell * static_cast<double>(n * n * iterations);
  std::cout << "device      " << q.device() << '\n';
  std::cout << "cells       " << n << " x " << n << '\n';
  std::cout << "iterations  " << iterations << '\n';
  std::cout << "seconds     " << seconds << '\n';
  std::cout << "GB/s        " << bytes / seconds / 1e9 << " (at " << heat_solver::bytes_per_cell
            << " bytes a cell in each iteration)\n";
  std::cout << std::showpoint << std::setprecision(17);
  std::cout << "tree sum    " << solver.total() << '\n';
  std::cout << "final sum   " << solver.serial_total() << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  const auto given = heat::parse(argc, argv);
  if (!given) {
    std::cerr << "Usage: heat" << heat::usage << '\n';
    return 2;
  }
  run(*given);
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
