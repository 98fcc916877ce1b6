// The rules of a team that only a GPU needs: see `watch_team`.
#pragma once

namespace heddle::detail {

/// Fails a check if this thread is in a team, between its phases.
void note_team_atomic();

}  // namespace heddle::detail
