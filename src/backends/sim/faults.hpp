// Deciding what a page fault means.
#pragma once

#include <cstddef>

#include "heddle/error.hpp"

namespace heddle::detail::sim {

/// Installs the handler, the first time.
void start_catching_faults();

/// Says which line this thread is about to use an element from, in case that faults.
void expect_access(const void* element, std::size_t size, source_location where);

}  // namespace heddle::detail::sim
