// Element types: names, promotion, and plain numbers as elements.

#include <algorithm>
#include <cmath>
#include <limits>
#include <ostream>

#include "support/formatted.hpp"
#include "tensor/element.hpp"
#include "tensor/rules.hpp"
#include "tensor/with_type.hpp"

namespace heddle::tensors {

using namespace detail::fusion;  // NOLINT(google-build-using-namespace)

std::string_view to_string(dtype type) {
  if (type == dtype::boolean) return "bool";
  switch (type) {
#define HEDDLE_ROW(name, ...) \
  case dtype::name:           \
    return #name;
    HEDDLE_DETAIL_ELEMENT_TYPES(HEDDLE_ROW)
#undef HEDDLE_ROW
    case dtype::none:
      return "none";
  }
  return "unknown";
}

std::ostream& operator<<(std::ostream& out, dtype type) { return out << to_string(type); }

void number::require_fit(tensors::dtype type) const { detail::fusion::require_fit(*this, type); }

dtype result_type(dtype a, dtype b) {
  if (size_of(a) == 0 || size_of(b) == 0) throw error{errc::invalid_argument, "result_type needs two types"};
  if (a == dtype::boolean || b == dtype::boolean) return a == dtype::boolean ? b : a;
  if (is_complex(a) || is_complex(b)) return complex_type(result_type(part_type(a), part_type(b)));
  // Neither float of 16 bits holds the other.
  if (a != b && working_type(a) == working_type(b)) return working_type(a);
  using detail::family;
  const family common = is_float(a) || is_float(b)     ? family::real
                        : is_signed(a) || is_signed(b) ? family::signed_integer
                                                       : family::unsigned_integer;
  // An integer beside a float, or an unsigned one beside a signed, needs twice its own size.
  const auto needed = [&](dtype type) {
    return (detail::row_of(type).family == common ? 1 : 2) * size_of(type);
  };
  if (needed(a) >= needed(b) && detail::row_of(a).family == common) return a;
  if (needed(b) >= needed(a) && detail::row_of(b).family == common) return b;
  const dtype fitting = detail::dtype_with(common, std::max(needed(a), needed(b)));
  return fitting != dtype::none ? fitting : dtype::float64;
}

}  // namespace heddle::tensors

namespace heddle::detail::fusion {

dtype type_or(dtype asked, dtype usual) {
  const dtype chosen = asked == dtype::none ? usual : asked;
  if (size_of(chosen) != 0) return chosen;
  if (chosen == dtype::none)
    throw error{errc::invalid_argument, "an element type is needed, and none was given"};
  throw error{errc::invalid_argument, formatted("{} is not an element type", static_cast<int>(chosen))};
}

void promotion::add(dtype type) {
  dtype& so_far = is_inexact(type) ? inexact_ : exact_;
  so_far = so_far == dtype::none || so_far == type ? type : result_type(so_far, type);
  if (is_integer(type) && size_of(type) >= size_of(widest_integer_)) widest_integer_ = type;
}

dtype promotion::result() const {
  return inexact_ == dtype::none ? exact_ : result_type(inexact_, widest_integer_);
}

dtype sum_type(dtype of) {
  if (is_inexact(of)) return of;
  return is_unsigned(of) ? dtype::uint64 : dtype::int64;
}

std::int64_t wrapped(const number& whole) {
  if (whole.dtype() == dtype::boolean) return whole.as<bool>() ? 1 : 0;
  return whole.dtype() == dtype::uint64 ? static_cast<std::int64_t>(whole.as<std::uint64_t>())
                                        : whole.as<std::int64_t>();
}

number lowest(dtype type) {
  if (is_float(type)) return -std::numeric_limits<double>::infinity();
  return is_signed(type) ? ~wrapped(highest(type)) : 0;
}

number highest(dtype type) {
  if (is_float(type)) return std::numeric_limits<double>::infinity();
  if (type == dtype::boolean) return 1;
  return ~std::uint64_t{0} >> (64 - 8 * size_of(type) + (is_signed(type) ? 1 : 0));
}

bool fits(const number& value, dtype type) {
  const std::int64_t whole = wrapped(value);
  if (value.dtype() == dtype::int64 && whole < 0) return whole >= wrapped(lowest(type));
  return static_cast<std::uint64_t>(whole) <= static_cast<std::uint64_t>(wrapped(highest(type)));
}

void require_fit(const number& value, dtype type) {
  if (is_complex(value.dtype())) {
    throw error{errc::type_mismatch, formatted("{} is complex, and a real number is needed", text_of(value))};
  }
  const double whole = std::trunc(value.as<double>());
  // Adding one rounds to the power of two above the range, where it isn't exact.
  const bool in_range = value.dtype() == dtype::float64
                            ? whole >= lowest(type).as<double>() && whole < highest(type).as<double>() + 1
                            : fits(value, type);
  if (in_range) return;
  throw error{errc::overflow, formatted("{} doesn't fit in {}", text_of(value), to_string(type)),
              "Use a wider type."};
}

std::uint64_t bits_of(const number& value, dtype type) {
  if (type == dtype::boolean) return value.as<bool>() ? 1 : 0;
  if (is_integer(type) || is_complex(value.dtype())) require_fit(value, type);
  return with_type(type, [&]<class T>(T /*tag*/) {
    const auto convert = [](auto from) {
      return element::reinterpret<std::uint64_t>(element::convert<T>(from));
    };
    if (value.dtype() == dtype::float64) return convert(value.as<double>());
    return value.dtype() == dtype::uint64 ? convert(value.as<element::u64>())
                                          : convert(static_cast<element::i64>(wrapped(value)));
  });
}

number number_from(std::uint64_t bits, dtype type) {
  return with_type(type, [&]<class T>(T /*tag*/) -> number {
    const T value = element::reinterpret<T>(bits);
    if (is_float(type)) return element::convert<double>(value);
    if (is_unsigned(type)) return element::convert<element::u64>(value);
    const auto whole = element::convert<element::i64>(value);
    return type == dtype::boolean ? number{whole != 0} : number{whole};
  });
}

std::string text_of(const number& value) {
  if (is_complex(value.dtype()))
    return formatted("({}{}{}j)", value.real().as<double>(), std::signbit(value.imag()) ? "" : "+",
                     value.imag());
  if (value.dtype() == dtype::float64) return formatted("{}", value.as<double>());
  return value.dtype() == dtype::uint64 ? std::to_string(value.as<std::uint64_t>())
                                        : std::to_string(wrapped(value));
}

}  // namespace heddle::detail::fusion
