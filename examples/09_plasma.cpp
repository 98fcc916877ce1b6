// Two beams of electrons that cross in one dimension, by the particle-in-cell method. A wave drives them,
// they collide now and then, and their instability magnifies any rounding error. Yet every device ends with
// the same bits.
#include <bit>
#include <cstdint>
#include <heddle/algorithm.hpp>
#include <heddle/heddle.hpp>
#include <heddle/math.hpp>
#include <heddle/scatter.hpp>
#include <iostream>
#include <numbers>

namespace hd = heddle;
namespace math = hd::math;
using hd::index_t;

namespace {

constexpr index_t particle_count = 8192;
constexpr index_t cell_count = 64;
constexpr int step_count = 1000;
constexpr double length = 4 * std::numbers::pi;
constexpr double cell_width = length / cell_count;
constexpr double time_step = 0.05;
/// What one particle adds to the density, whose mean is 1.
constexpr double weight = double{cell_count} / particle_count;

struct particle {
  double position;
  double velocity;
  int collisions;
};

/// A particle lies between two nodes of the periodic grid, and is shared between them.
struct nodes {
  index_t left;
  index_t right;
  double right_share;
};

HEDDLE_FUNCTION nodes nodes_around(double position) {
  const double cell = math::floor(position / cell_width);
  const index_t left = static_cast<index_t>(cell) & (cell_count - 1);
  return {left, (left + 1) % cell_count, position / cell_width - cell};
}

void load(const hd::queue& q, hd::array<particle>& particles) {
  const auto each = hd::out(q, particles);
  hd::for_each(q, particle_count, HEDDLE_KERNEL((index_t i) {
                 hd::philox random{0, i};
                 each[i] = {random.uniform(0.0, double{length}), random.normal(i % 2 == 0 ? 1.0 : -1.0, 0.1),
                            0};
               }),
               {.name = "load"});
}

void deposit(const hd::queue& q, const hd::array<particle>& particles, hd::array<double>& density) {
  const auto each = hd::in(q, particles);
  hd::fill(q, density, 0.0);
  hd::scatter_sum(q, particle_count, density, HEDDLE_KERNEL((index_t i, hd::scatter_view<double> cells) {
                    const nodes near = nodes_around(each[i].position);
                    cells[near.left] += weight * (1 - near.right_share);
                    cells[near.right] += weight * near.right_share;
                  }),
                  {.name = "deposit", .largest_term = weight});
}

/// Gauss's law, for the electrons and an even background of ions.
void find_field(const hd::queue& q, const hd::array<double>& density, hd::array<double>& field) {
  const auto electrons = hd::in(q, density);
  hd::array<double> net{q, cell_count, {.name = "charge"}};
  const auto charge = hd::out(q, net);
  hd::for_each(q, cell_count, HEDDLE_KERNEL((index_t i) {
                 const double beside =
                     electrons[(i + 1) % cell_count] + electrons[(i + cell_count - 1) % cell_count];
                 charge[i] = (1 - (electrons[i] / 2 + beside / 4)) * cell_width;
               }),
               {.name = "smooth"});

  hd::inclusive_scan(q, net, field);
  const auto values = hd::inout(q, field);
  const auto at_node = HEDDLE_KERNEL((index_t i) { return values[i] -= charge[i] / 2; });
  const double mean =
      hd::reduce(q, cell_count, hd::op::sum<double>{}, at_node, {.name = "centre"}).get() / cell_count;
  hd::for_each(q, cell_count, HEDDLE_KERNEL((index_t i) { values[i] -= mean; }), {.name = "level"});
}

void push(const hd::queue& q, hd::array<particle>& particles, const hd::array<double>& field, int step) {
  const auto each = hd::inout(q, particles);
  const auto values = hd::in(q, field);
  hd::for_each(q, particle_count, HEDDLE_KERNEL((index_t i) {
                 particle own = each[i];
                 const nodes near = nodes_around(own.position);
                 const double wave = 0.05 * math::sin(own.position / 2 - step * time_step);
                 const double force =
                     values[near.left] * (1 - near.right_share) + values[near.right] * near.right_share;
                 own.velocity -= (force + wave) * time_step;
                 // Slow electrons feel a drag, and are likelier to collide.
                 const double slowness = math::exp(-own.velocity * own.velocity);
                 own.velocity -= 0.02 * slowness * own.velocity;
                 hd::philox random{step, i};
                 if (random.uniform() < 0.002 * slowness) {
                   own.velocity = random.normal(0.0, 0.5);
                   ++own.collisions;
                 }
                 own.position += own.velocity * time_step;
                 each[i] = own;
               }),
               {.name = "push"});
}

}  // namespace

int main() try {
  const hd::queue q{hd::device::select()};
  hd::array<particle> particles{q, particle_count, {.name = "particles"}};
  hd::array<double> density{q, cell_count, {.name = "density"}};
  hd::array<double> field{q, cell_count, {.name = "field"}};
  load(q, particles);
  for (int step = 1; step <= step_count; ++step) {
    deposit(q, particles, density);
    find_field(q, density, field);
    push(q, particles, field, step);
  }

  std::uint64_t hash = 0;
  int collisions = 0;
  for (const particle& each : hd::to_vector(q, particles)) {
    hash = (hash ^ std::bit_cast<std::uint64_t>(each.position)) * 0x100000001b3U;
    collisions += each.collisions;
  }
  double charge = 0;
  for (const double each : hd::to_vector(q, density)) charge += each;
  std::cout << collisions << " collisions, and the positions hash to " << std::hex << hash << '\n';
  return math::fabs(charge - cell_count) < 1e-12 ? 0 : 1;
} catch (const hd::error& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
