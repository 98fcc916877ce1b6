// The lines of a box along one axis, which sweeps and reductions along an axis share out.
#pragma once

#include <type_traits>

#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/kernel.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/queue.hpp"

namespace heddle::detail {

/// Whether `q` gets a CPU's loop nests. `sim` gets a GPU's, so that they can be tested without one.
inline bool runs_on_cores(const queue& q) {
  return q.policy() == policy::sequential || q.policy() == policy::threads;
}

/// `range` with `count` indices along `Dim`, from the same lower bound.
template <int Dim, int Rank>
box<Rank> with_extent(const box<Rank>& range, index_t count) {
  indices<Rank> upper = range.upper();
  upper[Dim] = range.lower(Dim) + count;
  return box<Rank>::between(range.lower(), upper);
}

/// The product of the extents after `Dim`: how many lines lie side by side.
template <int Dim, int Rank>
index_t size_after(const box<Rank>& range) {
  index_t size = 1;
  for (int d = Dim + 1; d < Rank; ++d) size *= range.extent(d);
  return size;
}

inline namespace HEDDLE_DETAIL_BUILD {

namespace host {

/// Calls `f(lines[first + place], place)` for each `place` below `count`, in loops that can vectorise.
template <int Rank, class F>
HEDDLE_INLINE void across(const numbered_box<Rank>& lines, index_t first, index_t count, const F& f) {
  for (index_t done = 0; done < count;) {
    indices<Rank> index = lines[first + done];
    const index_t column = index[Rank - 1];
    const index_t run = lesser(count - done, lines.bounds().upper(Rank - 1) - column);
    for (index_t k = 0; k < run; ++k) {
      index[Rank - 1] = column + k;
      f(index, done + k);
    }
    done += run;
  }
}

}  // namespace host

template <class Kernel>
struct out_of_line {
  Kernel kernel;

  template <class Argument>
  __attribute__((noinline)) void operator()(Argument&& argument) const {
    kernel(argument);
  }
};

/// `Frame{job, rest...}` for each half of a job, as a kernel that no CPU device runs. Its host code is
/// compiled once, and not for each width of vector.
template <template <class> class Frame, class Job, class... Rest>
auto for_gpu_or_sim(const Job& job, const Rest&... rest) {
  using host_frame = Frame<host_half<Job>>;
  using device_frame = Frame<std::remove_cvref_t<decltype(detail::on_device(job))>>;
  return detail::pair_kernels(out_of_line<host_frame>{host_frame{detail::on_host(job), rest...}},
                              device_frame{detail::on_device(job), rest...});
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
