// The lines of a box along one axis, which sweeps and reductions along an axis share out.
#pragma once

#include <type_traits>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/kernel.hpp"
#include "heddle/kernel/host/loop.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/queue.hpp"

namespace heddle::detail {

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

/// Cuts `count` lines, from number `first`, into runs along the last dimension. It calls `f(at, place,
/// length)` for each, where `at` is a cursor and `place` counts the lines before the run.
template <int Rank, class F>
HEDDLE_INLINE void for_each_run(const numbered_box<Rank>& lines, index_t first, index_t count, const F& f) {
  for (index_t place = 0; place < count;) {
    cursor<Rank> at{lines.bounds(), lines[first + place]};
    const index_t length = lesser(count - place, at.left_in_row());
    f(at, place, length);
    place += length;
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

/// The same kernel, whose host code is compiled once and not for each width of vector.
template <class Kernel>
auto compiled_once(const Kernel& kernel) {
  return detail::pair_kernels(out_of_line<host_half<Kernel>>{detail::on_host(kernel)},
                              detail::on_device(kernel));
}

/// `Frame{job, rest...}` for each half of a job, as a kernel that no CPU device runs.
template <template <class> class Frame, class Job, class... Rest>
auto for_gpu_or_sim(const Job& job, const Rest&... rest) {
  using device_job = std::remove_cvref_t<decltype(detail::on_device(job))>;
  return detail::compiled_once(detail::pair_kernels(Frame<host_half<Job>>{detail::on_host(job), rest...},
                                                    Frame<device_job>{detail::on_device(job), rest...}));
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
