#include "heddle/detail/inspection.hpp"

#include <algorithm>
#include <cstring>
#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/base/internals.hpp"
#include "core/base/text.hpp"
#include "core/memory/closure_views.hpp"
#include "core/memory/mirror_index.hpp"
#include "core/memory/place.hpp"
#include "core/memory/snapshot.hpp"
#include "core/memory/transfers.hpp"
#include "core/queue/digest_file.hpp"
#include "core/queue/queue_state.hpp"
#include "core/queue/typed_inspection.hpp"
#include "os/process.hpp"
#include "support/formatted.hpp"

namespace heddle::detail {

// NOLINTBEGIN(misc-use-internal-linkage): `inspection::state`, which has linkage, holds them
enum class array_role : std::uint8_t { input, output, result, pointed_at };

struct inspected_array {
  region elements;
  indices<max_rank> lower;
  field_marks marks;
  array_role kind;
  std::string name;

  // These are set each time that the launch runs.
  std::optional<std::uint64_t> hash_before{};
  std::optional<snapshot> values_before{};
};

/// A graph keeps this, and looks again each time that it runs.
struct inspected_launch {
  const site& kernel;
  std::vector<inspected_array> arrays{};
};
// NOLINTEND(misc-use-internal-linkage)

namespace {

const bool traps_nan = os::is_switched_on("HEDDLE_TRAP_NAN");

/// On a CPU, a mirror is the caller's own memory, which no block holds.
std::shared_ptr<const mirrored_bytes> mirror_at(const void* address) {
  mirror_set found;
  find_mirrors(static_cast<const void*>(&address), sizeof address, found);
  return found.empty() ? nullptr : *found.begin();
}

/// The array or mirror that a word of a kernel points into. It has no elements if there is none.
region pointed_at(const void* address) {
  byte_range bytes{};
  if (const block* held = block_index::find(address)) {
    if (!held->is_table) bytes = {held->address, held->address + held->requested};
  } else if (const auto mirror = mirror_at(address)) {
    bytes = mirror->bytes;
  }
  return {.data = bytes.begin,
          .element_size = 1,
          .rank = 1,
          .extents = {static_cast<index_t>(bytes.size())},
          .strides = {1}};
}

snapshot look_at(queue_state& q, const inspected_array& array, source_location where) {
  q.drain(where);
  if (locate(array.elements.data, &q.device).kind == memory::host || q.device.synchronous())
    return {array.elements, array.marks};
  const byte_range span = span_of(array.elements);
  std::vector<std::byte> copied(span.size());
  q.copy(packed_copy(span.begin, copied.data(), std::ssize(copied), 1), where);
  q.drain(where);
  region near = array.elements;
  near.data = copied.data() + (static_cast<std::byte*>(array.elements.data) - span.begin);
  return {near, array.marks};
}

[[noreturn]] void report_nan(const queue_state& q, const site& kernel, const inspected_array& array,
                             index_t position) {
  const int rank = array.elements.rank;
  index_t index[max_rank];
  for (int d = rank - 1; d >= 0; position /= array.elements.extents[d--])
    index[d] = array.lower[d] + position % array.elements.extents[d];
  const std::string place =
      array.kind == array_role::result && count_of(array.elements) == 1
          ? "as its result"
          : formatted("to element {} of {}", index_text(rank, index),
                      quoted_or(array.name,
                                array.kind == array_role::result ? "its result" : "an array with no name"));
  throw error{errc::check_failed,
              formatted("{} on {} wrote a NaN {}", kernel_text(kernel), q.device.name, place),
              "HEDDLE_TRAP_NAN is set, so the first new NaN is an error.",
              {.where = kernel.where, .kernel = kernel.name, .array = array.name}};
}

void look_before(queue_state& q, const site& kernel, inspected_array& array) {
  if (array.kind == array_role::result || (array.kind == array_role::input && !wants_digest())) return;
  snapshot found = look_at(q, array, kernel.where);
  if (wants_digest()) array.hash_before = found.hash();
  if (traps_nan && array.kind != array_role::input && found.has_reals())
    array.values_before = std::move(found);
}

void look_after(queue_state& q, inspected_launch& launch) {
  std::vector<array_digest> digests;
  std::optional<std::pair<const inspected_array*, index_t>> nan;
  for (inspected_array& array : launch.arrays) {
    const std::string extents = list_text(array.elements.rank, array.elements.extents, " x ");
    digests.push_back({array.name,
                       array.kind == array_role::result       ? "result"
                       : array.kind == array_role::pointed_at ? ""
                                                              : extents,
                       array.hash_before, std::nullopt});
    if (array.kind == array_role::input) continue;
    const snapshot found = look_at(q, array, launch.kernel.where);
    const std::optional<snapshot> before = std::exchange(array.values_before, std::nullopt);
    if (wants_digest()) digests.back().after = found.hash();
    if (!traps_nan || nan) continue;
    if (const auto position = found.first_new_nan(before ? &*before : nullptr)) nan = {&array, *position};
  }
  if (wants_digest()) log_launch(launch.kernel, q.device.name, q.has_failed(), digests);
  // A kernel that was cut short has a better error on its way.
  if (nan && !q.has_failed()) report_nan(q, launch.kernel, *nan->first, nan->second);
}

/// Now, or whenever the graph that the queue is recording runs.
void in_queue_order(queue_state& q, const command& work) {
  const auto held = q.lock();
  q.keeps_commands() ? q.keep([work](queue_state& on) { in_queue_order(on, work); }) : work(q);
}

field_marks marks_of(tensors::dtype type, std::size_t size) {
  field_marks marks(size, plain_byte);
  switch (size_of(type) == size ? type : tensors::dtype::none) {
#define HEDDLE_ROW(name, number, T, family) \
  case tensors::dtype::name:                \
    mark_fields<T>(marks.data());           \
    break;
    HEDDLE_DETAIL_ELEMENT_TYPES(HEDDLE_ROW)
#undef HEDDLE_ROW
    default:
      break;
  }
  return marks;
}

thread_local inspection::state* open_inspection = nullptr;

}  // namespace

const bool is_inspecting = traps_nan || wants_digest();

struct inspection::state {
  queue_state& q;
  std::shared_ptr<inspected_launch> launch;
  int exceptions = std::uncaught_exceptions();

