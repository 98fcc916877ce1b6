// The scan on a SYCL device, which is the generic one.
#pragma once

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/generic_scan.hpp"
#include "heddle/algorithm/scan_order.hpp"
#include "heddle/config.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace native {

template <bool Exclusive, class Op>
void scan(const algorithm_call& call, const scan_job<Op>& job) {
  detail::generic_scan<Exclusive>(call, job);
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
