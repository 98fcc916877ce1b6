// What the entries of `sim`'s table return.
#pragma once

namespace heddle::detail::sim {

enum status : int {
  ok = 0,
  bad_settings,
  no_room,
  too_many_arrays,
  injected_allocation,
  injected_loss,
  unknown_stream,
  called_from_kernel,
};

}  // namespace heddle::detail::sim
