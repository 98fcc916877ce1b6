// Sorting numbers on a SYCL device, which merges them as it does any other keys.
#pragma once

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/generic_sort.hpp"
#include "heddle/algorithm/sort_order.hpp"
#include "heddle/config.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace native {

template <bool Descending, class Key, class Value>
void radix_sort(const algorithm_call& call, const sort_job<Key, Value>& job) {
  detail::generic_sort(call, job, natural_order<Descending>{});
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
