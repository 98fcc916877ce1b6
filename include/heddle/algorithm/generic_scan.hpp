// The scan for any device and any size of value: a loop over the runs of each level, up and then down.
#pragma once

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/scan_order.hpp"
#include "heddle/array.hpp"
#include "heddle/config.hpp"
#include "heddle/kernel/indexing.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {

template <class Op>
struct total_runs {
  scan_job<Op> job;
  typename Op::value_type* totals;

  HEDDLE_FUNCTION void operator()(index_t run) const {
    const index_t first = run * scan_run;
    totals[run] =
        detail::total_of_run(job.op, job.from + first, static_cast<int>(lesser(scan_run, job.size - first)));
  }
};

template <bool Exclusive, class Op>
struct scan_runs {
  scan_job<Op> job;
  const typename Op::value_type* carries;

  HEDDLE_FUNCTION void operator()(index_t run) const {
    const index_t first = run * scan_run;
    detail::scan_one_run<Exclusive>(job.op, run == 0 ? job.identity : carries[run], job.from + first,
                                    job.to + first, static_cast<int>(lesser(scan_run, job.size - first)));
  }
};

template <bool Exclusive, class Op>
void generic_scan(const algorithm_call& call, const scan_job<Op>& job) {
  const index_t runs = divide_up(job.size, scan_run);
  auto carries = call.temporary<typename Op::value_type>(runs > 1 ? runs : 0);
  if (runs > 1) {
    detail::step(call, runs, total_runs<Op>{job, carries.data()});
    detail::generic_scan<true>(call, job.over(carries.data(), runs));
  }
  detail::step(call, runs, scan_runs<Exclusive, Op>{job, carries.data()});
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
