// New tensors. Each is computed at once.

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/base/internals.hpp"
#include "os/process.hpp"
#include "support/formatted.hpp"
#include "tensor/fusion/evaluate.hpp"
#include "tensor/fusion/inspection.hpp"
#include "tensor/kernels/table.hpp"
#include "tensor/ops/elementwise.hpp"

namespace heddle::tensors {

using namespace detail::fusion;  // NOLINT(google-build-using-namespace)

namespace {

__extension__ using wide = __int128;

wide widened(const number& whole) {
  return whole.dtype() == dtype::uint64 ? wide{whole.as<std::uint64_t>()} : wide{whole.as<std::int64_t>()};
}

number narrowed(wide whole) {
  return whole < 0 ? number{static_cast<std::int64_t>(whole)} : number{static_cast<std::uint64_t>(whole)};
}

tensor computed(const node_ptr& x, dtype type) {
  node_ptr result = as_type(x, type);
  evaluate(*result);
  return publish(std::move(result));
}

/// `start + i * step` in `type`, for each `i` below `count`.
node_ptr progression(const queue& q, index_t count, const number& start, const number& step, dtype type) {
  return combine(op::add, combine(op::multiply, as_type(make_positions(q, {count}, {1}), type), step), start);
}

[[noreturn]] void refuse(std::string_view problem) { throw error{errc::invalid_argument, problem}; }

/// Fills a new tensor of `request.type`.
node_ptr draw(const queue& q, const dims& shape, std::optional<std::uint64_t> seed, random_request request) {
  node_ptr drawn = make_stored(q, request.type, shape);
  request.to = drawn->data;
  request.count = drawn->size;
  if (request.count == 0) return drawn;
  request.seed = seed ? *seed : os::random_word();
  detail::buffer running;
  detail::buffer copy;
  if (!seed && detail::state_of(q).recording() != nullptr) {
    running = detail::buffer{q, 1, sizeof(std::uint64_t), {.kind = memory::pinned}, {}};
    copy = detail::buffer{q, 1, sizeof(std::uint64_t), {}, {}};
    request.running_seed = new (running.data()) std::uint64_t{request.seed};
    request.seed_copy = static_cast<std::uint64_t*>(copy.data());
  }
  const detail::inspection watch{q, "tensor random", {}};
  add_output(watch, *drawn);
  kernels_for(q.device()).draw(q, request);
  return drawn;
}

tensor uniform_integers(const queue& q, const dims& shape, std::optional<std::uint64_t> seed, number lower,
                        number upper, dtype type) {
  // No integer type holds the end of uint64's range.
  const bool to_the_end = upper.dtype() == dtype::float64 && upper.as<double>() == 0x1p64;
  if (lower.dtype() == dtype::float64 || (upper.dtype() == dtype::float64 && !to_the_end)) {
    throw error{errc::type_mismatch, "random integers need integers as their bounds"};
  }
  const wide stop = to_the_end ? wide{1} << 64 : widened(upper);
  const wide width = stop - widened(lower);
  if (width <= 0) refuse(formatted("there is no integer in [{}, {})", text_of(lower), text_of(upper)));
  for (const number& end : {lower, narrowed(stop - 1)}) require_fit(end, type);
  const node_ptr drawn =
      draw(q, shape, seed, {.type = dtype::uint64, .width = static_cast<std::uint64_t>(width)});
  return computed(combine(op::add, drawn, static_cast<std::uint64_t>(wrapped(lower))), type);
}

}  // namespace

tensor empty(const queue& q, const dims& shape, dtype type) {
  const auto held = lock(q);
  return publish(make_stored(q, type_or(type, dtype::float64), shape));
}

tensor full(const queue& q, const dims& shape, number value, dtype type) {
  const auto held = lock(q);
  type = type_or(type, value.dtype() == dtype::uint64 && wrapped(value) >= 0 ? dtype::int64 : value.dtype());
  return computed(make_constant(q, type, value, shape), type);
}

tensor arange(const queue& q, number start, number stop, number step, dtype type) {
  if (step.as<double>() == 0) refuse("arange's step is zero");
  const bool real =
      start.dtype() == dtype::float64 || stop.dtype() == dtype::float64 || step.dtype() == dtype::float64;
  type = type_or(type, real ? dtype::float64 : dtype::int64);
  const double length = std::ceil((stop.as<double>() - start.as<double>()) / step.as<double>());
  if (!(length < 0x1p59)) {
    refuse(formatted("arange from {} to {} in steps of {} has no end within reach", text_of(start),
                     text_of(stop), text_of(step)));
  }
  const auto held = lock(q);
  if (real) {
    // The start alone, if the quotient has rounded to zero.
    const bool starts = step.as<double>() > 0 ? start.as<double>() < stop.as<double>()
                                              : start.as<double>() > stop.as<double>();
    const index_t count = starts ? std::max<index_t>(static_cast<index_t>(length), 1) : 0;
    return computed(progression(q, count, start, count > 1 ? step : 0, dtype::float64), type);
  }
  const wide stride = widened(step);
  const wide steps = (widened(stop) - widened(start) + stride - (stride > 0 ? 1 : -1)) / stride;
  const index_t count = steps > 0 ? static_cast<index_t>(steps) : 0;
  const number last = narrowed(widened(start) + (count - 1) * stride);
  const dtype exact = is_integer(type)                          ? type
                      : widened(start) < 0 || widened(last) < 0 ? dtype::int64
                                                                : dtype::uint64;
  for (const number& end : {start, last}) {
    if (count > 0) require_fit(end, exact);
  }
  // Sums wrap round, so the signs of the terms don't matter.
  return computed(as_type(progression(q, count, wrapped(start), wrapped(step), dtype::int64), exact), type);
}

tensor linspace(const queue& q, double start, double stop, index_t count, bool endpoint, dtype type) {
  const auto held = lock(q);
  type = type_or(type, dtype::float64);
  const index_t gaps = endpoint && count > 0 ? count - 1 : count;
  node_ptr values = progression(q, count, start, gaps > 0 ? (stop - start) / static_cast<double>(gaps) : 0.0,
                                dtype::float64);
  if (endpoint && count > 1) {
    values = combine(op::where, combine(op::equal, make_positions(q, {count}, {1}), gaps), stop, values);
  }
  return computed(is_integer(type) ? combine(op::floor, values) : values, type);
}

tensor eye(const queue& q, index_t rows, index_t columns, index_t k, dtype type) {
  const auto held = lock(q);
  return computed(combine(op::equal, make_positions(q, {rows, columns}, {-1, 1}), k),
                  type_or(type, dtype::float64));
}

tensor uniform(const queue& q, const dims& shape, std::optional<std::uint64_t> seed, number lower,
               number upper, dtype type) {
  const auto held = lock(q);
  type = type_or(type, dtype::float64);
  if (is_complex(type)) {
    throw error{errc::type_mismatch, formatted("uniform random numbers can't be {}", to_string(type)),
                "Draw the real and the imaginary parts."};
  }
  if (!is_float(type)) return uniform_integers(q, shape, seed, lower, upper, type);
  const auto a = number_from(bits_of(lower, type), type).as<double>();
  const auto b = number_from(bits_of(upper, type), type).as<double>();
  if (!(a <= b) ||
      !std::isfinite(number_from(bits_of(b - a, working_type(type)), working_type(type)).as<double>())) {
    refuse(formatted("random numbers in [{}, {}) need bounds in order, a finite distance apart in {}",
                     text_of(lower), text_of(upper), to_string(type)));
  }
  node_ptr drawn = as_type(draw(q, shape, seed, {.type = working_type(type), .a = a, .b = b}), type);
  // Rounding to 16 bits may reach the upper bound.
  return computed(
      type != working_type(type) ? combine(op::where, combine(op::less, drawn, b), drawn, a) : drawn, type);
}

tensor normal(const queue& q, const dims& shape, std::optional<std::uint64_t> seed, double mean,
              double deviation, dtype type) {
  const auto held = lock(q);
  type = type_or(type, dtype::float64);
  if (!is_float(type)) {
    throw error{errc::type_mismatch, formatted("normal random numbers can't be {}", to_string(type))};
  }
  if (!(deviation >= 0)) refuse(formatted("a deviation can't be {}", deviation));
  return computed(
      draw(q, shape, seed, {.type = working_type(type), .is_normal = true, .a = mean, .b = deviation}), type);
}

}  // namespace heddle::tensors
