// A piece of a pool's memory, and finding it from an address.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <shared_mutex>
#include <string>
#include <vector>

#include "core/device/timeline.hpp"

namespace heddle::detail {

class pool;

/// Blocks are recycled within their pool and never destroyed, so a pointer to one can be followed without a
/// lock. `owner` and the atomics may be read that way, and the pool's mutex guards the rest.
struct block {
  explicit block(pool& of) : owner{of} {}

  pool& owner;
  std::byte* address = nullptr;
  /// Its place in the slab. That is `address`, except while a back end has assigned it another.
  std::byte* backing = nullptr;
  std::size_t size = 0;
  /// The bytes that its owner asked for, which `size` rounds up.
  std::size_t requested = 0;

  /// Its neighbours in the slab, which is one upstream allocation.
  block* before = nullptr;
  block* after = nullptr;
  std::size_t slab_size = 0;
  bool in_free_set = false;

  /// Work that may still touch the memory on behalf of earlier owners. At most one fence for each timeline,
  /// in the order of their addresses.
  std::vector<fence> fences;

  /// Its owner, and each graph that uses it. Zero once it is free.
  std::atomic<int> holders{0};
  std::string name;
  /// In the order of their addresses.
  std::vector<timeline*> users;
  /// One of `users`, for a check without the lock.
  std::atomic<timeline*> latest_user{nullptr};
  /// Its address went to code that Heddle can't see into, so any queue may use it.
  bool used_by_all = false;
  /// Its elements may hold addresses, through which its users reach other blocks.
  std::atomic<bool> is_table{false};
};

struct release_block {
  void operator()(block* held) const noexcept;
};

/// One of a block's holders.
using block_hold = std::unique_ptr<block, release_block>;

/// All blocks that are in use or were freed a moment ago, by address.
namespace block_index {

/// For a fork. No other lock is taken under it.
std::shared_mutex& mutex();

void insert(block& added, const void* data);
void erase(const void* data);

/// The block in use that holds this address, or null.
block* find(const void* address);

/// Appends the blocks in use that the aligned words of an object point into, leaving out those whose latest
/// user is `known`.
void scan(const void* object, std::size_t size, const timeline* known, std::vector<block*>& found);

}  // namespace block_index
}  // namespace heddle::detail
