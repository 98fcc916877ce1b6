// Reducing the runs that a selection starts, in an order that depends on where they start alone.
//
// Each iteration takes a stretch of values. It stores the totals of the runs that start there, so far as it
// has their values. What comes before the first start is its lead, which belongs to an earlier run. The leads
// then go through the same steps, and are added to those totals, until one stretch is left. A run that ends
// in the stretch after its own is finished at once, so short runs leave the later steps little to do.
#pragma once

#include <cstdint>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/selection.hpp"
#include "heddle/config.hpp"
#include "heddle/op.hpp"
#include "heddle/view.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {

/// Few enough that a GPU's threads share cache lines. It divides `selection_group`.
inline constexpr int values_in_stretch = 8;
inline constexpr int leads_in_stretch = 16;

template <class Op>
struct run_totals {
  using value_type = typename Op::value_type;

  Op op;
  value_type identity;
  selection_view starts;
  value_type* totals;

  /// A bit for each value of a stretch, which is set where a run starts.
  HEDDLE_FUNCTION std::uint32_t starts_in(index_t stretch) const {
    return static_cast<std::uint32_t>(starts.mask_from(stretch * values_in_stretch)) %
           (1U << values_in_stretch);
  }
};

template <class Op, class Key, class Value>
struct reduce_stretch {
  using value_type = typename Op::value_type;

  run_totals<Op> job;
  view<const Key> keys;
  view<const Value> values;
  Key* unique_keys;
  value_type* leads;

  HEDDLE_FUNCTION void operator()(index_t stretch) const {
    const index_t first = stretch * values_in_stretch;
    const auto count = static_cast<int>(lesser(values_in_stretch, values.size() - first));
    const auto starts = job.starts_in(stretch);
    index_t next_run = job.starts.rank(first);
    value_type* target = leads + stretch;
    value_type total = job.identity;
    HEDDLE_UNROLL
    for (int k = 0; k < values_in_stretch; ++k) {
      if (k >= count) continue;
      const value_type value = detail::lift(job.op, values[first + k], first + k);
      if ((starts >> k & 1U) != 0) {
        *target = total;
        unique_keys[next_run] = keys[first + k];
        target = job.totals + next_run++;
        total = value;
      } else {
        total = job.op(total, value);
      }
    }
    const std::uint32_t following = starts != 0 ? job.starts_in(stretch + 1) : 0;
    const index_t next = first + values_in_stretch;
    for (int k = 0; following != 0 && (following >> k & 1U) == 0; ++k)
      total = job.op(total, detail::lift(job.op, values[next + k], next + k));
    *target = total;
  }
};

template <class Op>
struct reduce_leads {
  using value_type = typename Op::value_type;

  run_totals<Op> job;
  view<const value_type> leads;
  index_t span;  ///< The values between one lead's stretch and the next one's.
  value_type* next_leads;

  HEDDLE_FUNCTION index_t run_of(index_t lead) const { return job.starts.rank(lead * span) - 1; }

  /// Whether the stretch before has taken its values.
  HEDDLE_FUNCTION bool is_spent(index_t lead) const {
    return span == values_in_stretch && lead > 0 && job.starts_in(lead) != 0 && job.starts_in(lead - 1) != 0;
  }

  HEDDLE_FUNCTION void operator()(index_t stretch) const {
    index_t lead = stretch * leads_in_stretch;
    const index_t end = lesser(lead + leads_in_stretch, leads.size());
    const index_t first_run = run_of(lead);
    value_type total = is_spent(lead) ? job.identity : leads[lead];
    for (++lead; lead < end && run_of(lead) == first_run; ++lead) total = job.op(total, leads[lead]);
    next_leads[stretch] = total;
    for (; lead < end; ++lead) {
      if (is_spent(lead)) continue;
      value_type& earlier = job.totals[run_of(lead)];
      earlier = job.op(earlier, leads[lead]);
    }
  }
};

template <class Op, class Key, class Value>
void reduce_runs(const algorithm_call& call, const run_totals<Op>& job, const view<const Key>& keys,
                 const view<const Value>& values, Key* unique_keys) {
  index_t count = divide_up(values.size(), values_in_stretch);
  // Each level's leads follow those of the one before. Rounding up adds one at most for each.
  auto room = call.temporary<typename Op::value_type>(count + count / (leads_in_stretch - 1) + 16);
  auto* leads = room.data();
  detail::step(call, count, reduce_stretch<Op, Key, Value>{job, keys, values, unique_keys, leads});
  for (index_t span = values_in_stretch; count > 1; span *= leads_in_stretch) {
    const reduce_leads<Op> level{job, detail::reading(leads, count), span, leads + count};
    leads += count;
    count = divide_up(count, leads_in_stretch);
    detail::step(call, count, level);
  }
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
