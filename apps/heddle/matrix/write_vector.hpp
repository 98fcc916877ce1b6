#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace command {

/// Throws `input_error` if `write_vector` would be refused at `path`. Leaves nothing behind.
void check_writable(const std::string& path);

/// Writes an n x 1 Matrix Market array, with a one-line comment, in digits that read back exactly.
/// A file is replaced whole or not at all, also behind a link. A pipe or a device is written directly.
void write_vector(const std::string& path, std::span<const double> values, std::string_view comment);

/// The same for a vector that arrives in parts: `next_part` is called until there have been `length` values.
void write_vector(const std::string& path, std::int64_t length,
                  const std::function<std::span<const double>()>& next_part, std::string_view comment);

}  // namespace command
