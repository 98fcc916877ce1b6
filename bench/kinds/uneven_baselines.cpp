#include "openmp.hpp"
#include "uneven.hpp"

namespace bench::kinds {

forms by_openmp(const escaping& p) {
  return in_parallel("OpenMP dynamic", [p] {
#pragma omp for schedule(dynamic) nowait
    for (int i = 0; i < p.side; ++i) {
      for (int j = 0; j < p.side; ++j) p.to[i * p.side + j] = escape_time(i, j, p.side, p.limit);
    }
  });
}

forms by_openmp(const pairing& p) {
  return in_parallel("OpenMP dynamic", [p] {
#pragma omp for schedule(dynamic, 32) nowait
    for (index_t i = 0; i < p.count; ++i) {
      const float here = p.places[i];
      int found = 0;
      for (index_t j = 0; j < i; ++j) found += is_near(here, p.places[j]);
      p.to[i] = found;
    }
  });
}

forms by_openmp(const settling& p) {
  const auto step = [p, uneven = by_openmp(p.first).front().step] {
    uneven();
    const index_t count = index_t{p.first.side} * p.first.side;
    const int* const times = p.first.to;
    float* const levels = p.levels;
    for (int round = 0; round < p.rounds; ++round) {
#pragma omp parallel for simd schedule(static) firstprivate(times, levels, round)
      for (index_t i = 0; i < count; ++i) levels[i] = settled(levels[i], times[i], round);
    }
  };
  return {{"OpenMP dynamic and static", step}};
}

}  // namespace bench::kinds
