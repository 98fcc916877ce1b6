#include "heddle/pipeline.hpp"

#include <algorithm>
#include <vector>

#include "core/base/internals.hpp"
#include "core/base/text.hpp"
#include "core/memory/place.hpp"
#include "core/memory/transfers.hpp"
#include "core/queue/queue_state.hpp"
#include "core/queue/typed_inspection.hpp"
#include "core/transfer/host_copy.hpp"
#include "core/transfer/typed_pipeline.hpp"
#include "heddle/detail/buffer.hpp"
#include "support/formatted.hpp"

namespace heddle::detail {
namespace {

/// One for each stage that can be busy: the host's copies, the upload, and the kernel with its download.
constexpr index_t lane_count = 3;
/// Of all arrays together.
constexpr std::size_t piece_bytes = std::size_t{24} << 20U;

void check_arrays(queue_state& q, std::span<const region> arrays, std::size_t inputs, source_location where) {
  const auto refuse = [&](errc code, std::size_t k, std::string_view problem, std::string_view remedy) {
    const std::string role =
        k < inputs ? formatted("input {}", k + 1) : formatted("output {}", k - inputs + 1);
    throw error{code,
                formatted("a pipeline's {} {}", quoted_or(arrays[k].name, role), problem),
                remedy,
                {.where = where, .array = std::string{arrays[k].name}}};
  };
  const index_t count = count_of(arrays.front());
  for (std::size_t k = 0; k < arrays.size(); ++k) {
    const region& own = arrays[k];
    if (count_of(own) != count) {
      refuse(errc::shape_mismatch, k,
             formatted("has {} elements, and its first array has {}", count_of(own), count), {});
    }
    if (count == 0) continue;
    if (const transfer whole = copy_between(own, packed_like(own, own.data)); !whole.is_packed(whole.from)) {
      refuse(errc::invalid_argument, k, "has gaps between its elements", "Copy it into a vector first.");
    }
    if (locate(own.data, &q.device).host_alias == nullptr) {
      refuse(errc::not_accessible, k, "is device memory",
             "For data that is on the device, use heddle::for_each.");
    }
    for (std::size_t other = 0; k >= inputs && other < k; ++other) {
      const bool in_place =
          other < inputs && arrays[other].data == own.data && arrays[other].element_size == own.element_size;
      if (!in_place && span_of(own).overlaps(span_of(arrays[other]))) {
        refuse(errc::invalid_argument, k, "overlaps another of its arrays",
               "An output may be an input, but not a shifted one.");
      }
    }
  }
}

/// A queue that takes one piece at a time, with a pinned and a device buffer for each array.
class lane {
 public:
  lane(const device& on, std::span<const region> arrays, std::size_t inputs, index_t length,
       source_location where)
      : queue_{on, {}, where}, arrays_{arrays}, inputs_{inputs}, where_{where} {
    for (const region& each : arrays) {
      pinned_.emplace_back(queue_, length, each.element_size, array_options{"pipeline", memory::pinned},
                           where);
      on_device_.emplace_back(queue_, length, each.element_size, array_options{"pipeline", memory::device},
                              where);
      addresses_.push_back(on_device_.back().data());
    }
  }

  /// Hands back the outputs of the piece before, and stages the inputs of this one, which may be empty. The
  /// threads meet once for both.
  void exchange(index_t first, index_t count, bool bypass_cache) {
    if (count_ > 0) queue_.wait(where_);
    copies_.clear();
    for (std::size_t k = inputs_; count_ > 0 && k < arrays_.size(); ++k) {
      copies_.push_back({pinned(k), host_address(k), bytes(k), bypass_cache});
    }
    first_ = first;
    count_ = count;
    // These stay in the cache, where the upload finds them.
    for (std::size_t k = 0; count_ > 0 && k < inputs_; ++k) {
      copies_.push_back({host_address(k), pinned(k), bytes(k)});
    }
    copy_together(copies_);
  }

