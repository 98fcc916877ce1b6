// Running sums along one axis. Each line of elements is summed as `inclusive_scan` would sum it alone.
#include <cstdint>

#include "heddle/detail/ordered_scan.hpp"
#include "heddle/op.hpp"
#include "tensor/kernels/table.hpp"

namespace heddle::detail::fusion {
namespace {

/// The identity of a sum. A positive zero would turn a negative one positive.
template <class T>
constexpr T nothing = -T{0};

enum class run_output : std::uint8_t { total, inclusive, exclusive };

/// An index takes one run of one line. Indices, totals and carries are all in the order (outer, run, inner).
template <class T>
struct visit_runs {
  view<const T> from;
  T* to;
  T* carries;  ///< Null if a line is one run.
  index_t length;
  index_t inner;
  numbered_box<3> runs;
  run_output output;

  HEDDLE_FUNCTION void operator()(index_t number) const {
    const indices<3> at = runs[number];
    const index_t first = (at[0] * length + at[1] * scan_run) * inner + at[2];
    const auto count = static_cast<int>(lesser(scan_run, length - at[1] * scan_run));
    const T carry = output == run_output::total || at[1] == 0 ? nothing<T> : carries[number];
    // `to` may be `from`, which rules out a view's read-only loads.
    const T* values = from.data();
    T prefix = nothing<T>;
    for (int k = 0; k < count; ++k) {
      const T next = prefix + values[first + k * inner];
      if (output != run_output::total)
        to[first + k * inner] = carry + (output == run_output::exclusive ? prefix : next);
      prefix = next;
    }
    if (output == run_output::total) carries[number] = prefix;
  }
};

template <class T>
void scan_lines(const algorithm_call& call, const scan_request& request, run_output output) {
  const box<3> runs{request.outer, divide_up(request.length, scan_run), request.inner};
  auto carries = call.temporary<T>(runs.extent(1) > 1 ? runs.size() : 0);
  visit_runs<T> pass{
      detail::reading(static_cast<const T*>(request.from), request.outer * request.length * request.inner),
      static_cast<T*>(request.to),
      carries.data(),
      request.length,
      request.inner,
      numbered_box<3>{runs},
      run_output::total};
  if (!carries.empty()) {
    detail::step(call, runs.size(), pass);
    const scan_request totals{carries.data(), carries.data(), request.type,
                              request.outer,  runs.extent(1), request.inner};
    fusion::scan_lines<T>(call, totals, run_output::exclusive);
  }
  pass.output = output;
  detail::step(call, runs.size(), pass);
}

template <class T>
void scan_as(const algorithm_call& call, const scan_request& request) {
  // A long row is worth launches of its own.
  constexpr index_t long_row = native_policy == policy::none ? index_t{1} << 16 : index_t{1} << 22;
  if (request.inner > 1 || (request.outer > 1 && request.length < long_row))
    return fusion::scan_lines<T>(call, request, run_output::inclusive);
  const auto* from = static_cast<const T*>(request.from);
  auto* to = static_cast<T*>(request.to);
  for (index_t row = 0; row < request.outer; ++row, from += request.length, to += request.length)
    detail::ordered_scan<false>(call, scan_job<op::sum<T>>{{}, nothing<T>, from, to, request.length});
}

}  // namespace

void scan_rows(const queue& q, const scan_request& request) {
  const algorithm_call call{q, "cumulative_sum", {}};
  if (request.type == tensors::dtype::float32) return scan_as<float>(call, request);
  if (request.type == tensors::dtype::float64) return scan_as<double>(call, request);
  scan_as<std::uint64_t>(call, request);
}

}  // namespace heddle::detail::fusion
