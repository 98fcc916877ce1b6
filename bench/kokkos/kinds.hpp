// What the Kokkos forms of the kinds of kernel share.
#pragma once

#include <Kokkos_Core.hpp>
#include <string>

#include "../kinds/kokkos.hpp"
#include "cases.hpp"

namespace bench::kinds {

using gpu = Kokkos::Cuda;
using range = Kokkos::RangePolicy<gpu, Kokkos::IndexType<int>>;
using teams = Kokkos::TeamPolicy<gpu>;
using member = teams::member_type;
/// On a GPU its first index is the fastest, so kernels take a row-major array's indices in reverse.
template <int Rank>
using box = Kokkos::MDRangePolicy<gpu, Kokkos::Rank<Rank>, Kokkos::IndexType<int>>;
template <class T>
using result = Kokkos::View<T, gpu, Kokkos::MemoryUnmanaged>;

template <class Step>
forms one_form(Step step, const std::string& detail = "") {
  return {{"Kokkos" + detail, step, kokkos::fence}};
}

template <class Policy, class Kernel>
forms in_loop(const Policy& policy, const Kernel& kernel, const std::string& detail = "") {
  return one_form([=] { Kokkos::parallel_for(policy, kernel); }, detail);
}

/// Teams of 256 threads in all, where each row has `lanes` of them.
inline teams in_rows(int rows, int lanes) { return {(rows * lanes + 255) / 256, 256 / lanes, lanes}; }

KOKKOS_INLINE_FUNCTION int row_of(const member& team) {
  return team.league_rank() * team.team_size() + team.team_rank();
}

/// The kernel with each usual number of lanes for a row.
template <class Kernel>
forms with_lanes(int rows, const Kernel& kernel) {
  forms all;
  for (const int lanes : {1, 8, 32})
    all = all + in_loop(in_rows(rows, lanes), kernel, ", " + std::to_string(lanes) + " to a row");
  return all;
}

}  // namespace bench::kinds
