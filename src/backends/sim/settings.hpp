// What the environment and <heddle/sim.hpp> ask of the simulation.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>

#include "heddle/config.hpp"

namespace heddle::detail::sim {

/// Counts events, of which one may have been chosen to fail.
class fuse {
 public:
  /// Chooses the `n`th event from now. Zero chooses none.
  void arm(index_t n) { chosen_ = n > 0 ? count_ + static_cast<std::uint64_t>(n) : 0; }
  /// Counts an event, and says whether it is the one.
  bool blows() { return ++count_ == chosen_; }
  index_t count() const { return static_cast<index_t>(count_); }

 private:
  std::atomic<std::uint64_t> count_{0};
  std::atomic<std::uint64_t> chosen_{0};
};

inline constexpr int most_devices = 64;

struct configuration {
  configuration();

  std::string complaint;  ///< What is wrong with the environment. The devices are then unavailable.
  std::uint64_t seed;
  int devices;
  std::size_t memory_size;
  fuse allocations;
  fuse launches;
};

/// Reads the environment on first use.
configuration& settings();

/// The sentence that ends each of `sim`'s reports.
const char* how_to_repeat();

}  // namespace heddle::detail::sim
