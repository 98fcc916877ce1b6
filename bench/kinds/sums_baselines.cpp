#include <algorithm>
#include <limits>
#include <numeric>

#include "openmp.hpp"
#include "sums.hpp"

namespace bench::kinds {
namespace {

template <class Problem>
forms by_private_cells(int count, const double* first, const double* second, double* to) {
  return in_parallel("OpenMP private copies", [=] {
    double mine[Problem::cells]{};
#pragma omp for schedule(static) nowait
    for (index_t i = 0; i < count; ++i)
      Problem::terms(first[i], second[i], [&](int cell, double term) { mine[cell] += term; });
    add_up(Problem::cells, mine, to);
  });
}

/// All the threads call it. `counts` has an element for each.
void copy_my_share(const selecting p, index_t* counts) {
  const auto [first, last] = my_share(p.count);
  int kept = 0;
  for (index_t i = first; i < last; ++i) kept += is_small{}(p.samples[i]) ? 1 : 0;
  const int me = omp_get_thread_num();
  counts[me] = kept;
#pragma omp barrier
  float* next = p.to + std::accumulate(counts, counts + me, index_t{0});
  // Every sample is written, which saves a branch. Stopping at the last one kept spares the next share.
  const float* const end = next + kept;
  for (index_t i = first; next != end; ++i) {
    const float sample = p.samples[i];
    *next = sample;
    next += is_small{}(sample) ? 1 : 0;
  }
}

}  // namespace

forms by_openmp(const flights& p) {
  return in_parallel("OpenMP", [p] {
    double mine = 0;
#pragma omp for schedule(static) nowait
    for (int i = 0; i < p.count; ++i) mine += flight_time(p.speeds[i]);
    add_up(1, &mine, p.total);
  });
}

forms by_openmp(const energy& p) {
  return in_parallel("OpenMP simd", [p] {
    const auto density = rows_of(p.side, p.density);
    const auto speed = rows_of(p.side, p.speed);
    const index_t end = p.side - 1;
    double mine = 0;
#pragma omp for collapse(2) schedule(static) nowait
    for (index_t i = 1; i < end; ++i) {
      for (index_t j = 1; j < end; ++j) {
        double row = 0;
#pragma omp simd reduction(+ : row)
        for (index_t k = 1; k < end; ++k) row += energy_at(density, speed, i, j, k);
        mine += row;
      }
    }
    add_up(1, &mine, p.total);
  });
}

forms by_openmp(const statistics& p) {
  const auto step = [p] {
    const double* const samples = p.samples;
    double sum = 0;
    double least = std::numeric_limits<double>::infinity();
    double greatest = -least;
#pragma omp parallel for simd schedule(static) firstprivate(samples) reduction(+ : sum) \
    reduction(min : least) reduction(max : greatest)
    for (index_t i = 0; i < p.count; ++i) {
      const double x = samples[i];
      sum += x;
      least = x < least ? x : least;
      greatest = x > greatest ? x : greatest;
    }
    p.to[0] = sum;
    p.to[1] = least;
    p.to[2] = greatest;
  };
  return {{"OpenMP simd", step}};
}

forms by_openmp(const binning& p) { return by_private_cells<binning>(p.count, p.x, p.weights, p.to); }

forms by_openmp(const depositing& p) { return by_private_cells<depositing>(p.count, p.x, p.y, p.to); }

forms by_openmp(const selecting& p) {
  const auto step = [p] {
    std::vector<index_t> counts(omp_get_max_threads());
#pragma omp parallel
    copy_my_share(p, counts.data());
  };
  return {{"OpenMP, count and copy", step}};
}

forms by_openmp(const counting& p) {
  return in_parallel("OpenMP private copies", [p] {
    const double scale = counting::bins / (p.upper - p.lower);
    int mine[counting::bins]{};
#pragma omp for schedule(static) nowait
    for (index_t i = 0; i < p.count; ++i) {
      const double place = (p.samples[i] - p.lower) * scale;
      if (place >= 0 && place < counting::bins) ++mine[static_cast<int>(place)];
    }
    add_up(counting::bins, mine, p.to);
  });
}

}  // namespace bench::kinds
