// The same loops under HIP and under CUDA, on the same card and values.
#include "../data.hpp"
#include "../loops.hpp"
#include "cuda_side.hpp"

namespace bench {
namespace {

constexpr int repeats = 10;
constexpr hd::index_t side = 512;
constexpr hd::index_t length = side * side * side;

struct queues {
  hd::queue cuda = gpu_queue();
  hd::queue hip{hd::device::select("hip")};
};

template <int Rank>
struct twin_arrays {
  twin_arrays(const queues& on, const hd::box<Rank>& bounds, std::uint64_t seed)
      : hip{random_array<double>(on.hip, bounds, seed)}, cuda{on.cuda, bounds} {
    on.hip.wait();
    hd::copy(on.cuda, hip, cuda);
  }

  void require_equal(const queues& on) const {
    hd::array<double, Rank> theirs{on.hip, cuda.bounds()};
    hd::copy(on.hip, cuda, theirs);
    require_close(on.hip, hip, theirs, 0);
  }

  hd::array<double, Rank> hip;
  hd::array<double, Rank> cuda;
};

template <class ByHip, class ByCuda>
void race(const char* name, const queues& on, int arrays, ByHip by_hip, ByCuda by_cuda) {
  compare({.name = name,
           .heddle = repeated("HIP", on.hip, repeats, by_hip),
           .baselines = {repeated("CUDA", on.cuda, repeats, by_cuda)},
           .goal = speed_at_least(0.95),
           .operations = repeats,
           .bytes = static_cast<double>(arrays * length * sizeof(double))});
}

void triad() {
  const queues on;
  twin_arrays<1> a{on, {length}, 1};
  const twin_arrays<1> b{on, {length}, 2};
  const twin_arrays<1> c{on, {length}, 3};
  race(
      "hip-triad", on, 3,
      [&] {
        triad_by_heddle(on.hip, hd::out(on.hip, a.hip), hd::in(on.hip, b.hip), hd::in(on.hip, c.hip), 0.4);
      },
      [&] {
        by_cuda::triad(on.cuda, hd::out(on.cuda, a.cuda), hd::in(on.cuda, b.cuda), hd::in(on.cuda, c.cuda),
                       0.4);
      });
  a.require_equal(on);
}

void dot() {
  const queues on;
  const twin_arrays<1> x{on, {length}, 1};
  const twin_arrays<1> y{on, {length}, 2};
  double ours = 0;
  double theirs = 1;
  race(
      "hip-dot", on, 2, [&] { ours = dot_by_heddle(on.hip, hd::in(on.hip, x.hip), hd::in(on.hip, y.hip)); },
      [&] { theirs = by_cuda::dot(on.cuda, hd::in(on.cuda, x.cuda), hd::in(on.cuda, y.cuda)); });
  require(ours == theirs, "the dot products differ");
}

void stencil() {
  const queues on;
  const twin_arrays<3> u{on, {side, side, side}, 1};
  twin_arrays<3> v{on, {side, side, side}, 2};
  race(
      "hip-stencil", on, 2, [&] { stencil_by_heddle(on.hip, hd::out(on.hip, v.hip), hd::in(on.hip, u.hip)); },
      [&] { by_cuda::stencil(on.cuda, hd::out(on.cuda, v.cuda), hd::in(on.cuda, u.cuda)); });
  v.require_equal(on);
}

const add_case triad_case{"hip-triad", triad};
const add_case dot_case{"hip-dot", dot};
const add_case stencil_case{"hip-stencil", stencil};

}  // namespace
}  // namespace bench
