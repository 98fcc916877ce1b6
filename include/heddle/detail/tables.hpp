// Arrays whose elements may be pointers or views. A kernel that reads one can reach memory that its closure
// doesn't name, and the pool must not reuse that memory under it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "heddle/config.hpp"
#include "heddle/queue.hpp"

namespace heddle::detail {

template <class T>
inline constexpr bool may_hold_addresses =
    std::is_arithmetic_v<T> ? std::is_unsigned_v<T> && sizeof(T) == sizeof(std::uintptr_t)
                            : alignof(T) >= alignof(void*) || std::is_same_v<T, std::byte>;

HEDDLE_API void note_table(const queue& q, const void* data);

template <class T>
void note_if_table(const queue& q, const T* data) {
  if constexpr (may_hold_addresses<T>) note_table(q, data);
}

}  // namespace heddle::detail
