// Timing Kokkos beside a case, where it is installed and has a GPU to start on.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "harness.hpp"
#include "kokkos/cases.hpp"

namespace bench {

inline bool has_kokkos() { return &kokkos::fence != nullptr && !hd::devices(hd::policy::cuda).empty(); }

/// `peers`, and a contender that calls `step` this many times and waits, if there is Kokkos.
template <class Step>
std::vector<contender> with_kokkos(int times, Step step, std::string name = "Kokkos",
                                   std::vector<contender> peers = {}) {
  if (!has_kokkos()) return peers;
  kokkos::fence();
  peers.push_back({std::move(name), [times, step] {
                     for (int i = 0; i < times; ++i) step();
                     kokkos::fence();
                   }});
  return peers;
}

}  // namespace bench
