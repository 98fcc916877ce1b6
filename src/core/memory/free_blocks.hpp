// The free space of one pool: best fit, with splitting and merging.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "core/memory/block.hpp"

namespace heddle::detail {

struct slab {
  std::byte* address;
  std::size_t size;
};

/// Files each block under the timelines that it waits for, so that no request looks at a block which it can't
/// have. A block that waits for none is idle. Not thread-safe.
class free_blocks {
 public:
  /// Small requests share slabs of this size, and larger slabs are multiples of it.
  static constexpr std::size_t slab_unit = std::size_t{2} << 20U;

  explicit free_blocks(pool& owner) : owner_{owner} {}

  /// The smallest block that is large enough and waits at most for `ordered`, cut down to `size`, or null.
  block* take(std::size_t size, timeline* ordered);
  /// The first `size` bytes of a new slab.
  block& take_from(slab added, std::size_t size);

  /// Merges only with neighbours that wait for the same queues, so that a stalled queue holds up no more than
  /// it has used.
  void put(block& freed);

  /// Stops blocks waiting for steps that are known to have been reached. It looks at every awaited timeline.
  void catch_up_all();
  /// Asks up to `most_asked` other queues, in turn, how far they have got. Then merges all that `ordered`
  /// could reuse.
  void settle(timeline* ordered, std::size_t most_asked);

  /// The latest fence of each timeline that free blocks wait for.
  std::vector<fence> fences() const;

  /// Removes slabs that are wholly free and idle, smallest first, until they add up to `bytes`.
  std::vector<slab> remove_idle_slabs(std::size_t bytes);

 private:
  /// Where a block that waits for at most one timeline is filed.
  struct shelf {
    timeline* line;
    int slab_class;
    std::size_t size;
    std::byte* backing;

    auto operator<=>(const shelf&) const = default;
  };

  struct waiters {
    std::set<std::pair<std::uint64_t, block*>> by_step;
    /// Those that wait for no other timeline, and may have an idle neighbour.
    std::set<block*> beside_idle;
  };

  static shelf shelf_of(const block& freed);
  timeline* next_awaited(timeline* after) const;
  void catch_up(timeline* line);
  void stop_waiting(block& freed, fence passed);

  block& make(std::byte* address, std::size_t size, std::size_t slab_size);
  block& cut(block& whole, std::size_t size);
  template <class Accepts>
  void merge_and_insert(block& freed, const Accepts& accepts);
  void absorb_next(block& first);
  void insert(block& freed);
  void remove(block& freed);

  pool& owner_;
  std::map<shelf, block*> shelves_;
  std::set<std::pair<std::size_t, block*>> idle_slabs_;
  /// None is empty.
  std::map<timeline*, waiters> awaited_;
  // The timelines that `take` and `settle` came to last.
  timeline* last_glanced_ = nullptr;
  timeline* last_asked_ = nullptr;
  std::deque<block> all_;
  std::vector<block*> spare_;
};

}  // namespace heddle::detail
