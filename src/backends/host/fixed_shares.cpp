#include "backends/host/fixed_shares.hpp"

#include <atomic>
#include <cstddef>
#include <cstring>

#include "core/base/host_threads.hpp"

namespace heddle::detail {
namespace {

/// A task at an address that the threads already know. They fetch all of it at once, where on the caller's
/// stack they would follow three pointers in turn, each to another core's cache.
struct notice_board {
  alignas(closure_alignment) std::byte closure[512];
  range_runner work;
  index_t count;
  index_t alignment;
} board;
alignas(cache_line) std::atomic_flag board_in_use;

/// Leaves alone what the last task left the same, so that it stays in the threads' caches.
void post(void* to, const void* from, std::size_t bytes) {
  if (std::memcmp(to, from, bytes) != 0) std::memcpy(to, from, bytes);
}

}  // namespace

void run_in_fixed_shares(const host_task& task, const range_runner& work) {
  const bool can_post = host_threads::size() > 1 && task.info.closure_size <= sizeof board.closure;
  if (!can_post || board_in_use.test_and_set(std::memory_order_acquire))
    return host_threads::split(task.count, task.alignment, work);
  range_runner posted = work;
  posted.closure = board.closure;
  post(board.closure, work.closure, task.info.closure_size);
  post(&board.work, &posted, sizeof posted);
  post(&board.count, &task.count, sizeof board.count);
  post(&board.alignment, &task.alignment, sizeof board.alignment);
  host_threads::on_each_thread([] {
    for (std::size_t at = 0; at < sizeof board; at += cache_line)
      __builtin_prefetch(reinterpret_cast<const std::byte*>(&board) + at);
    host_threads::take_share(board.count, board.alignment, board.work);
  });
  board_in_use.clear(std::memory_order_release);
}

}  // namespace heddle::detail
