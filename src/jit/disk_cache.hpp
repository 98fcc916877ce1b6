// Compiled code that outlives the process.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace heddle::detail::jit {

/// The bytes that an earlier call stored under `key`, or else `make()`, which are then stored. The key holds
/// all that they depend on. A cache that is damaged, or can't be read or written, only costs time.
std::string cached_on_disk(std::string_view key, const std::function<std::string()>& make);

}  // namespace heddle::detail::jit
