// Where a reduction of rows or segments leaves its results.
#pragma once

#include <string_view>
#include <type_traits>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/scatter_plan.hpp"
#include "heddle/algorithm/sequence.hpp"
#include "heddle/config.hpp"
#include "heddle/copy.hpp"
#include "heddle/op.hpp"

namespace heddle::detail {

/// Storage for the values of `Op`.
template <class S, class Op>
concept results_of = output<S> && std::is_same_v<value_of<S>, typename Op::value_type>;

inline namespace HEDDLE_DETAIL_BUILD {

/// The results side by side, and apart from all that the kernel can see until `deliver`.
template <class View>
class row_results {
  using value_type = typename View::value_type;
  static_assert(sizeof(value_type) <= 256, "heddle: a reduction's value is at most 256 bytes");

 public:
  template <class Kernel>
  row_results(const algorithm_call& call, const View& target, std::string_view name, const Kernel& kernel)
      : call_{call}, packed_{call, target, "results", name} {
    call.watch.add_all_in(kernel);
    if (packed_.data() == target.data() && may_reach(&kernel, sizeof kernel, detail::region_of(target)))
      apart_ = call.temporary<value_type>(packed_.size());
  }

  value_type* data() { return apart_.empty() ? packed_.data() : apart_.data(); }

  void deliver() {
    if (!apart_.empty())
      heddle::copy(call_.q, apart_, detail::writing(packed_.data(), packed_.size()), call_.where);
    packed_.write_back();
  }

 private:
  const algorithm_call& call_;
  sequence<View> packed_;
  array<value_type> apart_;
};

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
