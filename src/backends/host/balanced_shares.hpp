// Each thread runs its own share piece by piece, and then takes pieces from the shares that are late.
#pragma once

#include <chrono>
#include <cstdint>

#include "backends/host/range_runner.hpp"

namespace heddle::detail {

inline double nanoseconds_now() {
  return std::chrono::duration<double, std::nano>{std::chrono::steady_clock::now().time_since_epoch()}
      .count();
}

/// One uneven launch may be a hiccup, so it only raises a doubt.
enum class evenness : std::uint8_t { even, in_doubt, uneven };

struct balance {
  double busy;     ///< The time of all the units together.
  bool is_uneven;  ///< One share took clearly longer than the average, whoever ran it.
};

/// `alone` is the time expected on one thread, or zero. A share is late once it has run for longer than the
/// helper's own did, so an even loop's indices stay on their threads. In an uneven loop nobody waits for
/// that.
balance run_balanced(const host_task& task, const range_runner& work, double alone, evenness expected);

}  // namespace heddle::detail
