// Particles that repel their near neighbours, found through cell lists. Some enter at each step, and those
// that are pushed out of the unit square leave. Every step's forces are checked against a loop over all
// pairs.
#include <algorithm>
#include <cmath>
#include <heddle/algorithm.hpp>
#include <heddle/heddle.hpp>
#include <iostream>
#include <vector>

namespace hd = heddle;
using hd::index_t;

namespace {

constexpr index_t cells_across = 32;
/// The reach of the force is the side of a cell, so a particle's neighbours are in the 3 x 3 cells around it.
constexpr double reach = 1.0 / cells_across;

struct vec {
  double x;
  double y;
};

HEDDLE_FUNCTION index_t cell_along(double position) { return static_cast<index_t>(position * cells_across); }

/// Adds to `force` the push that `other` gives `own`.
HEDDLE_FUNCTION void add_push(vec& force, vec own, vec other) {
  const vec apart{own.x - other.x, own.y - other.y};
  const double strength = std::max(0.0, 1 - (apart.x * apart.x + apart.y * apart.y) / (reach * reach));
  force.x += strength * apart.x;
  force.y += strength * apart.y;
}

/// Adds `count` particles at random places. Each step has its own seed.
void inject(const hd::queue& q, hd::array<vec>& particles, index_t count, int step) {
  const index_t old = particles.size();
  particles.resize(q, old + count);
  auto ps = hd::out(q, particles);
  hd::for_each(q, count, HEDDLE_KERNEL((index_t i) {
                 hd::philox random{step, i};
                 ps[old + i] = {random.uniform(), random.uniform()};
               }));
}

/// Sorts the particles by cell. Cell `c` then has those from `starts[c]` up to `starts[c + 1]`.
hd::array<index_t> sort_into_cells(const hd::queue& q, hd::array<vec>& particles) {
  hd::array<index_t> cells{q, particles.size(), {.name = "cells"}};
  hd::array<index_t> starts{q, cells_across * cells_across + 1, {.name = "starts"}};
  hd::fill(q, starts, 0);

  auto ps = hd::in(q, particles);
  auto cs = hd::out(q, cells);
  auto counts = hd::inout(q, starts);
  hd::for_each(q, particles.size(), HEDDLE_KERNEL((index_t i) {
                 const index_t cell = cell_along(ps[i].y) * cells_across + cell_along(ps[i].x);
                 cs[i] = cell;
                 hd::atomic_ref{counts[cell]}.fetch_add(1);
               }));
  hd::exclusive_scan(q, starts, starts);
  // The sort is stable, so forces are summed in the same order on every device.
  hd::sort_by_key(q, cells, particles);
  return starts;
}

hd::array<vec> find_forces(const hd::queue& q, hd::array<vec>& particles) {
  const hd::array<index_t> starts = sort_into_cells(q, particles);
  hd::array<vec> forces{q, particles.size(), {.name = "forces"}};
  auto ss = hd::in(q, starts);
  auto ps = hd::in(q, particles);
  auto fs = hd::out(q, forces);
  hd::for_each(q, particles.size(), HEDDLE_KERNEL((index_t i) {
                 const vec own = ps[i];
                 const hd::indices<2> cell{cell_along(own.y), cell_along(own.x)};
                 const auto near =
                     hd::intersection(hd::box<2>::between(cell, {cell[0] + 1, cell[1] + 1}).grow(1),
                                      hd::box{cells_across, cells_across});
                 vec force{0, 0};
                 for (index_t row = near.lower(0); row < near.upper(0); ++row) {
                   // The cells of a row are side by side, and so are their particles.
                   const index_t end = ss[row * cells_across + near.upper(1)];
                   for (index_t k = ss[row * cells_across + near.lower(1)]; k < end; ++k)
                     add_push(force, own, ps[k]);
                 }
                 fs[i] = force;
               }));
  return forces;
}

/// Moves each particle by its force, and drops those that have left.
void move(const hd::queue& q, hd::array<vec>& particles, const hd::array<vec>& forces) {
  auto ps = hd::inout(q, particles);
  auto fs = hd::in(q, forces);
  hd::for_each(q, particles.size(),
               HEDDLE_KERNEL((index_t i) { ps[i] = {ps[i].x + fs[i].x, ps[i].y + fs[i].y}; }));
  const auto inside = HEDDLE_KERNEL((vec p) { return p.x >= 0 && p.x < 1 && p.y >= 0 && p.y < 1; });
  particles.resize(q, hd::copy_if(q, particles, particles, inside).get());
}

/// The number of forces that differ from a sum over all pairs.
int count_wrong(const std::vector<vec>& particles, const std::vector<vec>& forces) {
  int wrong = 0;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    vec expected{0, 0};
    for (const vec other : particles) add_push(expected, particles[i], other);
    if (!(std::hypot(forces[i].x - expected.x, forces[i].y - expected.y) < 1e-14)) ++wrong;
  }
  return wrong;
}

}  // namespace

int main() try {
  const hd::queue q{hd::device::select()};
  hd::array<vec> particles{q, 0, {.name = "particles"}};
  int wrong = 0;
  for (int step = 1; step <= 5; ++step) {
    inject(q, particles, 600, step);
    const hd::array<vec> forces = find_forces(q, particles);
    wrong += count_wrong(hd::to_vector(q, particles), hd::to_vector(q, forces));
    move(q, particles, forces);
    std::cout << "step " << step << ": " << particles.size() << " particles\n";
  }
  std::cout << wrong << " forces are wrong on " << q.device() << '\n';
  return wrong == 0 && !particles.empty() ? 0 : 1;
} catch (const hd::error& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
