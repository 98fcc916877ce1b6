// Saying what went wrong.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "backends/sim/actor.hpp"
#include "backends/sim/memory.hpp"
#include "heddle/error.hpp"

namespace heddle::detail::sim {

enum class bug : std::uint8_t {
  host_uses_device_memory,
  kernel_uses_host_memory,
  other_devices_memory,
  missing_wait,
  use_after_free,
  outside_array,
  illegal_address,
  uninitialised_read,
  queue_race,
  iteration_race,
  in_is_written,
};

struct finding {
  bug kind;
  std::string what;
  const allocation* array = nullptr;
  const actor* by = nullptr;  ///< The work at fault, or the work that the host didn't wait for.
  source_location where{};    ///< The access, if its line is known.
};

error describe(const finding& found);

/// For bugs that a page fault reveals, from where nothing can be thrown. Unless the finding has a line, it
/// gets that of the user's code in `stack`.
[[noreturn]] void die(finding found, const std::vector<std::uintptr_t>& stack);
[[noreturn]] void die(const error& fatal);

/// `kernel "smooth" on sim:0`, or `the copy at solver.cpp:41 on sim:0`
std::string actor_text(const actor& who);
/// `element 5 of "x"`
std::string element_text(const allocation& array, const void* address);

}  // namespace heddle::detail::sim
