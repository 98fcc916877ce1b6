// Counting how many samples fall in each bin.
#pragma once

#include <concepts>
#include <limits>
#include <type_traits>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/bins.hpp"
#include "heddle/algorithm/count_bins.hpp"
#include "heddle/algorithm/sequence.hpp"
#include "heddle/atomic.hpp"
#include "heddle/config.hpp"
#include "heddle/copy.hpp"
#include "heddle/error.hpp"
#include "heddle/launch/dispatch.hpp"
#include "heddle/queue.hpp"

namespace heddle {
namespace detail {

template <class T>
concept number = std::is_arithmetic_v<T> && sizeof(T) <= sizeof(double);

template <class S>
concept storage_of_numbers = storage<S> && number<value_of<const S>>;

/// Of 32- or 64-bit integers.
template <class S>
concept output_of_counts = output<S> && std::integral<value_of<S>> && atomic_value<value_of<S>>;

inline namespace HEDDLE_DETAIL_BUILD {

template <class Counts>
auto counts_sequence(const algorithm_call& call, Counts& counts) {
  auto result = detail::output_sequence(call, counts, "counts", access::out);
  if (result.size() == 0) refuse(call, result.described(), "is empty", "A histogram has one bin or more.");
  return result;
}

template <class Sample, class Rule, class Count>
void add_samples(const algorithm_call& call, const histogram_job<Sample, Rule, Count>& job) {
  HEDDLE_DETAIL_IF_NATIVE(call.q, detail::generic_count(call, job));
  host::count(call, job);
}

template <class Samples, class Rule, class View>
void count_samples(const algorithm_call& call, const Samples& samples, const Rule& rule,
                   sequence<View>& counts) {
  using count = typename View::value_type;
  auto values = detail::input_sequence(call, samples, "samples");
  if (is_below(std::numeric_limits<count>::max(), values.size()))
    refuse(call, counts.described(), "has a type too small for so many samples", "Use 64-bit counts.");
  values.keep_apart_from(counts);
  const view<count> bins = detail::writing(counts.data(), counts.size());
  heddle::fill(call.q, bins, count{}, call.where);
  detail::add_samples(call, histogram_job<value_of<const Samples>, Rule, count>{
                                detail::reading(values.data(), values.size()), rule, bins});
  counts.write_back();
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace detail

inline namespace HEDDLE_DETAIL_BUILD {

/// Cuts the range from `lower` up to, but not including, `upper` into as many even bins as `counts` has
/// elements, and sets each to the number of samples in its bin. Other samples, and NaNs, are left out.
/// Integer samples with integer bounds are placed exactly, and all others in double precision.
///
/// `x` goes to bin `floor((x - lower) * bins / (upper - lower))`. In double precision, `(upper - lower) *
/// bins` must be finite. Counts are 32- or 64-bit integers, and a type that couldn't hold the number of
/// samples is refused.
template <detail::storage_of_numbers Samples, detail::output_of_counts Counts, detail::number Lower,
          detail::number Upper>
void histogram(const queue& q, const Samples& samples, Counts&& counts, Lower lower, Upper upper,
               source_location where = source_location::current()) {
  const detail::algorithm_call call{q, "histogram", where};
  auto bins = detail::counts_sequence(call, counts);
  const auto count_by = [&](const auto& rule) {
    if (!rule.usable()) {
      detail::raise(
          errc::invalid_argument, "a histogram's range is empty, or too wide to divide into its bins",
          "Give the lower bound below the upper, and a width that stays finite when multiplied by the bins.",
          where);
    }
    detail::count_samples(call, samples, rule, bins);
  };
  if constexpr (std::integral<detail::value_of<const Samples>> && std::integral<Lower> &&
                std::integral<Upper>) {
    count_by(detail::integer_bins<Lower, Upper>{lower, upper, bins.size()});
  } else {
    count_by(detail::real_bins{lower, upper, bins.size()});
  }
}

/// The same, where bin `k` goes from `edges[k]` up to, but not including, `edges[k + 1]`. The edges are in
/// memory that the device can reach. If they decrease, the queue's next wait throws `errc::check_failed`.
///
/// So it does if one is NaN. There is one more edge than bins, and edges may be infinite.
template <detail::storage_of_numbers Samples, detail::output_of_counts Counts,
          detail::storage_of_numbers Edges>
void histogram(const queue& q, const Samples& samples, Counts&& counts, const Edges& edges,
               source_location where = source_location::current()) {
  using edge = detail::value_of<const Edges>;
  const detail::algorithm_call call{q, "histogram", where};
  auto bins = detail::counts_sequence(call, counts);
  auto limits = detail::input_sequence(call, edges, "edges");
  if (limits.size() != bins.size() + 1)
    detail::wrong_size(call, limits.described(), "exactly", bins.size() + 1, bins.described());
  limits.keep_apart_from(bins);
  const view<const edge> sorted = detail::reading(limits.data(), limits.size());
  detail::step(call, bins.size(), detail::check_edges<edge>{sorted});
  detail::count_samples(call, samples, detail::edge_bins<edge>{sorted}, bins);
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle
