// Memory-bound loops on a GPU, against hand-written kernels.
#include "data.hpp"
#include "loops.hpp"
#include "peers.hpp"

#ifdef __CUDACC__
#include <string>

#include "cuda.hpp"

namespace bench {
namespace {

constexpr int repeats = 10;

template <class T>
struct alignas(16) vector {
  static constexpr int size = 16 / sizeof(T);
  T each[size];
};

template <class T>
__global__ void triad_by_vectors(vector<T>* __restrict__ a, const vector<T>* __restrict__ b,
                                 const vector<T>* __restrict__ c, T scale, hd::index_t vectors) {
  const hd::index_t i = hd::index_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= vectors) return;
  vector<T> sum = b[i];
  const vector<T> other = c[i];
  for (int k = 0; k < vector<T>::size; ++k) sum.each[k] += scale * other.each[k];
  a[i] = sum;
}

/// Heddle's views start `skew` elements into their arrays. The baseline's can't.
template <class T>
void triad(const std::string& name, hd::index_t n, target goal, hd::index_t skew = 0) {
  const hd::queue q = gpu_queue();
  const stream s;
  const auto b = random_array<T>(q, {n}, 1);
  const auto c = random_array<T>(q, {n}, 2);
  auto ours = random_array<T>(q, {n}, 3);
  auto theirs = random_array<T>(q, {n}, 4);
  auto peers = random_array<T>(q, {n}, 5);
  const auto part = hd::box<1>::between({skew}, {n});
  const auto as = hd::out(q, ours).sub(part);
  const auto bs = hd::in(q, b).sub(part);
  const auto cs = hd::in(q, c).sub(part);
  const T scale = 3;
  q.wait();

  const int times = n < 10'000'000 ? 100 : repeats;
  const auto by_hand = [&](unsigned threads) {
    return s.repeated("16-byte kernel", times, [&, threads] {
      const hd::index_t vectors = n / vector<T>::size;
      triad_by_vectors<<<blocks_for(vectors, threads), threads, 0, s>>>(
          reinterpret_cast<vector<T>*>(theirs.data()), reinterpret_cast<const vector<T>*>(b.data()),
          reinterpret_cast<const vector<T>*>(c.data()), scale, vectors);
    });
  };
  compare({.name = name,
           .heddle = repeated("for_each", q, times, [&] { triad_by_heddle(q, as, bs, cs, scale); }),
           .baselines = {by_hand(128), by_hand(256), by_hand(512)},
           .goal = goal,
           .operations = times,
           .bytes = 3.0 * static_cast<double>(n) * sizeof(T),
           .peers = with_kokkos(times, [&] { kokkos::triad(peers.data(), b.data(), c.data(), scale, n); }),
           .rounds = n > 500'000'000 ? 5 : 15});
  if (has_kokkos()) require_close(q, peers, theirs, 1e-6);
  hd::copy(q, hd::in(q, theirs).sub({skew}), hd::out(q, ours).sub({skew}));
  require_close(q, ours, theirs, 1e-6);
}

constexpr hd::index_t gibibyte = hd::index_t{1} << 30;
const add_case triad_f32{"triad-f32", [] { triad<float>("triad-f32", gibibyte / 4, speed_at_least(0.98)); }};
const add_case triad_f64{"triad-f64", [] { triad<double>("triad-f64", gibibyte / 8, speed_at_least(0.98)); }};

const add_case sizes{"sizes", [] {
                       hd::index_t n = 1000;
                       for (int power = 3; power <= 9; ++power, n *= 10) {
                         triad<float>("sizes/10^" + std::to_string(power), n, {});
                       }
                     }};

template <int Rank>
struct shaped_triad {
  hd::view<float, Rank> a;
  hd::view<const float, Rank> b;
  hd::view<const float, Rank> c;

