// Running totals, in an order that is the same on every device.
#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/ordered_scan.hpp"
#include "heddle/algorithm/sequence.hpp"
#include "heddle/algorithm/sort_order.hpp"
#include "heddle/config.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel.hpp"
#include "heddle/kernel/reduction_plan.hpp"
#include "heddle/op.hpp"
#include "heddle/queue.hpp"

#ifdef HEDDLE_DETAIL_NATIVE_HEADER
#include HEDDLE_DETAIL_NATIVE_HEADER(library)
#endif

namespace heddle {
namespace detail {

/// Storage, or a kernel that takes the indices of `To`.
template <class From, class To>
concept scan_source = storage<From> || kernel_of_rank<From, rank_of<To>>;

template <class Op, class To>
concept operation_on = operation<Op> && std::same_as<typename Op::value_type, value_of<To>>;

inline namespace HEDDLE_DETAIL_BUILD {

/// Stores what a function gives for each index, as a value of the operation.
template <class Op, class Function, int Rank>
struct tabulate {
  Op op;
  Function function;
  numbered_box<Rank> order;
  typename Op::value_type* to;

  HEDDLE_FUNCTION void operator()(index_t position) const {
    store(position, order[position], std::make_integer_sequence<int, Rank>{});
  }

  template <int... Dim>
  HEDDLE_FUNCTION void store(index_t position, const indices<Rank>& index,
                             std::integer_sequence<int, Dim...> /*dims*/) const {
    to[position] = detail::lift(op, function(index[Dim]...), reported_index(index, position));
  }
};

template <class Op, class Function, int Rank>
void store_values(const algorithm_call& call, const Op& op, const Function& function, const box<Rank>& bounds,
                  typename Op::value_type* to) {
  using result = std::remove_cvref_t<decltype(host::call(detail::on_host(function), bounds.lower()))>;
  detail::checked_size_for<host_half<Function>>(bounds, call.where);
  detail::step(call, bounds.size(), detail::build_around<result>(function, [&]<class F>(const F& each) {
                 return tabulate<Op, F, Rank>{op, each, numbered_box<Rank>{bounds}, to};
               }));
}

template <bool Exclusive, class Op, class T>
void scan_values(const algorithm_call& call, const Op& op, const T* from, T* to, index_t size) {
  if (size == 0) return;
  const scan_job<Op> job{op, static_cast<T>(op.identity()), from, to, size};
  if constexpr (std::same_as<Op, op::sum<T>> && std::integral<T> && sizeof(T) >= 4 && sizeof(T) <= 8) {
    using word [[maybe_unused]] = word_of<T>;
    HEDDLE_DETAIL_IF_NATIVE(call.q,
                            native::library_sum_scan<Exclusive>(call, reinterpret_cast<const word*>(from),
                                                                reinterpret_cast<word*>(to), size));
    host::scan<Exclusive>(call, job);
  } else {
    detail::ordered_scan<Exclusive>(call, job);
  }
}

/// Values that aren't yet of the operation's type are stored in `to` and scanned there. So a function is
/// called once for each index, and the scan itself is compiled once for each operation.
template <class From, class To, class Op, class ScanAll>
void scan_with(const algorithm_call& call, const From& from, To& to, const Op& op, const ScanAll& scan_all) {
  auto results = detail::output_sequence(call, to, "output", access::out);
  if constexpr (!storage<From>) {
    detail::store_values(call, op, from, detail::bounds_of(to), results.data());
    scan_all(results.data(), results.data(), results.size());
  } else {
    auto values = detail::input_sequence(call, from, "input");
    require_paired(call, values.described(), results.described());
    if constexpr (same_elements<const From, To>) {
      if (values.data() != results.data()) values.keep_apart_from(results);
      scan_all(values.data(), results.data(), results.size());
    } else {
      values.keep_apart_from(results);
      const index_t lower = rank_of<From> == 1 ? detail::bounds_of(from).lower(0) : 0;
      const auto bounds = box<1>::between(lower, lower + values.size());
      detail::store_values(call, op, view<const value_of<From>>{trusted{}, values.data(), bounds, 1}, bounds,
                           results.data());
      scan_all(results.data(), results.data(), results.size());
    }
  }
  results.write_back();
}

template <bool Exclusive, class From, class To, class Op>
void scan(const algorithm_call& call, const From& from, To& to, const Op& op) {
  detail::scan_with(call, from, to, op, [&](const value_of<To>* values, value_of<To>* results, index_t size) {
    detail::scan_values<Exclusive>(call, op, values, results, size);
  });
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace detail

inline namespace HEDDLE_DETAIL_BUILD {

/// Sets each element of `to` to the combination of the values up to and including its own. `from` has as many
/// elements, and may be `to` itself. Or it is a kernel, which is called once for each index of `to`. `op` is
/// associative, and its `value_type` is that of `to`.
///
/// The kernel may write to other memory. algorithm/scan_order.hpp gives the order of combination, in which
/// rounding error grows with the logarithm of the length.
template <class From, detail::output To, detail::operation_on<To> Op = op::sum<detail::value_of<To>>>
  requires detail::scan_source<From, To>
void inclusive_scan(const queue& q, const From& from, To&& to, const Op& op = {},
                    source_location where = source_location::current()) {
  detail::scan<false>({q, "inclusive_scan", where}, from, to, op);
}

/// The same, but without each element's own value. The first result is the identity.
template <class From, detail::output To, detail::operation_on<To> Op = op::sum<detail::value_of<To>>>
  requires detail::scan_source<From, To>
void exclusive_scan(const queue& q, const From& from, To&& to, const Op& op = {},
                    source_location where = source_location::current()) {
  detail::scan<true>({q, "exclusive_scan", where}, from, to, op);
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle
