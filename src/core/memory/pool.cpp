#include "core/memory/pool.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/base/text.hpp"
#include "core/memory/upstream.hpp"
#include "heddle/detail/buffer.hpp"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace heddle::detail {
namespace {

constexpr std::size_t most_recent = 16;
/// How many queues a pool asks about their progress before it grows. That costs about as much as growing.
constexpr std::size_t most_asked = 64;
/// A pool grows freely up to twice its peak use plus this, and then gives idle slabs back to make room.
constexpr std::size_t cache_allowance = std::size_t{64} << 20U;
constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max();

std::size_t round_up(std::size_t bytes, std::size_t unit) { return (bytes + unit - 1) / unit * unit; }

/// Tells AddressSanitizer that only the first `bytes` of a CPU device's block may be touched.
void mark_valid([[maybe_unused]] const block& marked, [[maybe_unused]] std::size_t bytes) {
#ifdef __SANITIZE_ADDRESS__
  if (!marked.owner.device.synchronous()) return;
  ASAN_POISON_MEMORY_REGION(marked.address, marked.size);
  ASAN_UNPOISON_MEMORY_REGION(marked.address, bytes);
#endif
}

/// Whether all work that may touch a free block is done, or is on `ordered`, where later work follows it.
bool reusable(const block& freed, const timeline* ordered) {
  return std::ranges::all_of(freed.fences,
                             [&](const fence& f) { return f.line == ordered || f.line->reached(f.step); });
}

bool is_main_pool(const pool& own, const timeline& of) {
  return own.kind == memory::device && &own.device == &of.device();
}

void fence_users(block& freed) {
  freed.fences.clear();
  const auto add = [&](const fence& last) {
    if (!last.line->reached(last.step)) freed.fences.push_back(last);
  };
  for (timeline* line : freed.users) {
    add(line->now());
    if (freed.is_table.load(std::memory_order_relaxed)) line->drop_table(is_main_pool(freed.owner, *line));
  }
  const std::size_t of_users = freed.fences.size();
  const policy family = freed.owner.device.policy;
  const bool any = freed.used_by_all;
  for (timeline* line = any ? timeline::newest() : timeline::newest_exposed(); line != nullptr;
       line = any ? line->previous() : line->previous_exposed()) {
    if (line->device().policy == family && !std::ranges::binary_search(freed.users, line))
      add(any ? line->now() : line->unseen_work());
  }
  if (freed.fences.size() > of_users) std::ranges::sort(freed.fences, {}, &fence::line);
}

}  // namespace

void release_block::operator()(block* held) const noexcept { held->owner.release(*held); }

block_hold pool::allocate(const allocation_request& request) {
  const attempt what{"allocate", request.where};
  on_host() ? device.require_alive(what) : device.require_usable(what);
  const std::size_t size = round_up(request.bytes, buffer_alignment);
  timeline* ordered = on_host() ? nullptr : request.line;
  lock_type lock{mutex_};
  block* taken = take_recent(size, ordered);
  if (taken == nullptr) {
    taken = &take_free(lock, size, ordered, request);
    if (!assigns_addresses_) block_index::insert(*taken, taken->address);
  }
  if (taken->name != request.name) taken->name = request.name;
  taken->requested = request.bytes;
  taken->users.clear();
  if (request.line != nullptr) taken->users.push_back(request.line);
  taken->latest_user.store(request.line, std::memory_order_relaxed);
  taken->used_by_all = request.for_any_queue;
  const bool is_table = request.is_table && request.line != nullptr;
  taken->is_table.store(is_table, std::memory_order_relaxed);
  if (is_table) request.line->add_table(is_main_pool(*this, *request.line));
  for (const fence& inherited : taken->fences) inherited.line->note_reuse(inherited.step);
  taken->holders.store(1, std::memory_order_relaxed);
  mark_valid(*taken, request.bytes);
  statistics_.in_use += size;
  statistics_.peak = std::max(statistics_.peak, statistics_.in_use);
  lock.unlock();
  block_hold held{taken};
  if (assigns_addresses_) [[unlikely]] {
    assign_address(*taken, request);
  }
  return held;
}

void pool::assign_address(block& taken, const allocation_request& request) {
  const std::string name{request.name};
  const block_description what{kind,
                               taken.backing,
                               request.bytes,
                               request.element_size,
                               name.c_str(),
                               request.where.file_name(),
                               request.where.line()};
  void* address = nullptr;
  if (const int status = device.try_call(&backend_table::assign_address, &what, &address); status != 0) {
    throw device.failure(status, {"allocate " + quoted_or(name, "memory"), request.where}, {},
                         {.array = name});
  }
  taken.address = static_cast<std::byte*>(address);
  block_index::insert(taken, address);
}

void pool::revoke_address(block& freed) noexcept {
  if (freed.address == freed.backing) return;
  block_index::erase(freed.address);
  device.try_call(&backend_table::revoke_address,
                  static_cast<void*>(std::exchange(freed.address, freed.backing)));
}

