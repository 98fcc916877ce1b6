// Finding which bytes of a struct are floats, and which are padding or addresses that differ from run to run.
#pragma once

#include <cstddef>
#include <cstring>
#include <new>
#include <type_traits>
#include <utility>

#include "heddle/config.hpp"
#include "heddle/kernel/view_checks.hpp"

namespace heddle {
struct float16;

namespace detail {

/// What `mark_fields` puts in each byte. A floating-point number's bytes get its size instead.
inline constexpr unsigned char ignored_byte = 0;
inline constexpr unsigned char plain_byte = 0xff;

/// Marks the bytes of a `T`, which start as `ignored_byte`.
template <class T>
void mark_fields(unsigned char* bytes);

/// Initialises the next field of an aggregate, however deeply that is nested, with that field's marks.
struct field_marker {
  template <class Field>
    requires(!std::is_aggregate_v<Field> && std::is_trivially_copyable_v<Field>)
  operator Field() const {  // NOLINT(google-explicit-constructor)
    if constexpr (std::is_same_v<Field, bool> || std::is_enum_v<Field>) {
      return static_cast<Field>(1);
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
concept has_more_fields = requires { T{Markers{}..., {}}; };

/// Tries ever more markers, until they fill every field.
template <class T, class... Markers>
void mark_aggregate(unsigned char* bytes) {
  if constexpr (starts_with_fields<T, Markers...> && !has_more_fields<T, Markers...>) {
    ::new (static_cast<void*>(bytes)) T{Markers{}...};
  } else if constexpr (sizeof...(Markers) < 48) {
    detail::mark_aggregate<T, field_marker, Markers...>(bytes);
  } else {
    std::memset(bytes, plain_byte, sizeof(T));
  }
}
#pragma GCC diagnostic pop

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
  } else if constexpr (std::is_pointer_v<T> || view_mark::is_view<T>) {
    std::memset(bytes, ignored_byte, sizeof(T));
  } else if constexpr (std::is_class_v<T> && std::is_aggregate_v<T>) {
    detail::mark_aggregate<T, field_marker>(bytes);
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
