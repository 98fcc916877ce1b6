// The kinds of kernel that work on rows and tiles.
#include "kinds.hpp"

namespace bench::kinds {

template <int Width>
using scratch_tile =
    Kokkos::View<float[tile][Width], Kokkos::LayoutRight, gpu::scratch_memory_space, Kokkos::MemoryUnmanaged>;
constexpr int height = 8;

teams in_tiles(int side, std::size_t scratch_bytes) {
  return teams{side / tile * (side / tile), height, tile}.set_scratch_size(0, Kokkos::PerTeam(scratch_bytes));
}

/// Calls `f(r, i, j)` for a thread's elements of a tile, of which `r` is the number.
template <class F>
KOKKOS_INLINE_FUNCTION void over_tile(const member& team, const F& f) {
  Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, tile), [&](int j) {
    for (int r = 0; r < tile / height; ++r) f(r, team.team_rank() + r * height, j);
  });
}

forms by_kokkos(const multiplying& p) {
  if (!p.tiled) {
    return in_loop(
        box<2>({0, 0}, {p.side, p.side}, {tile, height}), KOKKOS_LAMBDA(int j, int i) {
          float sum = 0;
          for (int k = 0; k < p.side; ++k) sum += p.a[i * p.side + k] * p.b[k * p.side + j];
          p.c[i * p.side + j] = sum;
        });
  }
  return in_loop(
      in_tiles(p.side, 2 * scratch_tile<tile>::shmem_size()), KOKKOS_LAMBDA(const member& team) {
        const scratch_tile<tile> left{team.team_scratch(0)};
        const scratch_tile<tile> right{team.team_scratch(0)};
        const int row = team.league_rank() / (p.side / tile) * tile;
        const int column = team.league_rank() % (p.side / tile) * tile;
        float sums[tile / height]{};
        for (int step = 0; step < p.side; step += tile) {
          over_tile(team, [&](int /*r*/, int i, int j) {
            left(i, j) = p.a[(row + i) * p.side + step + j];
            right(i, j) = p.b[(step + i) * p.side + column + j];
          });
          team.team_barrier();
          over_tile(team, [&](int r, int i, int j) {
            for (int k = 0; k < tile; ++k) sums[r] += left(i, k) * right(k, j);
          });
          team.team_barrier();
        }
        over_tile(team, [&](int r, int i, int j) { p.c[(row + i) * p.side + column + j] = sums[r]; });
      });
}

forms by_kokkos(const transposing& p) {
  return in_loop(
      in_tiles(p.side, scratch_tile<tile + 1>::shmem_size()), KOKKOS_LAMBDA(const member& team) {
        const scratch_tile<tile + 1> copy{team.team_scratch(0)};
        const int row = team.league_rank() / (p.side / tile) * tile;
        const int column = team.league_rank() % (p.side / tile) * tile;
        over_tile(team,
                  [&](int /*r*/, int i, int j) { copy(i, j) = p.from[(row + i) * p.side + column + j]; });
        team.team_barrier();
        over_tile(team, [&](int /*r*/, int i, int j) { p.to[(column + i) * p.side + row + j] = copy(j, i); });
      });
}

forms by_kokkos(const weighing_columns& p) {
  constexpr int band = 128;
  const auto kernel = KOKKOS_LAMBDA(int j, int number) {
    float sum = 0;
    for (int i = number * band; i < Kokkos::min((number + 1) * band, p.side); ++i)
      sum += p.x[i] * p.a[i * p.side + j];
    Kokkos::atomic_add(p.y + j, sum);
  };
  return one_form([=] {
    Kokkos::deep_copy(gpu{}, result<float*>(p.y, p.side), 0.0F);
    Kokkos::parallel_for(box<2>({0, 0}, {p.side, (p.side + band - 1) / band}, {256, 1}), kernel);
  });
}

template <class T, class Term>
KOKKOS_INLINE_FUNCTION T row_sum(const member& team, int first, int last, const Term& term) {
  T sum = 0;
  Kokkos::parallel_reduce(
      Kokkos::ThreadVectorRange(team, first, last), [&](int k, T& own) { own += term(k); }, sum);
  return sum;
}

void sum_each_row(const row_sums& p) {
  for (int row = 0; row < p.rows; ++row) {
    const float* const from = p.from + index_t{row} * p.width;
    Kokkos::parallel_reduce(
        range{0, p.width}, KOKKOS_LAMBDA(int j, float& sum) { sum += from[j]; }, result<float>{p.to + row});
  }
}

forms by_kokkos(const row_sums& p) {
  if (p.width > p.rows) return one_form([p] { sum_each_row(p); }, ", a reduction for each row");
  return with_lanes(
      p.rows, KOKKOS_LAMBDA(const member& team) {
        const int row = row_of(team);
        if (row >= p.rows) return;
        const auto sum = row_sum<float>(team, 0, p.width, [&](int j) { return p.from[row * p.width + j]; });
        Kokkos::single(Kokkos::PerThread(team), [&] { p.to[row] = sum; });
      });
}

forms by_kokkos(const softmax& p) {
  return with_lanes(
      p.rows, KOKKOS_LAMBDA(const member& team) {
        const int row = row_of(team);
        if (row >= p.rows) return;
        const auto all = Kokkos::ThreadVectorRange(team, row * p.width, (row + 1) * p.width);
        float largest = 0;
        Kokkos::parallel_reduce(
            all, [&](int k, float& own) { own = Kokkos::fmax(own, p.from[k]); }, Kokkos::Max<float>{largest});
        const float scale = 1 / row_sum<float>(team, row * p.width, (row + 1) * p.width, [&](int k) {
                              return p.to[k] = Kokkos::exp(p.from[k] - largest);
                            });
        Kokkos::parallel_for(all, [&](int k) { p.to[k] *= scale; });
      });
}

forms by_kokkos(const sparse_product& p) {
  return with_lanes(
      p.rows, KOKKOS_LAMBDA(const member& team) {
        const int row = row_of(team);
        if (row >= p.rows) return;
        const auto sum = row_sum<double>(team, p.offsets[row], p.offsets[row + 1],
                                         [&](int k) { return p.values[k] * p.x[p.columns[k]]; });
        Kokkos::single(Kokkos::PerThread(team), [&] { p.y[row] = sum; });
      });
}

forms by_kokkos(const pairing& p) {
  return with_lanes(
      p.count, KOKKOS_LAMBDA(const member& team) {
        const int i = row_of(team);
        if (i >= p.count) return;
        const int found = row_sum<int>(team, 0, i, [&](int j) { return is_near(p.places[i], p.places[j]); });
        Kokkos::single(Kokkos::PerThread(team), [&] { p.to[i] = found; });
      });
}

}  // namespace bench::kinds