  template <class... Index>
  HEDDLE_FUNCTION void operator()(Index... i) const {
    a(i...) = b(i...) + 3.0F * c(i...);
  }
};

/// The same work over a box and over a flat range of as many elements.
template <int Rank>
void shape(const std::string& name, const hd::box<Rank>& bounds) {
  const hd::queue q = gpu_queue();
  const auto b = random_array<float>(q, bounds, 1);
  const auto c = random_array<float>(q, bounds, 2);
  auto ours = random_array<float>(q, bounds, 3);
  auto theirs = random_array<float>(q, bounds, 4);
  const shaped_triad<Rank> kernel{hd::out(q, ours), hd::in(q, b), hd::in(q, c)};
  const auto flat = hd::out(q, theirs).flat();
  compare({.name = "shapes/" + name,
           .heddle = repeated("for_each", q, repeats, [&] { hd::for_each(q, bounds, kernel); }),
           .baselines = {repeated("one dimension", q, repeats,
                                  [&] { triad_by_heddle(q, flat, kernel.b.flat(), kernel.c.flat(), 3.0F); })},
           .operations = repeats,
           .bytes = 12.0 * static_cast<double>(bounds.size())});
  require_close(q, ours, theirs, 1e-6);
}

const add_case shapes{"shapes", [] {
                        shape("3x10^7", hd::box{3, 10'000'000});
                        shape("10^7x3", hd::box{10'000'000, 3});
                        shape("10^4x10^4", hd::box{10'000, 10'000});
                        shape("513^3", hd::box{513, 513, 513});
                        shape("101^4", hd::box{101, 101, 101, 101});
                        triad<float>("shapes/unaligned", gibibyte / 4, {}, 1);
                      }};

constexpr int side = 512;

/// Each thread walks `Planes` planes, and keeps the three values along its way in registers.
template <int Planes>
__global__ void stencil_by_hand(double* __restrict__ to, const double* __restrict__ from) {
  constexpr int plane = side * side;
  const unsigned k = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned j = blockIdx.y * blockDim.y + threadIdx.y;
  if (k < 1 || k >= side - 1 || j < 1 || j >= side - 1) return;
  const unsigned first = 1 + blockIdx.z * Planes;
  const double* at = from + (first * plane + j * side + k);
  double below = at[-plane];
  double here = *at;
#pragma unroll
  for (unsigned i = first; i < first + Planes; ++i, at += plane) {
    if (i >= side - 1) return;
    const double above = at[plane];
    to[at - from] = centre * here + neighbour * (below + above + at[-side] + at[side] + at[-1] + at[1]);
    below = here;
    here = above;
  }
}

void stencil() {
  const hd::queue q = gpu_queue();
  const stream s;
  const hd::box cube{side, side, side};
  const auto u = random_array<double>(q, cube, 1);
  auto ours = random_array<double>(q, cube, 2);
  auto theirs = ours.clone(q);
  auto peers = ours.clone(q);
  const auto by_kokkos = [&](bool chosen_tile) {
    return
        [&, chosen_tile] { kokkos::stencil(peers.data(), u.data(), side, centre, neighbour, chosen_tile); };
  };
  const auto us = hd::in(q, u);
  const auto vs = hd::out(q, ours);
  q.wait();
  const auto by_hand = [&](auto* kernel, unsigned width, unsigned height, unsigned planes) {
    const std::string name =
        "by hand, " + std::to_string(width) + " x " + std::to_string(height) + " x " + std::to_string(planes);
    return s.repeated(name, repeats, [=, &s, &theirs, &u] {
      kernel<<<dim3{side / width, side / height, side / planes}, dim3{width, height}, 0, s>>>(theirs.data(),
                                                                                              u.data());
    });
  };
  compare({.name = "stencil-7",
           .heddle = repeated("for_each", q, repeats, [&] { stencil_by_heddle(q, vs, us); }),
           .baselines = {by_hand(stencil_by_hand<8>, 64, 4, 8), by_hand(stencil_by_hand<8>, 128, 2, 8),
                         by_hand(stencil_by_hand<4>, 64, 4, 4), by_hand(stencil_by_hand<16>, 64, 4, 16)},
           .goal = speed_at_least(0.95),
           .operations = repeats,
           .bytes = 16.0 * static_cast<double>(cube.size()),
           .peers = with_kokkos(repeats, by_kokkos(true), "Kokkos, chosen tile",
                                with_kokkos(repeats, by_kokkos(false)))});
  if (has_kokkos()) require_close(q, peers, theirs, 1e-15);
  require_close(q, ours, theirs, 1e-15);
}

const add_case stencil_7{"stencil-7", stencil};

}  // namespace
}  // namespace bench
#endif
