// Loops on the CPU devices. This file gets no -march flag, and goes through nvcc where there is one.
#include <cmath>
#include <vector>

#include "cpu_baselines.hpp"
#include "data.hpp"
#include "loops.hpp"
#include "peers.hpp"

namespace bench {
namespace {

constexpr hd::index_t out_of_cache = hd::index_t{1} << 26;
constexpr int repeats = 3;

hd::queue threads() { return hd::queue{hd::device::select("threads")}; }

void saxpy_by_heddle(const hd::queue& q, float a, hd::view<const float> x, hd::view<float> y) {
  hd::for_each(q, y.size(), HEDDLE_KERNEL((hd::index_t i) { y[i] += a * x[i]; }));
}

using saxpy_loop = decltype(plain::saxpy);

void saxpy(const char* name, const char* device, hd::index_t n, const char* baseline, saxpy_loop* loop,
           target goal) {
  constexpr int times = 500;
  constexpr float a = 0x1p-12F;
  const hd::queue q{hd::device::select(device)};
  const auto x = random_array<float>(q, {n}, 1);
  // Both sides update one array, since where an array lies decides how it fits the cache.
  auto y = random_array<float>(q, {n}, 2);
  const auto xs = hd::in(q, x);
  const auto ys = hd::inout(q, y);
  std::vector<saxpy_loop*> loops{loop};
  std::vector<contender> peers;
  const auto add_kokkos = [&](const char* form, saxpy_loop* by_kokkos) {
    loops.push_back(by_kokkos);
    peers.push_back(
        warmed(with_kokkos(times, [&, by_kokkos] { by_kokkos(n, a, x.data(), y.data()); }, form).front()));
  };
  if (q.policy() == hd::policy::sequential && has_kokkos()) {
    add_kokkos("Kokkos, functor", kokkos::saxpy_by_functor);
    add_kokkos("Kokkos, lambda", kokkos::saxpy_by_lambda);
  }
  compare({.name = name,
           .heddle = warmed(repeated("for_each", q, times, [&] { saxpy_by_heddle(q, a, xs, ys); })),
           .baselines = {warmed(repeated(baseline, q, times, [&] { loop(n, a, x.data(), y.data()); }))},
           .goal = goal,
           .operations = times,
           .peers = peers,
           .rounds = 101});
  for (saxpy_loop* each : loops) {
    auto theirs = y.clone(q);
    saxpy_by_heddle(q, 1, xs, ys);
    each(n, 1, x.data(), theirs.data());
    require_close(q, y, theirs, 0);
  }
}

void triad() {
  const hd::queue q = threads();
  const auto b = random_array<double>(q, {out_of_cache}, 1);
  const auto c = random_array<double>(q, {out_of_cache}, 2);
  auto ours = random_array<double>(q, {out_of_cache}, 3);
  auto theirs = random_array<double>(q, {out_of_cache}, 4);
  compare({.name = "cpu-triad",
           .heddle = repeated("for_each", q, repeats,
                              [&] { triad_by_heddle(q, hd::out(q, ours), hd::in(q, b), hd::in(q, c), 3.0); }),
           .baselines = {repeated(
               "OpenMP simd", q, repeats,
               [&] { plain::parallel_triad(out_of_cache, 3, b.data(), c.data(), theirs.data()); })},
           .goal = speed_at_least(0.95),
           .operations = repeats,
           .bytes = 24.0 * out_of_cache});
  require_close(q, ours, theirs, 1e-15);
}

void stencil() {
  constexpr int side = 400;
  const hd::queue q = threads();
  const hd::box cube{side, side, side};
  const auto u = random_array<double>(q, cube, 1);
  auto ours = random_array<double>(q, cube, 2);
  auto theirs = ours.clone(q);
  compare({.name = "cpu-stencil",
           .heddle = repeated("for_each", q, repeats,
                              [&] { stencil_by_heddle(q, hd::out(q, ours), hd::in(q, u)); }),
           .baselines = {repeated(
               "OpenMP simd", q, repeats,
               [&] { plain::parallel_stencil(side, centre, neighbour, u.data(), theirs.data()); })},
           .goal = speed_at_least(0.95),
           .operations = repeats,
           .bytes = 16.0 * static_cast<double>(cube.size())});
  require_close(q, ours, theirs, 1e-15);
}

void dot() {
  const hd::queue q = threads();
  const auto x = random_array<double>(q, {out_of_cache}, 1);
  const auto y = random_array<double>(q, {out_of_cache}, 2);
  double ours = 0;
  double theirs = 0;
  compare(
      {.name = "cpu-dot",
       .heddle = repeated("reduce", q, repeats, [&] { ours = dot_by_heddle(q, hd::in(q, x), hd::in(q, y)); }),
       .baselines = {repeated("OpenMP simd", q, repeats,
                              [&] { theirs = plain::parallel_dot(out_of_cache, x.data(), y.data()); })},
       .goal = speed_at_least(0.95),
       .operations = repeats,
       .bytes = 16.0 * out_of_cache});
  require(std::fabs(ours / theirs - 1) < 1e-10, "the dot products differ");
}

const add_case saxpy_case{
    "cpu-saxpy",
    [] { saxpy("cpu-saxpy", "sequential", 1 << 14, "plain loop", plain::saxpy, speed_at_least(0.95)); }};
const add_case launch_case{
    "cpu-launch", [] {
      saxpy("cpu-launch", "threads", 1 << 10, "omp parallel for", plain::parallel_saxpy, time_at_most(1.1));
      // Long enough that Heddle wakes its threads too.
      saxpy("cpu-launch/2^17", "threads", 1 << 17, "omp parallel for", plain::parallel_saxpy, {});
    }};
const add_case triad_case{"cpu-triad", triad};
const add_case stencil_case{"cpu-stencil", stencil};
const add_case dot_case{"cpu-dot", dot};

}  // namespace
}  // namespace bench
