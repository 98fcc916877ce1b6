// Finding which bytes of a struct are floats, and which are padding or addresses that differ from run to run.
#pragma once

#include <cstddef>
#include <cstring>
#include <new>
#include <type_traits>
#include <utility>

#include "heddle/config.hpp"
#include "heddle/kernel/complex.hpp"
#include "heddle/kernel/view_checks.hpp"

namespace heddle {
struct float16;
struct bfloat16;

namespace detail {

/// What `mark_fields` puts in each byte. The bytes of one of IEEE's floats get its size instead.
inline constexpr unsigned char padding_byte = 0;
inline constexpr unsigned char address_byte = 0x10;
inline constexpr unsigned char bfloat16_byte = 0x12;
inline constexpr unsigned char plain_byte = 0xff;

/// Marks the bytes of a `T`, which start as `padding_byte`.
template <class T>
void mark_fields(unsigned char* bytes);

template <class T>
concept struct_with_fields = std::is_class_v<T> && std::is_aggregate_v<T> && !std::is_empty_v<T>;

/// Initialises the next field of an aggregate, however deeply that is nested, with that field's marks.
struct field_marker {
  template <class Field>
    requires(!struct_with_fields<Field> && !std::is_array_v<Field> && std::is_trivially_copyable_v<Field>)
  operator Field() const {  // NOLINT(google-explicit-constructor)
    if constexpr (std::is_same_v<Field, bool>) {
      return true;
    } else {
      alignas(Field) unsigned char bytes[sizeof(Field)]{};
      detail::mark_fields<Field>(bytes);
      return __builtin_bit_cast(Field, bytes);
    }
  }
};

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Wconversion"
template <class T, class... Markers>
concept starts_with_fields = requires { T{Markers{}...}; };
template <class T, class... Markers>
concept has_more_fields =
    starts_with_fields<T, Markers..., field_marker> || requires { T{Markers{}..., {}}; };

/// Tries ever more markers, until they fill every field. Returns whether they did.
template <class T, class... Markers>
bool mark_aggregate([[maybe_unused]] unsigned char* bytes) {
  if constexpr (starts_with_fields<T, Markers...> && !has_more_fields<T, Markers...>) {
    ::new (static_cast<void*>(bytes)) T{Markers{}...};
    // A gap that is too long for padding is a field that took no marker.
    std::size_t gap = 0;
    for (std::size_t k = 0; k < sizeof(T) && gap < alignof(T); ++k)
      gap = bytes[k] == padding_byte ? gap + 1 : 0;
    return gap < alignof(T);
  } else if constexpr (sizeof...(Markers) < 48) {
    return detail::mark_aggregate<T, field_marker, Markers...>(bytes);
  } else {
    return false;
  }
}
#pragma GCC diagnostic pop

template <class T>
concept complex_number =
    std::is_floating_point_v<typename T::value_type> && complex_of<T, typename T::value_type>;

template <class T, std::size_t... I>
void mark_members(unsigned char* bytes, std::index_sequence<I...> /*members*/) {
  const T& whole = *reinterpret_cast<const T*>(bytes);
  (detail::mark_fields<std::remove_cvref_t<decltype(whole.template get<I>())>>(
       bytes + (reinterpret_cast<const unsigned char*>(&whole.template get<I>()) - bytes)),
   ...);
}

template <class T>
void mark_fields(unsigned char* bytes) {
  if constexpr (std::is_floating_point_v<T> || std::is_same_v<T, float16>) {
    std::memset(bytes, sizeof(T), sizeof(T));
  } else if constexpr (std::is_same_v<T, bfloat16>) {
    std::memset(bytes, bfloat16_byte, sizeof(T));
  } else if constexpr (complex_number<T>) {
    std::memset(bytes, sizeof(T) / 2, sizeof(T));
  } else if constexpr (std::is_pointer_v<T> || view_mark::is_view<T> || std::is_empty_v<T>) {
    std::memset(bytes, address_byte, sizeof(T));
  } else if constexpr (struct_with_fields<T>) {
    if (!detail::mark_aggregate<T, field_marker>(bytes)) std::memset(bytes, plain_byte, sizeof(T));
  } else if constexpr (requires(const T& all) {
                         T::member_count;
                         all.template get<0>();
                       }) {
    detail::mark_members<T>(bytes, std::make_index_sequence<T::member_count>{});
  } else {
    std::memset(bytes, plain_byte, sizeof(T));
  }
}

}  // namespace detail
}  // namespace heddle
