// What the library hands to a text's compiled code, beside the shapes of a loop.
#pragma once

#include "heddle/kernel/box.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/float16.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/kernel/reduction_plan.hpp"
#include "heddle/kernel/team_layout.hpp"

namespace heddle::detail::texts {

/// Goes with the address of an array's first element.
template <int Rank>
struct array_shape {
  box<Rank> bounds;
  indices<Rank> strides;
};

template <int Rank>
struct reduction_frame {
  numbered_box<Rank> range;
  reduction_plan plan;
  void* result;

  template <class Op>
  HEDDLE_FUNCTION reduction<Op> job() const {
    return {plan, Op{}, Op::identity(), {static_cast<typename Op::value_type*>(result), nullptr}};
  }
};

/// The type in which a text's values are compared, and the one in which they are added or multiplied.
template <class T>
using number_of = meta::conditional<meta::is_one_of<T, float16, bfloat16>, float, T>;
template <class T>
using total_of =
    meta::conditional<meta::is_integral<T>,
                      meta::conditional<meta::is_one_of<T, unsigned char, unsigned short, unsigned,
                                                        unsigned long, unsigned long long>,
                                        uint64_t, int64_t>,
                      number_of<T>>;

}  // namespace heddle::detail::texts
