// The scan in its fixed order, on any queue. It needs no vendor's library, so other algorithms build on it.
#pragma once

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/scan_order.hpp"
#include "heddle/config.hpp"
#include "heddle/launch/dispatch.hpp"
#include "heddle/launch/host/scan.hpp"

#ifdef HEDDLE_DETAIL_NATIVE_HEADER
#include HEDDLE_DETAIL_NATIVE_HEADER(scan)
#endif

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {

template <bool Exclusive, class Op>
void ordered_scan(const algorithm_call& call, const scan_job<Op>& job) {
  if (job.size == 0) return;
  HEDDLE_DETAIL_IF_NATIVE(call.q, native::scan<Exclusive>(call, job));
  host::scan<Exclusive>(call, job);
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
