// Telling the caller's own memory from what a mirror has taken over.
#pragma once

#include <atomic>
#include <memory>
#include <set>
#include <string>

#include "core/memory/place.hpp"
#include "core/memory/transfers.hpp"

namespace heddle::detail {

/// Whether the host can reach the memory and Heddle has no say in how long it lasts. Data that a CPU device's
/// mirror uses in place counts as Heddle's, as the copy that a GPU's mirror makes does.
bool is_callers(const place& found);

/// A mirror's data where its device sees it. Graphs that use it keep this, to learn when the mirror has
/// ended.
struct mirrored_bytes {
  byte_range bytes;
  std::string name;
  std::atomic<bool> ended{false};
};
using mirror_set = std::set<std::shared_ptr<const mirrored_bytes>>;

void add_mirror(const void* owner, byte_range bytes, std::string_view name);
void end_mirror(const void* owner, byte_range bytes);

/// Adds the mirrors that the aligned words of an object point into.
void find_mirrors(const void* object, std::size_t size, mirror_set& found);

}  // namespace heddle::detail
