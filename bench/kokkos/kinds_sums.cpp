// The kinds of kernel that reduce a whole range, or add into a few cells.
#include "kinds.hpp"

namespace bench::kinds {

template <class Policy, class Kernel, class... Result>
forms in_reduction(const Policy& policy, const Kernel& kernel, const Result&... results) {
  return one_form([=] { Kokkos::parallel_reduce(policy, kernel, results...); });
}

forms by_kokkos(const flights& p) {
  return in_reduction(
      range{0, p.count}, KOKKOS_LAMBDA(int i, double& sum) { sum += flight_time(p.speeds[i]); },
      result<double>{p.total});
}

forms by_kokkos(const energy& p) {
  const int end = p.side - 1;
  const auto kernel = KOKKOS_LAMBDA(int k, int j, int i, double& sum) {
    sum += energy_at(rows_of(p.side, p.density), rows_of(p.side, p.speed), i, j, k);
  };
  return in_reduction(box<3>({1, 1, 1}, {end, end, end}), kernel, result<double>{p.total}) +
         in_reduction(box<3>({1, 1, 1}, {end, end, end}, {64, 2, 2}), kernel, result<double>{p.total});
}

forms by_kokkos(const statistics& p) {
  const auto kernel = KOKKOS_LAMBDA(int i, double& sum, double& least, double& greatest) {
    sum += p.samples[i];
    least = Kokkos::fmin(least, p.samples[i]);
    greatest = Kokkos::fmax(greatest, p.samples[i]);
  };
  return in_reduction(range{0, p.count}, kernel, Kokkos::Sum<double, gpu>{result<double>{p.to}},
                      Kokkos::Min<double, gpu>{result<double>{p.to + 1}},
                      Kokkos::Max<double, gpu>{result<double>{p.to + 2}});
}

/// Each team adds into copies in its scratch memory. On a GPU a `ScatterView` has only global atomics.
template <class Problem>
forms into_cells(int count, const double* first, const double* second, double* to) {
  using copies = Kokkos::View<double[Problem::cells][32], Kokkos::LayoutRight, gpu::scratch_memory_space,
                              Kokkos::MemoryUnmanaged>;
  const auto kernel = KOKKOS_LAMBDA(const member& team) {
    const copies sums{team.team_scratch(0)};
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, Problem::cells * 32),
                         [&](int k) { sums.data()[k] = 0; });
    team.team_barrier();
    for (int i = row_of(team); i < count; i += team.league_size() * team.team_size()) {
      Problem::terms(first[i], second[i], [&](int cell, double term) {
        Kokkos::atomic_add(&sums(cell, team.team_rank() % 32), term);
      });
    }
    team.team_barrier();
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, int{Problem::cells}), [&](int cell) {
      double sum = 0;
      for (int lane = 0; lane < 32; ++lane) sum += sums(cell, lane);
      Kokkos::atomic_add(to + cell, sum);
    });
  };
  return one_form([=] {
    Kokkos::deep_copy(gpu{}, result<double*>(to, Problem::cells), 0.0);
    Kokkos::parallel_for(
        teams{gpu{}.concurrency() / 256, 256}.set_scratch_size(0, Kokkos::PerTeam(copies::shmem_size())),
        kernel);
  });
}

forms by_kokkos(const binning& p) { return into_cells<binning>(p.count, p.x, p.weights, p.to); }
forms by_kokkos(const depositing& p) { return into_cells<depositing>(p.count, p.x, p.y, p.to); }

}  // namespace bench::kinds
