// From what the views announce to reads and writes.
#include "backends/sim/tracker.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <span>
#include <utility>

#include "backends/sim/faults.hpp"
#include "backends/sim/window.hpp"
#include "core/queue/team_watch.hpp"
#include "heddle/kernel/indexing.hpp"
#include "support/formatted.hpp"

namespace heddle::detail::sim {
namespace {

constexpr std::size_t no_subject = ~std::size_t{0};

thread_local tracker* current = nullptr;
std::atomic<bool> watching{false};

/// Most elements are one word, which needs no call.
void copy_element(std::byte* to, const std::byte* from, std::size_t size) {
  size == 8 ? std::memcpy(to, from, 8) : size == 4 ? std::memcpy(to, from, 4) : std::memcpy(to, from, size);
}

bool same_element(const std::byte* a, const std::byte* b, std::size_t size) {
  return (size == 8 ? std::memcmp(a, b, 8) : size == 4 ? std::memcmp(a, b, 4) : std::memcmp(a, b, size)) == 0;
}

struct struct_change {
  std::uint64_t bytes = 0;  ///< A bit for each byte, or for each 64th of a large struct.
  bool whole = true;        ///< Every member has changed, as far as the alignment shows.
};

struct_change change_of(const std::byte* before, const std::byte* after, element_traits traits) {
  struct_change change;
  const std::size_t bytes_per_bit = (traits.size + 63) / 64;
  for (std::size_t part = 0; part < traits.size; part += traits.alignment) {
    bool part_changed = false;
    for (std::size_t i = part; i < part + traits.alignment; ++i) {
      if (before[i] == after[i]) continue;
      part_changed = true;
      change.bytes |= std::uint64_t{1} << (i / bytes_per_bit);
    }
    change.whole &= part_changed;
  }
  // One aligned part may hold several members, so it proves nothing. Nor do bits that members share.
  change.whole &= traits.size > traits.alignment;
  if (bytes_per_bit > 1 && !change.whole) change.bytes = 0;
  return change;
}

/// Whether the bytes are still the poison, which starts afresh at each multiple of four.
bool is_poison(const std::byte* first, std::size_t size) {
  const auto* pattern = reinterpret_cast<const std::byte*>(&poison);
  for (const std::byte* at = first; at < first + size; ++at) {
    if (*at != pattern[reinterpret_cast<std::uintptr_t>(at) % sizeof poison]) return false;
  }
  return true;
}

/// Whether an integer is what adding or taking a small amount from the poison would give.
template <class Word>
bool is_near_poison(const std::byte* element, Word distance) {
  Word value = 0;
  std::memcpy(&value, element, sizeof value);
  return static_cast<Word>(value - static_cast<Word>(poison * 0x1'0000'0001U) + distance) <= 2 * distance;
}

/// Whether two unordered accesses, of which one writes, may be of different members or both be atomic.
bool excused(stamp a, stamp b) { return (a & b & (how::atomic | how::partial)) != 0; }

}  // namespace

bool is_watching() { return watching.load(std::memory_order_relaxed); }

tracker::tracker(const actor& who, const vector_clock& after) : who_{who}, order_{who, after} {
  current = this;
}

tracker::~tracker() { current = nullptr; }

tracker::phase::phase(tracker& of)
    : of_{of}, outer_first_{std::exchange(of.first_touch_, of.touches_.size())} {
  of.order_.begin_phase();
}

tracker::phase::~phase() {
  of_.first_touch_ = outer_first_;
  of_.order_.end_phase();
}

inline std::size_t tracker::find_subject(const std::byte* element, std::size_t size, source_location where) {
  for (std::size_t i = 0; i < subjects_.size(); ++i) {
    const subject& each = subjects_[i];
    const auto offset =
        reinterpret_cast<std::uintptr_t>(element) - reinterpret_cast<std::uintptr_t>(each.data);
    if (offset < each.bytes && each.element_size == size && size <= each.bytes - offset) return i;
  }
  return admit_subject(element, size, where);
}

[[gnu::noinline]] std::size_t tracker::admit_subject(const std::byte* element, std::size_t size,
                                                     source_location where) {
  const auto lock = lock_memory();
  const allocation_ptr target = find_allocation(element);
  if (target == nullptr) return no_subject;
  for (const std::byte* edge : {element, element + size - 1}) {
    if (std::optional<finding> found = refusal(&who_, *target, edge)) {
      found->where = where;
      throw describe(*found);
    }
  }
  window::current()->open(target);
  return add_subject(target, size);
}

std::size_t tracker::add_subject(const allocation_ptr& target, std::size_t size) {
  const std::shared_ptr<shadow_set> all = target->shadows.lock();
  shadow* past = nullptr;
  if (all != nullptr && target->bytes / size <= shadow::most_elements) {
    const auto same = std::ranges::find(*all, size, &shadow::element_size);
    past = same != all->end() ? &*same : &all->emplace_back(target->bytes, size);
  }
  target->written_unseen |= past == nullptr || all->size() > 1;
  subjects_.push_back({target->data, target->bytes, size, past, target, all, target->written_unseen,
                       std::ranges::count(unchanging_, target.get()) > 0});
  return subjects_.size() - 1;
}

void tracker::note_access(const std::byte* element, element_traits traits, source_location where) {
  const std::size_t found = find_subject(element, traits.size, where);
  if (found == no_subject) return expect_access(element, traits.size, where);
  const bool has_value =
      traits.alignment >= sizeof poison && std::memcmp(element, &poison, sizeof poison) != 0;
  if (traits.read_only && subjects_[found].unchanging && has_value) return;
  if (subjects_[found].past != nullptr) note_closely(found, element, traits, where);
}

[[gnu::noinline]] void tracker::note_closely(std::size_t found, const std::byte* element,
                                             element_traits traits, source_location where) {
  shadow& past = *subjects_[found].past;
  const access at{found, past.index_of(static_cast<std::size_t>(element - subjects_[found].data)), element,
                  where};
  if (traits.read_only) {
    if (unwritten(at, traits.size)) report_unwritten(at);
    return record_read(at, order_.now() | (loads_plainly_ ? 0 : how::through_in));
  }
  subjects_[found].unchanging = false;  // The kernel may have found this view in memory.
  std::uint32_t& known = past.touch_index[at.index];
  if (known >= first_touch_ && known < touches_.size() && touches_[known].at.element == element) {
    ++touches_[known].plain_uses;
    return;
  }
  known = static_cast<std::uint32_t>(touches_.size());
  touches_.push_back({at, traits, old_values_end_, 1, unwritten(at, traits.size)});
  old_values_end_ += traits.size;
  if (old_values_end_ > old_values_.size()) old_values_.resize(2 * old_values_end_);
  copy_element(&old_values_[touches_.back().old_value], element, traits.size);
}

void tracker::note_atomic(const std::byte* address) {
  for (const subject& each : subjects_) {
    if (each.past == nullptr || !each.target->holds(address)) continue;
    const std::size_t index = each.past->index_of(static_cast<std::size_t>(address - each.data));
    const std::uint32_t known = each.past->touch_index.peek(index);
    if (known >= touches_.size()) continue;
    touch& used = touches_[known];
    if (address >= used.at.element && address < used.at.element + used.traits.size && used.plain_uses > 0) {
      --used.plain_uses;
      return;
    }
  }
}

void tracker::settle_touches() {
  const stamp now = order_.now();
  for (const touch& used : std::span{touches_}.subspan(first_touch_)) {
    const std::byte* before = &old_values_[used.old_value];
    const bool changed = !same_element(before, used.at.element, used.traits.size);
    stamp mine = now | (used.plain_uses == 0 ? how::atomic : 0);
    std::uint64_t changed_bytes = ~std::uint64_t{0};
    if (used.traits.kind == element_traits::family::compound) {
      const struct_change change = change_of(before, used.at.element, used.traits);
      if (!change.whole) {
        mine |= how::partial;
        changed_bytes = change.bytes;
      }
    }
    if (used.was_unwritten) check_first_use(used, changed);
    changed ? record_write(used.at, mine, changed_bytes) : record_read(used.at, mine);
  }
  old_values_end_ = touches_[first_touch_].old_value;
  touches_.resize(first_touch_);
}

void tracker::note_transfer(allocation& target, const transfer& what, bool writes) {
  if (!is_watching()) return;
  const strided& side = writes ? what.to : what.from;
  const std::size_t found = find_subject(side.data, what.element_size, {});
  if (found == no_subject || subjects_[found].past == nullptr) return;
  const shadow& past = *subjects_[found].past;
  const stamp mine = order_.now();
  const numbered_box<max_rank> shape{what.shape()};
  const index_t row_length = what.extents[max_rank - 1];
  for (index_t first = 0; first < what.count(); first += row_length) {
    const indices<max_rank> corner = shape[first];
    const std::byte* element = side.data;
    for (int d = 0; d < max_rank; ++d) element += corner[d] * side.strides[d];
    for (index_t k = 0; k < row_length; ++k, element += side.strides[max_rank - 1]) {
      const access at{found, past.index_of(static_cast<std::size_t>(element - target.data)), element, {}};
      writes ? record_write(at, mine, ~std::uint64_t{0}) : record_read(at, mine);
    }
  }
}

bool tracker::unwritten(const access& at, std::size_t size) const {
  if (!is_poison(at.element, size)) return false;
  if (size >= 8) return true;
  // A smaller element can equal the poison by chance. That is ruled out if nothing can have written it, or if
  // its neighbours are the poison too.
  const subject& array = subjects_[at.subject];
  if (size >= 4 && !array.written_unseen && array.past->cells.peek(at.index).write == 0) return true;
  const std::size_t word = static_cast<std::size_t>(at.element - array.data) / 8 * 8;
  const std::size_t evidence = std::min<std::size_t>(8, array.bytes - word);
  return evidence >= 4 && is_poison(array.data + word, evidence);
}

void tracker::check_first_use(const touch& used, bool changed) {
  const bool integer = used.traits.kind == element_traits::family::integer;
  if (used.traits.size < 4) return;  // It may well have been given the poison's own value.
  if (integer && used.traits.size == 4) {
    // So may one of many random numbers, but not most of them.
    subject& array = subjects_[used.at.subject];
    if (!is_near_poison<std::uint32_t>(used.at.element, 1U << 10U)) {
      ++array.far_from_poison;
    } else if (array.near_poison++ == 0) {
      array.first_near = used.at.element;
      array.first_near_where = used.at.where;
    }
  } else if (!changed || (integer && used.traits.size == 8 &&
                          is_near_poison<std::uint64_t>(used.at.element, 1U << 20U))) {
    report_unwritten(used.at);
  }
}

void tracker::conclude() const {
  for (std::size_t i = 0; i < subjects_.size(); ++i) {
    const subject& array = subjects_[i];
    if (array.near_poison > array.far_from_poison)
      report_unwritten({i, 0, array.first_near, array.first_near_where});
  }
}

void tracker::record_read(const access& at, stamp mine) {
  shadow& past = *subjects_[at.subject].past;
  shadow::cell& cell = past.cells[at.index];
  if (!order_.settled(cell.write)) {
    const bool broken_promise = (mine & how::through_in) != 0 && order_.in_this_launch(cell.write);
    if (broken_promise || (order_.unordered(cell.write) && !excused(cell.write, mine)))
      report_race(at, mine, false, cell.write, true);
  }
  // The cell has room for one read. It keeps the one that the most writes would conflict with.
  if (order_.in_this_launch(cell.read)) {
    if ((cell.read & how::through_in) != 0) return;
    const bool weaker = (cell.read & ~mine & (how::atomic | how::partial)) != 0;
    if ((mine & how::through_in) == 0 && !weaker && order_.unordered(cell.read)) return;
  } else if (order_.unordered(cell.read)) {
    past.displaced_reads[at.index] = cell.read;
  }
  cell.read = mine;
}

void tracker::record_write(const access& at, stamp mine, std::uint64_t changed_bytes) {
  shadow& past = *subjects_[at.subject].past;
  shadow::cell& cell = past.cells[at.index];
  const bool contested = order_.unordered(cell.write);
  if (contested) {
    const bool both_atomic = (cell.write & mine & how::atomic) != 0;
    const bool apart = excused(cell.write, mine) && (past.changed_bytes.peek(at.index) & changed_bytes) == 0;
    if (!both_atomic && !apart) report_race(at, mine, true, cell.write, true);
  }
  for (const stamp read : {cell.read, past.displaced_reads.peek(at.index)}) {
    const bool broken_promise = (read & how::through_in) != 0 && order_.in_this_launch(read);
    if (broken_promise || (order_.unordered(read) && !excused(read, mine)))
      report_race(at, mine, true, read, false);
  }
  if ((mine & how::partial) != 0)
    past.changed_bytes[at.index] = changed_bytes | (contested ? past.changed_bytes[at.index] : 0);
  // Later code in this unit comes after this write, but still not after the contested one.
  if (!contested || !order_.in_this_launch(cell.write)) cell.write = mine;
}

void tracker::report_race(const access& at, stamp mine, bool writing, stamp theirs, bool they_wrote) const {
  const allocation& array = *subjects_[at.subject].target;
  const std::string element = element_text(array, at.element);
  // Through a view for writing, a read looks the same as storing the value that is already there.
  const auto verb = [](stamp made, bool wrote) {
    if ((made & how::atomic) != 0) return "atomically uses";
    return wrote ? "writes" : (made & how::through_in) != 0 ? "reads" : "uses";
  };
  finding found{.kind = bug::iteration_race, .what = {}, .array = &array, .by = &who_, .where = at.where};
  if (!order_.in_this_launch(theirs)) {
    found.kind = bug::queue_race;
    found.what = formatted("{} {} {}, which {} {} from another queue, with no event between them",
                           actor_text(who_), verb(mine, writing), element,
                           actor_text(history::actor_of(theirs)), verb(theirs, they_wrote));
  } else {
    if (((mine | theirs) & how::through_in) != 0) found.kind = bug::in_is_written;
    found.what =
        formatted("in {}, {} {} {}, which {} {}", actor_text(who_), order_.iteration_text(mine),
                  verb(mine, writing), element, order_.iteration_text(theirs), verb(theirs, they_wrote));
  }
  throw describe(found);
}

void tracker::report_unwritten(const access& at) const {
  const allocation& array = *subjects_[at.subject].target;
  throw describe({.kind = bug::uninitialised_read,
                  .what = formatted("{} reads {}, which nothing has written", actor_text(who_),
                                    element_text(array, at.element)),
                  .array = &array,
                  .by = &who_,
                  .where = at.where});
}

}  // namespace heddle::detail::sim

namespace heddle::detail {

void start_watching() { sim::watching.store(true, std::memory_order_relaxed); }

void note_plain_loads() {
  if (sim::current != nullptr) sim::current->load_plainly();
}

void note_access(const void* element, element_traits traits, source_location where) {
  sim::tracker* running = sim::current;
  // On the host, taking an element's address is no bug. Using it is, and that faults.
  if (running == nullptr) return sim::expect_access(element, traits.size, where);
  running->note_access(static_cast<const std::byte*>(element), traits, where);
  if (!traits.read_only) note_team_access(element, traits.size, where);
}

void note_atomic(const void* address) {
  note_team_atomic();
  if (sim::current != nullptr) sim::current->note_atomic(static_cast<const std::byte*>(address));
}

}  // namespace heddle::detail
