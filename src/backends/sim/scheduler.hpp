// Choosing which of the work that has been put off runs next.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <vector>

#include "backends/sim/actor.hpp"
#include "backends/sim/settings.hpp"
#include "backends/sim/shuffler.hpp"
#include "backends/sim/work.hpp"

namespace heddle::detail::sim {

/// A stream is never destroyed: it passes to the device's next queue, so a position can outlive its queue.
struct stream {
  std::size_t id = 0;
  int device = 0;
  bool in_use = false;
  vector_clock clock;  ///< All that its next piece of work will come after.
  std::deque<work> pending;
  int queries = 0;  ///< Since it was last given work.
  std::size_t place_among_busy = 0;

  // Its latest step that has been submitted, that has run, and that the host has waited for and so may rely
  // on.
  std::uint64_t submitted = 0;
  std::uint64_t done = 0;
  std::uint64_t known = 0;
};

/// One for all the devices. A call looks only at the streams that it concerns, and a few more. Not
/// thread-safe.
class scheduler {
 public:
  stream& open_stream(int device);
  /// Waits for its work first.
  void close_stream(stream& ended);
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
  /// The streams that one `run_until` moves.
  struct movers {
    std::vector<stream*> ready;
    /// By the latest step that each is waiting for.
    std::multimap<std::uint64_t, stream*> blocked;
  };

  /// The latest step of the clock that hasn't run, or zero.
  std::uint64_t latest_undone(const vector_clock& clock) const;
  void consider(stream& moving, const vector_clock& goal, movers& all) const;
  /// `awaited` says that the host will know of `goal` before it can add more work.
  void run_until(const vector_clock& goal, std::size_t most_pieces, bool awaited = false);
  void run_next(stream& from, window& device, bool awaited = false);
  void note_idle(stream& emptied);
  void lose(int device);
  void tell_host(position finished);

  std::deque<stream> streams_;
  std::set<const void*> handles_;
  std::array<std::vector<stream*>, most_devices> spare_;
  std::array<stream*, most_devices> defaults_{};
  std::array<bool, most_devices> lost_{};
  /// The streams that have pending work.
  std::vector<stream*> busy_;
  /// How many streams have work that the host hasn't waited for.
  std::size_t not_waited_for_ = 0;
  /// The latest submission, and the latest step before it that another stream took.
  position latest_;
  std::uint64_t latest_elsewhere_ = 0;
  shuffler order_{settings().seed};
};

}  // namespace heddle::detail::sim