  /// Sends the staged piece through the device.
  template <class Launch>
  void start(const Launch& launch) {
    for (std::size_t k = 0; k < inputs_; ++k) {
      state_of(queue_).copy(piece(k, pinned(k), addresses_[k]), where_);
    }
    launch(pipeline_piece{queue_, first_, count_, addresses_.data()});
    for (std::size_t k = inputs_; k < arrays_.size(); ++k) {
      state_of(queue_).copy(piece(k, addresses_[k], pinned(k)), where_);
    }
  }

  /// After another lane has failed: one error is enough.
  void abandon() noexcept {
    try {
      queue_.wait(where_);
    } catch (...) {  // NOLINT(bugprone-empty-catch)
    }
  }

 private:
  transfer piece(std::size_t k, const void* from, void* to) const {
    return packed_copy(from, to, count_, arrays_[k].element_size);
  }
  std::size_t bytes(std::size_t k) const {
    return static_cast<std::size_t>(count_) * arrays_[k].element_size;
  }
  std::byte* pinned(std::size_t k) const { return static_cast<std::byte*>(pinned_[k].data()); }
  std::byte* host_address(std::size_t k) const {
    return static_cast<std::byte*>(arrays_[k].data) +
           static_cast<std::size_t>(first_) * arrays_[k].element_size;
  }

  queue queue_;
  std::span<const region> arrays_;
  std::size_t inputs_;
  source_location where_;
  std::vector<buffer> pinned_;
  std::vector<buffer> on_device_;
  std::vector<void*> addresses_;
  std::vector<bulk_copy> copies_;
  index_t first_ = 0;
  index_t count_ = 0;
};

index_t piece_length(const device& on, std::span<const region> arrays, source_location where) {
  std::size_t bytes_per_index = 0;
  for (const region& each : arrays) bytes_per_index += each.element_size;
  // A small device keeps most of its memory for the program's other arrays.
  const std::size_t bytes = std::min(piece_bytes, on.info(where).total_memory / (8 * lane_count));
  return std::max<index_t>(static_cast<index_t>(bytes / bytes_per_index), 1);
}

}  // namespace

void run_pipeline(const queue& q, std::span<const region> arrays, std::size_t inputs,
                  void (*launch)(const void*, const pipeline_piece&), const void* self,
                  source_location where) {
  run_pipeline(q, arrays, {}, inputs, launch, self, where);
}

void run_pipeline(const queue& q, std::span<const region> arrays, std::span<const tensors::dtype> types,
                  std::size_t inputs, void (*launch)(const void*, const pipeline_piece&), const void* self,
                  source_location where) {
  check_arrays(state_of(q), arrays, inputs, where);
  const index_t count = count_of(arrays.front());
  q.wait(where);
  if (count == 0) return;
  const inspection watch{q, "pipeline", where};
  for (std::size_t k = 0; watch.is_open() && k < arrays.size(); ++k)
    types.empty() ? watch.add(arrays[k], k >= inputs) : add_typed(watch, arrays[k], types[k], k >= inputs);
  if (state_of(q).device.synchronous()) {
    std::vector<void*> in_place;
    for (const region& each : arrays) in_place.push_back(each.data);
    launch(self, {q, 0, count, in_place.data()});
    return q.wait(where);
  }

  const index_t length = lesser(count, piece_length(q.device(), arrays, where));
  const index_t pieces = divide_up(count, length);
  std::vector<lane> lanes;
  lanes.reserve(lane_count);
  while (std::ssize(lanes) < lesser(pieces, lane_count))
    lanes.emplace_back(q.device(), arrays, inputs, length, where);
  try {
    for (index_t piece = 0; piece < pieces + std::ssize(lanes); ++piece) {
      lane& own = lanes[piece % std::ssize(lanes)];
      const index_t first = piece * length;
      // A lone piece's outputs may still be in the cache when the program reads them.
      own.exchange(first, std::clamp<index_t>(count - first, 0, length), pieces > 1);
      if (piece < pieces) own.start([&](const pipeline_piece& part) { launch(self, part); });
    }
  } catch (...) {
    for (lane& each : lanes) each.abandon();
    throw;
  }
}

}  // namespace heddle::detail
