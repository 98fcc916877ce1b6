// The kinds of kernel that are plain loops.
#include "kinds.hpp"

namespace bench::kinds {

forms by_kokkos(const smoothing& p) {
  const auto kernel = KOKKOS_LAMBDA(int k, int j, int i) {
    rows_of(p.side, p.to)(i, j, k) = smoothed(rows_of(p.side, p.from), i, j, k);
  };
  const int end = p.side - 1;
  return in_loop(box<3>({1, 1, 1}, {end, end, end}), kernel) +
         in_loop(box<3>({1, 1, 1}, {end, end, end}, {64, 2, 2}), kernel, ", chosen tile");
}

forms by_kokkos(const diffusion& p) {
  const auto kernel = KOKKOS_LAMBDA(int j, int i) {
    rows_of(p.side, p.to)(i, j) = diffused(rows_of(p.side, p.heat), rows_of(p.side, p.conductivity), i, j);
  };
  const int end = p.side - 1;
  return in_loop(box<2>({1, 1}, {end, end}), kernel) +
         in_loop(box<2>({1, 1}, {end, end}, {64, 4}), kernel, ", chosen tile");
}

forms by_kokkos(const turning& p) {
  return in_loop(range{0, p.count}, KOKKOS_LAMBDA(int i) { p.to[i] = turned(p.velocity[i], p.field[i]); });
}

forms by_kokkos(const kicking& p) {
  return in_loop(
      range{0, 3 * p.count},
      KOKKOS_LAMBDA(int k) { p.to[k] = kicked(p.velocity[k], p.force[k], p.lightness[k / 3]); });
}

forms by_kokkos(const pricing& p) {
  return in_loop(
      range{0, p.count},
      KOKKOS_LAMBDA(int i) { p.to[i] = call_price<standard_maths>(p.spot[i], p.term[i]); });
}

forms by_kokkos(const shining& p) {
  return in_loop(
      range{0, p.columns}, KOKKOS_LAMBDA(int j) {
        double above = 0;
        for (int at = j; at < p.layers * p.columns; at += p.columns)
          p.light[at] = above = light_below(above, p.clearness[at], p.glow[at]);
      });
}

forms by_kokkos(const solving& p) {
  return in_loop(
      range{0, p.rows}, KOKKOS_LAMBDA(int row) {
        const int first = row * p.width;
        elimination step;
        for (int at = first; at < first + p.width; ++at) {
          step = eliminated(step, p.diagonal[at], p.right[at]);
          p.factors[at] = step.factor;
          p.x[at] = step.value;
        }
        double after = 0;
        for (int at = first + p.width - 1; at >= first; --at)
          p.x[at] = after = substituted(after, p.factors[at], p.x[at]);
      });
}

forms by_kokkos(const filtering& p) {
  return in_loop(
      range{0, p.count}, KOKKOS_LAMBDA(int i) {
        float sum = 0;
        for (int k = 0; k < p.taps; ++k) sum += p.weights[k] * p.signal[i + k];
        p.to[i] = sum;
      });
}

forms by_kokkos(const attracting& p) {
  return in_loop(
      range{0, p.count}, KOKKOS_LAMBDA(int i) {
        float sum = 0;
        for (int j = 0; j < p.count; ++j) sum += potential(p.x, p.y, p.z, i, j);
        p.to[i] = sum;
      });
}

forms by_kokkos(const escaping& p) {
  return in_loop(
      box<2>({0, 0}, {p.side, p.side}, {16, 16}),
      KOKKOS_LAMBDA(int j, int i) { p.to[i * p.side + j] = escape_time(i, j, p.side, p.limit); });
}

void settle_all(const settling& p) {
  for (int round = 0; round < p.rounds; ++round) {
    Kokkos::parallel_for(
        range{0, p.first.side * p.first.side},
        KOKKOS_LAMBDA(int i) { p.levels[i] = settled(p.levels[i], p.first.to[i], round); });
  }
}

forms by_kokkos(const settling& p) {
  return one_form([p, escape = by_kokkos(p.first).front().step] {
    escape();
    settle_all(p);
  });
}

}  // namespace bench::kinds
