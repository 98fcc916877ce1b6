// A sum with no rounding error, whose result therefore depends on neither the order nor the split.
#pragma once

#include <concepts>

#include "heddle/algorithm/exact_plan.hpp"
#include "heddle/algorithm/long_sum.hpp"
#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/error.hpp"
#include "heddle/launch/dispatch.hpp"
#include "heddle/launch/host/exact_sum.hpp"
#include "heddle/ops.hpp"
#include "heddle/reduce.hpp"

#ifdef HEDDLE_DETAIL_NATIVE_HEADER
#include HEDDLE_DETAIL_NATIVE_HEADER(exact_sum)
#endif

namespace heddle {

/// A sum of doubles that has not been rounded, so that more can be added to it. It starts at zero, holds up
/// to 2^63 terms of any size, and works in kernels too.
template <std::same_as<double> T>
class exact {
 public:
  exact() = default;
  HEDDLE_FUNCTION explicit exact(T term) { *this += term; }

  HEDDLE_FUNCTION exact& operator+=(T term) {
    detail::sum_window window;
    window.add(term, detail::spill_into{sum_});
    window.flush(detail::spill_into{sum_});
    sum_.carry();
    return *this;
  }

  HEDDLE_FUNCTION exact& operator+=(const exact& other) {
    sum_.add(other.sum_);
    sum_.carry();
    return *this;
  }

  HEDDLE_FUNCTION friend exact operator+(exact a, const exact& b) { return a += b; }

  /// The nearest double, with ties to even: an infinity if the sum is too large, and +0 if it is zero. An
  /// infinite term gives that infinity. A NaN, or both infinities, give the one quiet NaN.
  HEDDLE_FUNCTION T value() const { return sum_.rounded(); }
  HEDDLE_FUNCTION operator T() const { return value(); }

 private:
  detail::long_sum sum_{};
};

namespace op {

/// For `reduce`, `reduce_into` and `mpi::all_reduce`. The kernel returns a double. `ops` can hold up to 16 of
/// these, but no other operation beside them.
template <std::same_as<double> T>
struct exact_sum {
  using value_type = exact<T>;
  HEDDLE_FUNCTION static constexpr value_type identity() { return {}; }
  HEDDLE_FUNCTION value_type operator()(const value_type& a, const value_type& b) const { return a + b; }
};

}  // namespace op

namespace detail {

/// How many exact sums an operation holds.
template <class Op>
inline constexpr int exact_sums_in = std::same_as<Op, op::exact_sum<double>> ? 1 : 0;
template <class... Op>
inline constexpr int exact_sums_in<ops<Op...>> = (exact_sums_in<Op> + ...);

inline namespace HEDDLE_DETAIL_BUILD {

template <class Op>
  requires(exact_sums_in<Op> > 0)
struct reduction_method<Op> {
  using sums = long_sums<exact_sums_in<Op>>;
  static_assert(sizeof(typename Op::value_type) == sizeof(sums) && exact_sums_in<Op> <= 16,
                "heddle: ops holds up to 16 exact sums, and no other operation beside them");

  template <int Rank, class Kernel>
  static void run(const queue& q, const box<Rank>& range, const Op& /*op*/,
                  destination<typename Op::value_type> to, const Kernel& kernel,
                  const launch_options& options, source_location where) {
    if (checked_size(range, where) > most_exact_terms) {
      raise(errc::invalid_argument, "one exact sum covers at most 2^47 indices",
            "Reduce the range in parts, and add their results.", where);
    }
    const destination<sums> result{reinterpret_cast<sums*>(to.value), to.ready};
    HEDDLE_DETAIL_IF_NATIVE(q,
                            native::sum_exactly(q, range, result, detail::on_device(kernel), options, where));
    host::sum_exactly(q, range, result, detail::on_host(kernel), options, where);
  }
};

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace detail
}  // namespace heddle
