// Telling the caller's own memory from what a mirror has taken over.
#pragma once

#include <atomic>
#include <memory>
#include <set>
#include <string>

#include "core/place.hpp"
#include "core/transfers.hpp"

namespace heddle::detail {

/// Whether the host can reach the memory and Heddle has no say in how long it lasts. Data that a CPU device's
/// mirror uses in place counts as Heddle's, as the copy that a GPU's mirror makes does.
bool is_callers(const place& found);

/// A mirror's data where its device sees it. Graphs that use it keep this, to learn when the mirror has
/// ended.
struct lending {
  byte_range bytes;
  std::string name;
  std::atomic<bool> ended{false};
};
using lendings = std::set<std::shared_ptr<const lending>>;

/// Adds the mirrors that the aligned words of an object point into.
void find_loans(const void* object, std::size_t size, lendings& found);

}  // namespace heddle::detail
