// Has the compiler describe a text's parameters, in a table that the library finds in the compiled code.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/element_types.hpp"
#include "heddle/kernel/traits.hpp"

namespace heddle::detail::texts {

/// The first three are of the value, or of the elements.
struct type_facts {
  uint64_t size;  ///< Zero for void.
  uint64_t alignment;
  uint64_t dtype;
  uint64_t is_array;  ///< A pointer or a view.
  uint64_t is_const;
  uint64_t rank;  ///< A view's, and otherwise zero.
};

/// The table starts with these words round a count. Looking for them takes no device, and works alike for
/// every compiler.
inline constexpr uint64_t first_facts_marker = 0x9d3c'71e8'a45b'06f2;
inline constexpr uint64_t second_facts_marker = 0x5e27'c9b4'18fa'd063;

template <class T>
HEDDLE_FUNCTION constexpr type_facts facts_of_elements(bool is_array, int rank) {
  if constexpr (meta::is_void<T>) {
    return {0, 1, 0, is_array, meta::is_const<T>, 0};
  } else {
    return {sizeof(T), alignof(T),        static_cast<uint64_t>(tensors::dtype_of<T>),
            is_array,  meta::is_const<T>, static_cast<uint64_t>(rank)};
  }
}

template <class T>
concept view_type = requires {
  typename T::element_type;
  typename T::reference;
  T::rank;
};

template <class T>
struct described {
  static_assert(meta::is_trivially_copyable<T>, "a kernel's parameter must be trivially copyable");
  static constexpr type_facts facts = facts_of_elements<T>(false, 0);
};
template <class T>
struct described<T*> {
  static constexpr type_facts facts = facts_of_elements<T>(true, 0);
};
template <view_type T>
struct described<T> {
  static constexpr type_facts facts = facts_of_elements<typename T::element_type>(true, T::rank);
};

template <class... P>
struct facts_table {
  // Not an array, of which a compiler may keep a second copy beside other data.
  uint64_t first_marker = first_facts_marker;
  uint64_t count = sizeof...(P);
  uint64_t second_marker = second_facts_marker;
  type_facts each[sizeof...(P) + 1] = {described<P>::facts...};
};

/// For `decltype`: the table of a function's parameters, after that of a result.
template <class Result, class... P>
HEDDLE_FUNCTION facts_table<Result, P...> table_for(void (*)(P...));

}  // namespace heddle::detail::texts