  void add(const region& elements, const index_t* lower, bool is_compound, array_role kind) const {
    add(elements, lower, marks_of(elements, is_compound), kind);
  }

  void add(const region& elements, const index_t* lower, field_marks marks, array_role kind) const {
    if (elements.data == nullptr || count_of(elements) == 0) return;
    inspected_array array{
        elements, {}, std::move(marks), kind, locate(elements.data, &q.device).name(elements.name)};
    if (const auto mirror = mirror_at(elements.data); mirror && array.name.empty()) array.name = mirror->name;
    for (int d = 0; lower != nullptr && d < elements.rank; ++d) array.lower[d] = lower[d];
    const std::size_t number = launch->arrays.size();
    launch->arrays.push_back(std::move(array));
    in_queue_order(
        q, [own = launch, number](queue_state& on) { look_before(on, own->kernel, own->arrays[number]); });
  }
};

void inspection::begin(const queue& q, std::string_view name, source_location where) {
  if (open_inspection != nullptr) return;
  queue_state& on = state_of(q);
  const auto held = on.lock(where);
  open_ = new state{on, std::make_shared<inspected_launch>(inspected_launch{on.site_for(name, where)})};
  open_inspection = open_;
}

void inspection::end() {
  const std::unique_ptr<state> done{open_};
  open_inspection = nullptr;
  if (std::uncaught_exceptions() > done->exceptions) return;
  in_queue_order(done->q, [own = done->launch](queue_state& on) { look_after(on, *own); });
}

void inspection::add(const region& elements, bool writes, const index_t* lower) const {
  open_->add(elements, lower, false, writes ? array_role::output : array_role::input);
}

void inspection::add_compound(const region& elements, bool writes) const {
  open_->add(elements, nullptr, true, writes ? array_role::output : array_role::input);
}

void inspection::add_result(const region& value, bool is_compound) const {
  open_->add(value, nullptr, is_compound, array_role::result);
}

void add_typed(const inspection& watch, const region& elements, tensors::dtype type, bool writes,
               const index_t* lower) {
  if (!watch.is_open()) return;
  open_inspection->add(elements, lower, marks_of(type, elements.element_size),
                       writes ? array_role::output : array_role::input);
}

void add_typed_result(const inspection& watch, const region& value, tensors::dtype type) {
  if (watch.is_open())
    open_inspection->add(value, nullptr, marks_of(type, value.element_size), array_role::result);
}

void inspection::add_all_in(const void* kernel, std::size_t size) const {
  std::vector<word> copied(size / sizeof(word));
  std::copy_n(static_cast<const std::byte*>(kernel), copied.size() * sizeof(word),
              reinterpret_cast<std::byte*>(copied.data()));
  for (std::span<const word> words{copied}; !words.empty();) {
    const std::optional<found_view> view = view_at(words);
    if (view) {
      open_->add(view->elements, view->lower, (view->mark & view_mark::compound) != 0,
                 (view->mark & view_mark::read_only) != 0 ? array_role::input : array_role::output);
    } else {
      open_->add(pointed_at(reinterpret_cast<const void*>(words[0])), nullptr, false, array_role::pointed_at);
    }
    words = words.subspan(view ? std::min(view->words, words.size()) : 1);
  }
}

}  // namespace heddle::detail
