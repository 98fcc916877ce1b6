// Sorting numbers on a SYCL device, which merges them as it does any other keys.
#pragma once

#include "heddle/config.hpp"
#include "heddle/detail/algorithm_call.hpp"
#include "heddle/detail/generic_sort.hpp"
#include "heddle/detail/sort_order.hpp"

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
