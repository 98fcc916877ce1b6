// What a vendor's library does on other devices. SYCL comes with none, so the generic algorithms stand in.
#pragma once

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/generic_scan.hpp"
#include "heddle/algorithm/scan_order.hpp"
#include "heddle/config.hpp"
#include "heddle/op.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace native {

template <bool Exclusive, class Word>
void library_sum_scan(const algorithm_call& call, const Word* from, Word* to, index_t size) {
  detail::generic_scan<Exclusive>(call, scan_job<op::sum<Word>>{{}, 0, from, to, size});
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
