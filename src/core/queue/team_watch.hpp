// The rules of a team that only a GPU needs: see `watch_team`.
#pragma once

#include <cstddef>

#include "heddle/kernel/source_location.hpp"

namespace heddle::detail {

/// If this thread is in a team, between its phases, a check fails unless the element stays as it is.
void note_team_access(const void* element, std::size_t size, source_location where);
/// Fails a check if this thread is in a team, between its phases.
void note_team_atomic();

}  // namespace heddle::detail
