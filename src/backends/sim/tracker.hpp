// Following the accesses that checked views announce during one piece of work.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "backends/sim/history.hpp"
#include "backends/sim/memory.hpp"
#include "heddle/kernel/view_checks.hpp"

namespace heddle::detail::sim {

/// Whether the program has made a checked view for `sim`.
bool is_watching();

/// A view for writing hands out a plain reference, so the tracker can't see what is done with it. It keeps
/// the element's value, and when the iteration ends, takes a change for a write and no change for a read.
/// Functions that find a bug throw it.
class tracker {
 public:
  /// Becomes this thread's tracker.
  tracker(const actor& who, const vector_clock& after);
  tracker(const tracker&) = delete;
  tracker& operator=(const tracker&) = delete;
  ~tracker();

  /// Nothing can write the array while this work reads it, so the reads need no record, which is the
  /// larger part of their cost.
  void assume_unchanging(const allocation& target) { unchanging_.push_back(&target); }
  /// A GPU would see that the kernel's views overlap, so reads through `in` are like any others.
  void load_plainly() { loads_plainly_ = true; }

  void begin_unit(index_t unit) { order_.begin_unit(unit); }
  void begin_finish() { order_.begin_finish(); }
  void end_unit() { end_item(); }

  /// The scope of a `visit`. References that the unit took before it stay in play.
  class phase {
   public:
    explicit phase(tracker& of);
    phase(const phase&) = delete;
    phase& operator=(const phase&) = delete;
    ~phase();

   private:
    tracker& of_;
    std::size_t outer_first_;
  };
  void begin_item(index_t item) { order_.begin_item(item); }
  void end_item() {
    if (touches_.size() > first_touch_) settle_touches();
  }

  /// After the last iteration.
  void conclude() const;

  void note_access(const std::byte* element, element_traits traits, source_location where);
  void note_atomic(const std::byte* address);
  void note_transfer(allocation& target, const transfer& what, bool writes);

 private:
  /// An array, seen as elements of one size.
  struct subject {
    const std::byte* data;
    std::size_t bytes;
    std::size_t element_size;
    shadow* past;  ///< Null if the array is too large.
    allocation_ptr target;
    std::shared_ptr<shadow_set> kept;
    bool written_unseen;
    bool unchanging;

    // Of the 32-bit integers that had no value, how many now look like the poison and how many don't.
    std::size_t near_poison = 0;
    std::size_t far_from_poison = 0;
    const std::byte* first_near = nullptr;
    source_location first_near_where{};
  };

  struct access {
    std::size_t subject;
    std::size_t index;
    const std::byte* element;
    source_location where;
  };

  /// An element that the running iteration has a reference to.
  struct touch {
    access at;
    element_traits traits;
    std::size_t old_value;  ///< Its position in `old_values_`.
    int plain_uses;
    bool was_unwritten;
  };

  std::size_t find_subject(const std::byte* element, std::size_t size, source_location where);
  std::size_t admit_subject(const std::byte* element, std::size_t size, source_location where);
  std::size_t add_subject(const allocation_ptr& target, std::size_t size);
  bool unwritten(const access& at, std::size_t size) const;
  void note_closely(std::size_t found, const std::byte* element, element_traits traits,
                    source_location where);
  void settle_touches();
  void check_first_use(const touch& used, bool changed);
  void record_read(const access& at, stamp mine);
  void record_write(const access& at, stamp mine, std::uint64_t changed_bytes);
  [[noreturn]] void report_race(const access& at, stamp mine, bool writing, stamp theirs,
                                bool they_wrote) const;
  [[noreturn]] void report_unwritten(const access& at) const;

  const actor& who_;
  history order_;
  std::vector<const allocation*> unchanging_;
  bool loads_plainly_ = false;
  std::vector<subject> subjects_;
  std::vector<touch> touches_;
  std::size_t first_touch_ = 0;
  std::vector<std::byte> old_values_;
  std::size_t old_values_end_ = 0;
};

}  // namespace heddle::detail::sim
