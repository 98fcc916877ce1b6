// The free space of one pool: best fit, with splitting and merging.
#pragma once

#include <cstddef>
#include <deque>
#include <set>
#include <vector>

#include "core/block.hpp"

namespace heddle::detail {

/// Whether all work that may touch a free block is done, or is on `ordered`, where later work follows it.
bool reusable(const block& freed, const timeline* ordered);

struct slab {
  std::byte* address;
  std::size_t size;
};

/// Not thread-safe.
class free_blocks {
 public:
  /// Small requests share slabs of this size, and larger slabs are multiples of it.
  static constexpr std::size_t slab_unit = std::size_t{2} << 20U;

  explicit free_blocks(pool& owner) : owner_{owner} {}

  /// The smallest reusable block that is large enough, cut down to `size`, or null.
  block* take(std::size_t size, const timeline* ordered);
  /// The first `size` bytes of a new slab.
  block& take_from(slab added, std::size_t size);

  /// Merges only with neighbours that wait for the same queues, so that a stalled queue holds up no more than
  /// it has used.
  void put(block& freed);

  /// Asks how far the other queues have got, and merges all that `ordered` could then reuse.
  void settle(const timeline* ordered);

  /// The latest fence of each timeline that free blocks wait for.
  std::vector<fence> fences() const;

  /// Removes slabs that are wholly free and idle, smallest first, until they add up to `bytes`.
  std::vector<slab> remove_idle_slabs(std::size_t bytes);

 private:
  struct by_size {
    using is_transparent = void;
    bool operator()(const block* a, const block* b) const {
      return a->size != b->size ? a->size < b->size : a->backing < b->backing;
    }
    bool operator()(const block* a, std::size_t size) const { return a->size < size; }
  };

  block& make(std::byte* address, std::size_t size, std::size_t slab_size);
  block& cut(block& whole, std::size_t size);
  void absorb_next(block& first);
  void insert(block& freed);
  void remove(block& freed);

  pool& owner_;
  std::set<block*, by_size> set_;
  // These two let `settle` pass over the holes between live blocks, of which there may be any number.
  /// The free blocks whose next neighbour is free too.
  std::set<block*> unmerged_;
  /// For each timeline, no less than any free block waits for.
  std::vector<fence> awaited_;
  std::deque<block> all_;
  std::vector<block*> spare_;
};

}  // namespace heddle::detail
