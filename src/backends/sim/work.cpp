#include "backends/sim/work.hpp"

#include <algorithm>

#include "backends/sim/claims.hpp"
#include "backends/sim/faults.hpp"
#include "backends/sim/settings.hpp"
#include "backends/sim/tracker.hpp"
#include "core/queue/queue_state.hpp"
#include "core/transfer/host_copy.hpp"

namespace heddle::detail::sim {
namespace {

/// A longer loop runs in this many pieces, so that it still vectorises.
constexpr index_t most_plain_pieces = 8192;
/// The same for a loop with checked views, which can show races only between pieces.
constexpr index_t most_watched_pieces = shadow::most_elements;

/// One run of a kernel.
class launch : host_context {
 public:
  launch(const work& piece, tracker& accesses, shuffler& order)
      : host_context{.scratch = piece.scratch, .visit = visit_shuffled},
        task_{piece.task->task()},
        accesses_{accesses},
        order_{order},
        most_pieces_{std::ranges::any_of(piece.uses, &use::watched) ? most_watched_pieces
                                                                    : most_plain_pieces} {}

  void run() {
    const index_t grain = std::max<index_t>(divide_up(task_.count, most_pieces_), 1);
    order_.cover(0, task_.count, grain, [&](index_t first, index_t last) {
      accesses_.begin_unit(first);
      task_.run(task_.info.closure, first, last, *this);
      accesses_.end_unit();
    });
    if (task_.finish != nullptr) {
      accesses_.begin_finish();
      task_.finish(task_.info.closure, *this);
      accesses_.end_unit();
    }
    accesses_.conclude();
  }

 private:
  static void visit_shuffled(const host_context& context, index_t first, index_t last, index_t period,
                             piece_function piece, void* state) {
    const auto& self = static_cast<const launch&>(context);
    const index_t share = std::max<index_t>(self.most_pieces_ / std::max<index_t>(self.task_.count, 1), 1);
    const index_t grain = std::max<index_t>(divide_up(last - first, share), 1);
    const index_t row = std::max(period, grain);
    const tracker::phase running{self.accesses_};
    for (index_t begin = first; begin < last; begin += lesser(row, last - begin)) {
      self.order_.cover(begin, begin + lesser(row, last - begin), grain, [&](index_t from, index_t to) {
        self.accesses_.begin_item(from);
        piece(state, from, to);
        self.accesses_.end_item();
      });
    }
  }

  const host_task& task_;
  tracker& accesses_;
  shuffler& order_;
  index_t most_pieces_;
};

void run_transfer(const work& piece, tracker& accesses) {
  const transfer what = piece.is_fill ? as_copy(*piece.moved) : *piece.moved;
  copy_on_host(what, 0, what.count());
  for (const use& each : piece.uses) {
    if (each.watched) accesses.note_transfer(*each.target, what, each.on.writes);
  }
}

work begin_work(actor::role is, int device, const running_kernel& running) {
  work made;
  made.who = {.is = is, .device = device, .origin = running.kernel, .ticket = next_ticket()};
  made.running = running;
  return made;
}

}  // namespace

work kernel_work(int device, const host_job& job) {
  start_catching_faults();
  work made = begin_work(actor::role::kernel, device, job.running);
  made.task.emplace(*job.task);
  const task_info& info = job.task->info;
  const std::span closure{static_cast<std::byte*>(made.task->closure()), info.closure_size};
  made.uses = inspect_closure(closure.subspan(info.declared_bytes), made.swapped);
  add_declared({info.uses, info.use_count}, made.uses);
  made.scratch = job.scratch;
  if (allocation_ptr scratch = find_allocation(job.scratch))
    made.uses.push_back({.target = std::move(scratch), .on = {}, .shadows = nullptr});
  made.loses_device = settings().launches.blows();
  return made;
}

std::optional<work> transfer_work(int device, const transfer& what, bool is_fill) {
  work made = begin_work(actor::role::transfer, device, *what.origin);
  made.moved = what;
  made.is_fill = is_fill;
  const auto lock = lock_memory();
  for (const bool writes : {false, true}) {
    if (is_fill && !writes) continue;
    const strided& side = writes ? what.to : what.from;
    const allocation_ptr target = find_allocation(side.data);
    if (target == nullptr) continue;
    const footprint on = footprint_of(what, side, writes);
    for (const std::byte* edge : {on.bytes.begin, on.bytes.end - 1}) {
      if (const std::optional<finding> found = refusal(&made.who, *target, edge)) {
        made.running.queue->defer(std::make_exception_ptr(describe(*found)));
        return std::nullopt;
      }
    }
    // A fill of a large element comes in parts, which aren't elements.
    const bool whole_elements = what.element_size == target->element_size || !is_fill;
    made.uses.push_back(
        {.target = target, .on = on, .watched = whole_elements, .shadows = target->kept_shadows});
  }
  return made;
}

bool concerns_host(const work& piece) {
  return std::ranges::any_of(piece.uses, [](const use& each) { return each.target->kind != memory::device; });
}

void execute(const work& piece, window& device, shuffler& order, bool alone) {
  if (piece.reached) {
    *piece.reached = std::chrono::steady_clock::now();
    return;
  }
  device.admit(piece.who);
  stakeout host_accesses;
  const auto permitted = [&](const use& each) {
    return !refusal(&piece.who, *each.target, each.target->data);
  };
  std::vector<byte_range> written;
  {
    const auto lock = lock_memory();
    for (const use& each : piece.uses) {
      if (!permitted(each)) continue;
      device.open(each.target);
      if (!each.on.writes) continue;
      written.push_back(each.on.bytes);
      host_accesses.watch(each.target, piece.who);
      each.target->written_unseen |= !each.watched || !is_watching();
    }
  }
  tracker accesses{piece.who, piece.after};
  if (piece.task) {
    const task_info& info = piece.task->task().info;
    if (info.use_count > 0 || may_write_what_it_reads(info.closure, info.closure_size))
      accesses.load_plainly();
  }
  for (const use& each : piece.uses) {
    const auto writes_it = [&](const use& other) { return other.on.writes && other.target == each.target; };
    if (alone && std::ranges::none_of(piece.uses, writes_it)) accesses.assume_unchanging(*each.target);
  }
  run_as(piece.running,
         [&] { piece.task ? launch{piece, accesses, order}.run() : run_transfer(piece, accesses); });
  for (const byte_range& each : written) piece.swapped.unmask(each);
  host_accesses.conclude(piece.who);
}

}  // namespace heddle::detail::sim
