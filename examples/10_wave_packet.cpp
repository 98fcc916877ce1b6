// Solves the Schrödinger equation for a wave packet in a trap, and compares it with the exact solution. It
// shows complex fields in an arena, a table of constants, and functions from another file, trap.cpp.
#include <cmath>
#include <heddle/heddle.hpp>
#include <iostream>
#include <utility>

#include "trap.hpp"

namespace hd = heddle;

namespace {

constexpr double spacing = 1.0 / 16;
constexpr double time_step = 0.001;
constexpr int step_count = 1000;

/// The second derivative, to fourth order.
HEDDLE_CONSTANT double weights[]{-1.0 / 12, 4.0 / 3, -5.0 / 2, 4.0 / 3, -1.0 / 12};

struct fields {
  hd::view<amplitude> before, now;
};

HEDDLE_FUNCTION amplitude hamiltonian(const hd::view<const amplitude>& wave, int i) {
  amplitude curvature{};
  for (int k = 0; k < 5; ++k) curvature += weights[k] * wave[i + k - 2];
  return potential(i * spacing) * wave[i] - curvature / (2 * spacing * spacing);
}

/// By the leapfrog rule: the next wave replaces the one before.
void step(const hd::queue& q, fields& f) {
  const hd::profile_region region{"step"};
  const fields own = f;
  hd::for_each(q, f.now.bounds().grow(-2), HEDDLE_KERNEL((int i) {
                 own.before[i] -= amplitude{0, 2 * time_step} * hamiltonian(own.now.as_const(), i);
               }));
  std::swap(f.before, f.now);
}

double distance_from_exact(const hd::queue& q, const hd::view<const amplitude>& wave, double t) {
  const auto square =
      HEDDLE_KERNEL((int i) { return norm(wave[i] - swinging_packet(i * spacing, t)) * spacing; });
  return std::sqrt(hd::reduce(q, wave.bounds(), hd::op::sum<double>{}, square).get());
}

}  // namespace

int main() try {
  const hd::queue q{hd::device::select()};
  const auto points = hd::between(-160, 161);
  hd::arena owner{q};
  fields f{owner.make<amplitude>(points, {.name = "even steps"}),
           owner.make<amplitude>(points, {.name = "odd steps"})};

  hd::for_each(q, points, HEDDLE_KERNEL((int i) {
    f.before[i] = swinging_packet(i * spacing, -time_step);
    f.now[i] = swinging_packet(i * spacing, 0);
  }));
  for (int n = 0; n < step_count; ++n) step(q, f);

  const double distance = distance_from_exact(q, f.now.as_const(), step_count * time_step);
  std::cout << "On " << q.device() << ", the wave is " << distance << " from the exact one\n";
  return distance < 1e-4 ? 0 : 1;
} catch (const hd::error& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
