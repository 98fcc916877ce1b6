// Finding the addresses that an object of unknown type may hold.
#pragma once

#include <cstddef>
#include <cstring>

namespace heddle::detail {

/// Calls `visit(address)` with each aligned word of an object, read as a pointer.
template <class Visit>
void for_each_word(const void* object, std::size_t size, const Visit& visit) {
  for (std::size_t at = 0; at + sizeof(void*) <= size; at += sizeof(void*)) {
    const std::byte* word = nullptr;
    std::memcpy(static_cast<void*>(&word), static_cast<const std::byte*>(object) + at, sizeof word);
    visit(word);
  }
}

}  // namespace heddle::detail
