#include "core/transfer/staging.hpp"

#include <algorithm>
#include <array>

#include "core/base/internals.hpp"
#include "core/memory/transfers.hpp"
#include "core/queue/queue_state.hpp"
#include "core/transfer/host_copy.hpp"
#include "heddle/kernel/indexing.hpp"

namespace heddle::detail {
namespace {

constexpr std::size_t staged_bytes = std::size_t{8} << 20U;
constexpr index_t buffer_count = 3;

/// A transfer cut into pieces, which take turns in the buffers.
class pieces {
 public:
  pieces(const queue& q, const transfer& what, source_location where)
      : queue_{q},
        what_{what},
        where_{where},
        length_{lesser(what.count(),
                       static_cast<index_t>(std::max<std::size_t>(staged_bytes / what.element_size, 1)))} {
    state_of(q).wait(where);
    for (index_t piece = 0; piece < lesser(buffer_count, count()); ++piece) {
      slot_of(piece).buffer = state_of(q).allocate(memory::pinned, bytes(length_), {}, where);
    }
  }

  index_t count() const { return divide_up(what_.count(), length_); }

  /// Blocks until the device has finished with the piece's buffer.
  void wait(index_t piece) { slot_of(piece).idle.wait(where_); }

  /// Moves the piece between its buffer and the host's side. `buffer_side` is the one that the buffer plays.
  void move_on_host(index_t piece, strided transfer::* buffer_side) {
    transfer part = what_;
    part.*buffer_side = packed_like(what_, slot_of(piece).buffer->address - bytes(first(piece)));
    copy_on_threads(part, first(piece), last(piece));
  }

  void move_on_device(index_t piece, strided transfer::* buffer_side) {
    const std::size_t offset = bytes(first(piece));
    transfer part =
        packed_copy(what_.from.data, what_.to.data, last(piece) - first(piece), what_.element_size);
    (buffer_side == &transfer::from ? part.to : part.from).data += offset;
    (part.*buffer_side).data = slot_of(piece).buffer->address;
    state_of(queue_).copy(part, where_);
    slot_of(piece).idle = record_added_work(queue_, where_);
  }

 private:
  struct slot {
    block_hold buffer;
    event idle;
  };

  slot& slot_of(index_t piece) { return slots_.at(static_cast<std::size_t>(piece % buffer_count)); }
  index_t first(index_t piece) const { return piece * length_; }
  index_t last(index_t piece) const { return lesser(what_.count(), first(piece + 1)); }
  std::size_t bytes(index_t elements) const {
    return static_cast<std::size_t>(elements) * what_.element_size;
  }

  const queue& queue_;
  const transfer& what_;
  source_location where_;
  index_t length_;
  std::array<slot, buffer_count> slots_;
};

}  // namespace

void staged_upload(const queue& q, const transfer& what, source_location where) {
  pieces all{q, what, where};
  for (index_t piece = 0; piece < all.count(); ++piece) {
    all.wait(piece);
    all.move_on_host(piece, &transfer::to);
    all.move_on_device(piece, &transfer::from);
  }
}

void staged_download(const queue& q, const transfer& what, source_location where) {
  pieces all{q, what, where};
  index_t started = 0;
  for (index_t piece = 0; piece < all.count(); ++piece) {
    while (started < lesser(piece + buffer_count, all.count())) all.move_on_device(started++, &transfer::to);
    all.wait(piece);
    all.move_on_host(piece, &transfer::from);
  }
}

}  // namespace heddle::detail
