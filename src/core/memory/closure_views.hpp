// Recognising the views among a kernel's bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "heddle/copy.hpp"

namespace heddle::detail {

using word = std::uintptr_t;

struct found_view {
  std::size_t words;
  region elements;
  word mark;
  const index_t* lower;  ///< Among the words that it was found in.
};

/// The view that starts at the first of these words, if one does.
std::optional<found_view> view_at(std::span<const word> words);

/// What a loop over so many indices reads and writes if it goes through each view once. Zero if the views
/// don't tell.
std::size_t bytes_moved(const void* kernel, std::size_t size, index_t indices) noexcept;

}  // namespace heddle::detail
