// C converts a buffer's handle to `void*` without a word, and a copy or a kernel would then overwrite it.
#pragma once

#include <cstddef>
#include <string_view>

namespace heddle::capi {

/// The base of a buffer's handle, which lets `refuse_buffer_handle` know its address.
struct recognisable {
  static void* operator new(std::size_t bytes);
  static void operator delete(void* handle) noexcept;
};

/// Throws `errc::invalid_argument` if `data` is a live buffer's handle. `what` is as in "a copy's source".
void refuse_buffer_handle(const void* data, std::string_view what);

}  // namespace heddle::capi
