#include "core/queue/process.hpp"

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <memory>
#include <utility>
#include <vector>

#include "core/base/fork_safe_mutex.hpp"
#include "core/device/per_device.hpp"
#include "core/device/registry.hpp"
#include "core/memory/block.hpp"
#include "core/queue/queue_state.hpp"
#include "os/process.hpp"

namespace heddle::detail {
namespace {

/// How long a fork or an exit waits for other threads to leave their queues. One that takes longer is in a
/// long kernel or a capture, and may be waiting for the forking thread.
constexpr std::chrono::seconds patience{1};

std::vector<device_state*> loaded_devices() {
  std::vector<device_state*> all;
  for (const policy which : all_policies) {
    if (const backend* loaded = loaded_backend(which))
      all.insert(all.end(), loaded->devices.begin(), loaded->devices.end());
  }
  return all;
}

struct queue_list {
  explicit queue_list(device_state& /*of*/) {}

  fork_safe_mutex mutex;
  std::vector<std::weak_ptr<queue_state>> queues;
};

struct seen_queue {
  std::shared_ptr<queue_state> queue;
  /// False if another thread stayed inside it.
  bool paused;
};

std::vector<seen_queue> pause_queues(const std::vector<device_state*>& devices) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  std::vector<seen_queue> seen;
  for (device_state* device : devices) {
    for (const auto& queue : queues_of(*device)) seen.push_back({queue, queue->mutex().pause(deadline)});
  }
  return seen;
}

void resume(const std::vector<seen_queue>& queues) {
  for (const auto& [queue, paused] : queues) {
    if (paused) queue->mutex().unlock();
  }
}

constinit std::mutex one_fork_at_a_time;
constinit std::vector<seen_queue>* during_fork = nullptr;
constinit bool discovery_is_paused = false;
constinit std::atomic<bool> must_fail{false};

void before_fork() {
  const bool paused = pause_discovery();  // First, since a driver that is starting may fork too.
  one_fork_at_a_time.lock();
  discovery_is_paused = paused;
  during_fork = new std::vector{pause_queues(loaded_devices())};
  fork_safe_mutex::lock_all();
  block_index::mutex().lock();
}

std::unique_ptr<std::vector<seen_queue>> finish_fork(bool in_child) {
  fork_safe_mutex::unlock_all();
  std::unique_ptr<std::vector<seen_queue>> queues{std::exchange(during_fork, nullptr)};
  resume_discovery(discovery_is_paused, in_child);
  one_fork_at_a_time.unlock();
  return queues;
}

void in_parent() {
  block_index::mutex().unlock();
  resume(*finish_fork(false));
}

void in_child() {
  must_fail = false;
  std::construct_at(&block_index::mutex());  // It knows its writer by a thread's number, which has changed.
  for (device_state* device : loaded_devices()) {
    if (!device->synchronous()) device->disown();
  }
  const auto queues = finish_fork(true);
  for (const auto& [queue, paused] : *queues) {
    queue->mutex().resume_in_child(paused);
    if (!paused) queue->device.disown();
  }
}

void check_queues(int status, void* device) {
  const auto queues = pause_queues({static_cast<device_state*>(device)});
  for (const auto& [queue, paused] : queues) {
    if (!paused || queue->recording() != nullptr) continue;
    // A program that is failing isn't kept waiting for its work, and an adopted stream may be gone by now.
    if ((status == 0 && !queue->has_adopted_stream()) || queue->has_failed()) queue->report_unseen_failure();
  }
  resume(queues);
}

void settle_status(int status, void* /*argument*/) {
  // glibc goes on with the remaining handlers, so files are still flushed and closed.
  if (status == 0 && must_fail.exchange(false)) std::exit(EXIT_FAILURE);  // NOLINT(concurrency-mt-unsafe)
}

// Handlers run newest first, so this one follows the destructors of the program's static queues.
[[gnu::constructor]] void watch_process() {
  os::around_fork(before_fork, in_parent, in_child);
  os::at_exit(settle_status);
}

}  // namespace

void enrol(const std::shared_ptr<queue_state>& added) {
  auto& [mutex, queues] = part_of<queue_list>(added->device);
  const std::scoped_lock lock{mutex};
  // The vendor's runtime is up by now, so this handler runs before it shuts down.
  if (queues.capacity() == 0) os::at_exit(check_queues, &added->device);
  if (queues.size() == queues.capacity()) {
    std::erase_if(queues, [](const auto& known) { return known.expired(); });
    queues.reserve(2 * queues.size());  // So the next sweep is as far off as this one was long.
  }
  queues.push_back(added);
}

std::vector<std::shared_ptr<queue_state>> queues_of(device_state& device) {
  auto& [mutex, queues] = part_of<queue_list>(device);
  std::vector<std::shared_ptr<queue_state>> alive;
  const std::scoped_lock lock{mutex};
  std::erase_if(queues, [](const auto& known) { return known.expired(); });
  for (const auto& known : queues) {
    if (auto found = known.lock()) alive.push_back(std::move(found));
  }
  return alive;
}

void fail_at_exit() noexcept { must_fail = true; }

}  // namespace heddle::detail
