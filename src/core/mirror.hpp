// Telling the caller's own memory from what a mirror has taken over.
#pragma once

#include "core/place.hpp"

namespace heddle::detail {

/// Whether the host can reach the memory and Heddle has no say in how long it lasts. Data that a CPU device's
/// mirror uses in place counts as Heddle's, as the copy that a GPU's mirror makes does.
bool is_callers(const place& found);

}  // namespace heddle::detail
