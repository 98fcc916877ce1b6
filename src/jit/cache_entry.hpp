// A file of compiled code, in the cache or among a program's shipped kernels.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace heddle::detail::jit {

std::string entry_name(std::string_view key);

/// An entry is a digest of the rest, the whole key, and the bytes. So keys whose names collide only evict
/// each other.
std::string pack_entry(std::string_view key, std::string_view bytes);

/// The bytes, or nothing if the entry is damaged or has another key.
std::optional<std::string> unpack_entry(std::string_view key, std::string_view entry);

}  // namespace heddle::detail::jit
