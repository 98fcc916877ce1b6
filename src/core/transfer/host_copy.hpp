// Copies and fills that the host carries out.
#pragma once

#include <span>

#include "backends/table.hpp"
#include "heddle/config.hpp"

namespace heddle::detail {

/// Copies the elements at positions [first, last) on this thread.
void copy_on_host(const transfer& what, index_t first, index_t last);
/// The same on all threads, where that pays.
void copy_on_threads(const transfer& what, index_t first, index_t last);
/// A fill, as the copy that reads its pattern again and again. It refers to `fill`.
transfer as_copy(const transfer& fill);

struct bulk_copy {
  const std::byte* from = nullptr;
  std::byte* to = nullptr;
  std::size_t bytes = 0;
  /// For a target that nothing reads soon: it isn't fetched before it is written, and evicts nothing.
  bool bypass_cache = false;
};

/// No target may overlap another target, or a source. Unlike `copy_on_threads`, this gives each part to
/// whichever thread is free, so a slow thread holds nobody up, and a thread gets no fixed share.
void copy_together(std::span<const bulk_copy> copies);

}  // namespace heddle::detail
