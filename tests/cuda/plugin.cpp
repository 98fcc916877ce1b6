// Built twice, with two values, into plug-ins whose kernels have the same names.
#include <heddle/heddle.hpp>
#include <heddle/team.hpp>

namespace hd = heddle;

extern "C" int plugin_run() {
  const hd::queue q{hd::device::select()};
  hd::array<int> x{q, 1};
  const auto xs = hd::inout(q, x);
  hd::for_each(q, 1, HEDDLE_KERNEL((hd::index_t i) { xs[i] = PLUGIN_VALUE; }));
  const auto add_tens = HEDDLE_KERNEL(
      (hd::team& team) { team.for_each(1, [=](hd::index_t i) { xs[i] += 10 * PLUGIN_VALUE; }); });
  hd::for_each_team(q, 1, add_tens, {.scratch_bytes = 60'000});
  return hd::to_vector(q, x)[0];
}
