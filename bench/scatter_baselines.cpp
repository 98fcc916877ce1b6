#include "scatter_baselines.hpp"

#include <omp.h>

#include <algorithm>

namespace bench::plain {

template <class T>
void deposit<T>::by_array_reduction() const {
  const deposit own = *this;
  T* const sums = cells;
#pragma omp parallel for schedule(static) reduction(+ : sums[ : own.size])
  for (std::int64_t i = 0; i < own.count; ++i) sums[own.places[i]] += own.terms[i];
}

template <class T>
void deposit<T>::by_private_copies(T* copies) const {
  const deposit own = *this;
  const std::int64_t row = size + 32;
#pragma omp parallel firstprivate(own)
  {
    const int threads = omp_get_num_threads();
    T* const mine = copies + omp_get_thread_num() * row;
    std::fill_n(mine, own.size, T{});
#pragma omp for schedule(static)
    for (std::int64_t i = 0; i < own.count; ++i) mine[own.places[i]] += own.terms[i];
    for (int other = 0; other < threads; ++other) {
#pragma omp for schedule(static) nowait
      for (std::int64_t cell = 0; cell < own.size; ++cell) own.cells[cell] += copies[other * row + cell];
    }
  }
}

template <class T>
void deposit<T>::by_atomics() const {
  const deposit own = *this;
#pragma omp parallel for schedule(static) firstprivate(own)
  for (std::int64_t i = 0; i < own.count; ++i) {
#pragma omp atomic
    own.cells[own.places[i]] += own.terms[i];
  }
}

template struct deposit<float>;
template struct deposit<double>;

}  // namespace bench::plain