block* pool::take_recent(std::size_t size, const timeline* ordered) {
  for (auto next = recent_.end(); next != recent_.begin();) {
    block* candidate = *--next;
    if (candidate->size == size && reusable(*candidate, ordered)) {
      recent_.erase(next);
      return candidate;
    }
  }
  return nullptr;
}

block& pool::take_free(lock_type& lock, std::size_t size, timeline* ordered,
                       const allocation_request& request) {
  const auto take_settled = [&](std::size_t asked) {
    retire_recent();
    free_.settle(ordered, asked);
    return free_.take(size, ordered);
  };
  if (block* found = free_.take(size, ordered)) return *found;
  if (block* found = take_settled(most_asked)) return *found;
  free_.catch_up_all();
  if (block* found = take_settled(0)) return *found;

  slab added{.address = nullptr, .size = round_up(size, free_blocks::slab_unit)};
  const std::size_t limit = 2 * std::max(statistics_.peak, statistics_.in_use + size) + cache_allowance;
  if (reserved_ + added.size > limit && ordered != nullptr) {
    // In a loop that never waits, the queue's own work is what keeps the old slabs from being given back.
    lock.unlock();
    request.line->wait(request.line->now().step, request.where);
    lock.lock();
    free_.catch_up_all();
  }
  if (reserved_ + added.size > limit) shed(lock, reserved_ + added.size - limit);

  for (bool trimmed = false;; trimmed = true) {
    ++statistics_.upstream_calls;
    lock.unlock();
    added.address = upstream_allocate(device, kind, added.size, request.where);
    if (added.address == nullptr) {
      if (trimmed) throw out_of_memory(device, kind, request.bytes, request.name, request.where);
      for (const memory each : all_memory_kinds) pool_for(device, each).trim(request.where);
    }
    lock.lock();
    if (added.address != nullptr) break;
    // Trimming waited for queued work, which may have made room in a slab that is partly in use.
    if (block* found = take_settled(no_limit)) return *found;
  }
  reserved_ += added.size;
  return free_.take_from(added, size);
}

block_hold pool::hold(block& held) {
  const lock_type lock{mutex_};
  if (held.holders == 0) return nullptr;
  ++held.holders;
  return block_hold{&held};
}

void pool::release(block& held) noexcept {
  const lock_type lock{mutex_};
  const int holders = held.holders.load(std::memory_order_relaxed) - 1;
  held.holders.store(holders, std::memory_order_relaxed);
  if (holders > 0) return;
  statistics_.in_use -= held.size;
  fence_users(held);
  mark_valid(held, 0);
  if (assigns_addresses_) [[unlikely]] {
    revoke_address(held);
  }
  if (recent_.size() == most_recent) {
    retire(*recent_.front());
    recent_.erase(recent_.begin());
  }
  recent_.push_back(&held);
}

void pool::retire(block& freed) {
  if (!assigns_addresses_) block_index::erase(freed.address);
  mark_valid(freed, freed.size);
  free_.put(freed);
}

void pool::retire_recent() {
  for (block* freed : recent_) retire(*freed);
  recent_.clear();
}

void pool::add_user(block& used, timeline& line, source_location where) {
  lock_type lock{mutex_};
  if (used.holders == 0) return;
  used.latest_user = &line;
  const auto place = std::ranges::lower_bound(used.users, &line);
  if (place == used.users.end() || *place != &line) {
    used.users.insert(place, &line);
    if (used.is_table) line.add_table(is_main_pool(*this, line));
  }
  drop_reached(used.fences);
  const std::vector<fence> inherited = used.fences;
  lock.unlock();
  for (const fence& earlier : inherited) earlier.line->precede(earlier.step, line, where);
}

void pool::mark_as_table(block& marked) {
  if (marked.is_table) return;
  const lock_type lock{mutex_};
  if (marked.holders == 0 || marked.is_table.exchange(true)) return;
  for (timeline* line : marked.users) line->add_table(is_main_pool(*this, *line));
}

std::string pool::name_of(const block& named) {
  const lock_type lock{mutex_};
  return named.name;
}

void pool::shed(lock_type& lock, std::size_t bytes) {
  const std::vector<slab> idle = free_.remove_idle_slabs(bytes);
  for (const slab& each : idle) reserved_ -= each.size;
  lock.unlock();
  for (const slab& each : idle) upstream_deallocate(device, kind, each.address, each.size);
  lock.lock();
}

void pool::trim(source_location where) {
  lock_type lock{mutex_};
  retire_recent();
  const std::vector<fence> pending = free_.fences();
  lock.unlock();
  for (const fence& each : pending) each.line->wait(each.step, where);
  lock.lock();
  free_.settle(nullptr, no_limit);
  shed(lock, no_limit);
}

pool_statistics pool::statistics() {
  const lock_type lock{mutex_};
  pool_statistics result = statistics_;
  result.cached = reserved_ - statistics_.in_use;
  return result;
}

}  // namespace heddle::detail
