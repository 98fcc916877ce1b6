// What the library hands to a text's scatter sum.
#pragma once

#include "heddle/kernel/fixed_sum.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/kernel/scatter_layout.hpp"
#include "heddle/kernel/scatter_sums.hpp"
#include "heddle/kernel/team_layout.hpp"

namespace heddle::detail::texts {

/// It is laid out as a REPRODUCIBLE build's `scatter_totals`.
struct scatter_state {
  scatter_sums<wide> sums;
  fixed_scale scale;
  index_t from_row;
};

template <int Rank>
struct scatter_frame {
  numbered_box<Rank> range;
  scatter_state state;
  scatter_plan plan;
  index_t share;
  team_shape<1> shape;
};

}  // namespace heddle::detail::texts
