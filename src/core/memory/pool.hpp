// One device's memory of one kind, reused in the order of its queues.
#pragma once

#include <array>
#include <cstddef>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/fork_safe_mutex.hpp"
#include "core/device/device_state.hpp"
#include "core/device/timeline.hpp"
#include "core/memory/block.hpp"
#include "core/memory/free_blocks.hpp"
#include "heddle/memory.hpp"

namespace heddle::detail {

/// Far past any machine, and far enough below 2^64 that a pool's sums can't wrap.
inline constexpr std::size_t largest_allocation = std::size_t{1} << 60U;

struct allocation_request {
  std::size_t bytes = 0;
  /// The asking queue's timeline. Null for a CPU device's queue.
  timeline* line = nullptr;
  /// No queue is asking, and any may use the memory unseen.
  bool for_any_queue = false;
  std::string_view name{};
  source_location where{};
  std::size_t element_size = 1;  ///< Only for reports.
  bool is_table = false;         ///< As `mark_as_table`.
};

/// A freed block remembers how much work each of its users had been given. Device memory goes straight back
/// to the same queue, whose later work follows. Everyone else, the host too, gets it only once that work is
/// done.
class pool {
 public:
  pool(device_state& of, memory which)
      : device{of}, kind{which}, assigns_addresses_{of.table.assign_address != nullptr} {}

  block_hold allocate(const allocation_request& request);
  /// Another hold on a block, or null if it has been freed.
  block_hold hold(block& held);
  void release(block& held) noexcept;

  /// Notes that a queue uses the block, and orders it after work that the block's earlier owners left behind.
  void add_user(block& used, timeline& line, source_location where);
  /// Until the block is freed, its users count as using every block.
  void mark_as_table(block& marked);
  std::string name_of(const block& named);

  void trim(source_location where);
  pool_statistics statistics();

  /// Whether the host can use this memory.
  bool on_host() const { return kind != memory::device || device.synchronous(); }

  device_state& device;
  const memory kind;

 private:
  using lock_type = std::unique_lock<fork_safe_mutex>;

  block* take_recent(std::size_t size, const timeline* ordered);
  block& take_free(lock_type& lock, std::size_t size, timeline* ordered, const allocation_request& request);
  void assign_address(block& taken, const allocation_request& request);
  void revoke_address(block& freed) noexcept;
  void retire(block& freed);
  void retire_recent();
  void shed(lock_type& lock, std::size_t bytes);

  const bool assigns_addresses_;
  fork_safe_mutex mutex_;
  /// Freed last and not yet merged, so that a loop which repeats its sizes finds them in a few steps.
  std::vector<block*> recent_;
  free_blocks free_{*this};
  std::size_t reserved_ = 0;
  pool_statistics statistics_;
};

inline constexpr std::array all_memory_kinds{memory::host, memory::pinned, memory::device, memory::unified};

pool& pool_for(device_state& device, memory kind);
/// For the few bytes that each queue keeps, which would otherwise stop `trim` from emptying a pool.
pool& private_pool_for(device_state& device, memory kind);

}  // namespace heddle::detail
