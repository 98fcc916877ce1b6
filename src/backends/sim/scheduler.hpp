// Choosing which of the work that has been put off runs next.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>

#include "backends/sim/actor.hpp"
#include "backends/sim/settings.hpp"
#include "backends/sim/shuffler.hpp"
#include "backends/sim/work.hpp"

namespace heddle::detail::sim {

/// A stream is never destroyed: it passes to the device's next queue and goes on counting, so that clocks
/// stay short.
struct stream {
  std::size_t id = 0;
  int device = 0;
  bool in_use = false;
  vector_clock clock;  ///< All that its next piece of work will come after.
  std::deque<work> pending;
  int queries = 0;  ///< Since it was last given work.
};

/// One for all the devices. Not thread-safe.
class scheduler {
 public:
  stream& open_stream(int device);
  /// Null is the device's default stream. The result is null if the handle isn't a stream of the device.
  stream* find_stream(int device, void* handle);

  void submit(stream& to, work piece);

  /// Runs all the work in `goal`, and some of the rest. The host then knows that `goal` is done.
  void wait(const vector_clock& goal);
  /// Whether `goal` is done. The first few `queries` find that nothing has moved, and later ones make
  /// headway.
  bool poll(const vector_clock& goal, int& queries);

  bool lost(int device) const { return lost_.at(static_cast<std::size_t>(device)); }

 private:
  /// `awaited` says that the host will know of `goal` before it can add more work.
  void run_until(const vector_clock& goal, std::size_t most_pieces, bool awaited = false);
  void run_next(stream& from, window& device, bool awaited = false);
  void lose(int device);
  void tell_host(const vector_clock& finished);

  std::deque<stream> streams_;
  std::array<stream*, most_devices> defaults_{};
  std::array<bool, most_devices> lost_{};
  vector_clock done_;
  /// The part of `done_` that the host has waited for, and so may rely on.
  vector_clock known_;
  shuffler order_{settings().seed};
};

}  // namespace heddle::detail::sim
