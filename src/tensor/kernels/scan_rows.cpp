// Running sums and products along one axis. Each line of elements is combined in `inclusive_scan`'s order.
#include <cstdint>

#include "heddle/algorithm/ordered_scan.hpp"
#include "heddle/kernel/complex.hpp"
#include "heddle/op.hpp"
#include "tensor/kernels/table.hpp"

namespace heddle::detail::fusion {
namespace {

template <class T>
struct adding {
  /// A positive zero would turn a negative one positive.
  HEDDLE_FUNCTION static T nothing() { return -T{0}; }
  HEDDLE_FUNCTION static T both(T a, T b) { return a + b; }
};

template <class T>
struct multiplying {
  HEDDLE_FUNCTION static T nothing() { return T{1}; }
  HEDDLE_FUNCTION static T both(T a, T b) {
    if constexpr (meta::is_arithmetic<T>) {
      return a * b;
    } else {
      // The zero in a complex one would turn an infinity's other part into NaN.
      return a == nothing() ? b : a * b;
    }
  }
};

enum class run_output : std::uint8_t { total, inclusive, exclusive };

/// The neighbouring lines that one index takes. A CPU then uses the whole of each cache line that it fetches.
constexpr int strip = native_policy == policy::none ? 256 : 1;

/// An index takes one run of each line of a strip. Carries, which start as totals, are laid out as
/// (outer, run, inner).
template <class T, class Way>
struct visit_runs {
  view<const T> from;
  T* to;
  T* carries;  ///< Null if a line is one run.
  index_t length;
  index_t inner;
  numbered_box<3> runs;
  run_output output;

  HEDDLE_FUNCTION void operator()(index_t number) const {
    if (strip == 1 || inner == 1) return visit<1>(runs[number]);
    visit<strip>(runs[number]);
  }

  template <int Most>
  HEDDLE_FUNCTION void visit(const indices<3>& at) const {
    const index_t line = at[2] * Most;
    const index_t lines = Most == 1 ? 1 : lesser(Most, inner - line);
    const index_t own = (at[0] * runs.bounds().extent(1) + at[1]) * inner + line;
    const bool has_carry = output != run_output::total && at[1] > 0;
    T carry[Most];
    T prefix[Most];
    for (index_t i = 0; i < lines; ++i) {
      carry[i] = has_carry ? carries[own + i] : Way::nothing();
      prefix[i] = Way::nothing();
    }
    // `to` may be `from`, which rules out a view's read-only loads.
    const T* values = from.data();
    index_t first = (at[0] * length + at[1] * scan_run) * inner + line;
    for (index_t left = lesser(scan_run, length - at[1] * scan_run); left > 0; --left, first += inner) {
      for (index_t i = 0; i < lines; ++i) {
        const T next = Way::both(prefix[i], values[first + i]);
        if (output != run_output::total)
          to[first + i] = Way::both(carry[i], output == run_output::exclusive ? prefix[i] : next);
        prefix[i] = next;
      }
    }
    for (index_t i = 0; output == run_output::total && i < lines; ++i) carries[own + i] = prefix[i];
  }
};

template <class T, class Way>
void scan_lines(const algorithm_call& call, const scan_request& request, run_output output) {
  const box<3> runs{request.outer, divide_up(request.length, scan_run), divide_up(request.inner, strip)};
  auto carries = call.temporary<T>(runs.extent(1) > 1 ? request.outer * runs.extent(1) * request.inner : 0);
  visit_runs<T, Way> pass{
      detail::reading(static_cast<const T*>(request.from), request.outer * request.length * request.inner),
      static_cast<T*>(request.to),
      carries.data(),
      request.length,
      request.inner,
      numbered_box<3>{runs},
      run_output::total};
  if (!carries.empty()) {
    detail::step(call, runs.size(), pass);
    const scan_request totals{carries.data(), carries.data(), request.type,      request.outer,
                              runs.extent(1), request.inner,  request.multiplies};
    fusion::scan_lines<T, Way>(call, totals, run_output::exclusive);
  }
  pass.output = output;
  detail::step(call, runs.size(), pass);
}

template <class T>
void multiply_as(const algorithm_call& call, const scan_request& request) {
  fusion::scan_lines<T, multiplying<T>>(call, request, run_output::inclusive);
}

template <class T>
void scan_as(const algorithm_call& call, const scan_request& request) {
  if (request.multiplies) return fusion::multiply_as<T>(call, request);
  // A long row is worth launches of its own.
  constexpr index_t long_row = native_policy == policy::none ? index_t{1} << 16 : index_t{1} << 22;
  if (request.inner > 1 || (request.outer > 1 && request.length < long_row))
    return fusion::scan_lines<T, adding<T>>(call, request, run_output::inclusive);
  const auto* from = static_cast<const T*>(request.from);
  auto* to = static_cast<T*>(request.to);
  for (index_t row = 0; row < request.outer; ++row, from += request.length, to += request.length)
    detail::ordered_scan<false>(call,
                                scan_job<op::sum<T>>{{}, adding<T>::nothing(), from, to, request.length});
}

}  // namespace

void scan_rows(const queue& q, const scan_request& request) {
  const algorithm_call call{q, request.multiplies ? "cumulative_prod" : "cumulative_sum", {}};
  if (request.type == tensors::dtype::complex64) return multiply_as<heddle::complex<float>>(call, request);
  if (request.type == tensors::dtype::complex128) return multiply_as<heddle::complex<double>>(call, request);
  if (request.type == tensors::dtype::float32) return scan_as<float>(call, request);
  if (request.type == tensors::dtype::float64) return scan_as<double>(call, request);
  scan_as<std::uint64_t>(call, request);
}

}  // namespace heddle::detail::fusion
