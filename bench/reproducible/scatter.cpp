#include "../scatter.hpp"

namespace bench {

template <class T>
void deposit_reproducibly(const hd::queue& q, hd::view<const int> places, hd::view<const T> terms,
                          hd::view<T> cells) {
  deposit(q, places, terms, cells);
}

template void deposit_reproducibly(const hd::queue&, hd::view<const int>, hd::view<const float>,
                                   hd::view<float>);
template void deposit_reproducibly(const hd::queue&, hd::view<const int>, hd::view<const double>,
                                   hd::view<double>);

}  // namespace bench
