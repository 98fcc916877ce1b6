#include "text/launch.hpp"

#include <algorithm>
#include <cstring>
#include <new>

#include "core/base/internals.hpp"
#include "core/queue/typed_inspection.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/kernel/text/frames.hpp"
#include "heddle/kernel/view_checks.hpp"
#include "text/arguments.hpp"
#include "text/reach.hpp"

namespace heddle::detail::texts {
namespace {

/// Calls `f` with the box at its own rank.
template <int Rank = 1, class F>
auto with_rank(const any_box& range, const F& f) {
  if constexpr (Rank < max_text_rank) {
    if (range.rank > Rank) return with_rank<Rank + 1>(range, f);
  }
  indices<Rank> lower;
  indices<Rank> upper;
  for (int d = 0; d < Rank; ++d) {
    lower[d] = range.lower[d];
    upper[d] = range.upper[d];
  }
  return f(box<Rank>::between(lower, upper));
}

/// A closure is this, and then the arguments.
struct alignas(closure_alignment) header {
  const compiled_kernel* code;
  index_t n;
  index_t blocks;
  grid shape;
  alignas(index_t) std::byte frame[sizeof(scatter_frame<max_text_rank>)];

  void* argument(std::size_t k) const {
    return const_cast<std::byte*>(reinterpret_cast<const std::byte*>(this + 1)) + code->offsets[k];
  }
};

/// An address and a shape for each parameter, after the entry's own.
constexpr std::size_t most_addresses = 4 + 2 * most_parameters;

void run_on_host(const void* closure, index_t first, index_t last, const host_context& context) {
  auto& head = *const_cast<header*>(static_cast<const header*>(closure));
  void* addresses[most_addresses];
  addresses[0] = head.frame;
  addresses[1] = &head.n;
  for (std::size_t k = 0; k < head.code->offsets.size(); ++k) addresses[2 + k] = head.argument(k);
  head.code->on_host->run(addresses, first, last, context);
}

void finish_on_host(const void* closure, const host_context& context) {
  const auto& head = *static_cast<const header*>(closure);
  head.code->on_host->finish(head.frame, context);
}

int start_on_gpu(const void* closure, const native_context& context) {
  auto& head = *const_cast<header*>(static_cast<const header*>(closure));
  index_t first = 0;
  void* addresses[most_addresses];
  std::ranges::copy(
      std::initializer_list<void*>{head.frame, &head.n, &first, const_cast<native_context*>(&context)},
      addresses);
  for (std::size_t k = 0; k < head.code->offsets.size(); ++k) addresses[4 + k] = head.argument(k);
  if (head.blocks == 0) return jit::launch(*head.code->on_gpu, head.shape, addresses + 4, context);

  // Some cards count a grid's threads in 32 bits.
  const index_t most = index_t{0x7fffffff} / head.shape.threads[0];
  for (grid shape = head.shape; first < head.blocks; first += most) {
    shape.blocks[0] = static_cast<unsigned>(lesser(most, head.blocks - first));
    if (const int status = jit::launch(*head.code->on_gpu, shape, addresses, context); status != 0)
      return status;
  }
  return 0;
}

class closure {
 public:
  /// Each address is that of element `first`.
  closure(const launch& what, index_t n, index_t first = 0)
      : what_{what}, watch_{what.q, what.text.name, what.where} {
    std::memset(bytes_ + sizeof(header) + what.code.arrays_end, 0,
                what.code.values_end - what.code.arrays_end);  // Padding could hold an old pointer.
    head_ = new (bytes_) header;
    head_->code = &what.code;
    head_->n = n;
    head_->blocks = 0;
    for (std::size_t k = 0, slot = 0; k < what.arguments.size(); ++k) {
      const erased_argument& given = what.arguments[k];
      if (what.code.parameters[k].is_array == 0) {
        std::memcpy(head_->argument(slot++), given.data != nullptr ? given.data : given.small, given.bytes);
        continue;
      }
      const std::uintptr_t zeroth = reinterpret_cast<std::uintptr_t>(given.data) -
                                    static_cast<std::uintptr_t>(first) * what.code.parameters[k].size;
      std::memcpy(head_->argument(slot++), &zeroth, sizeof zeroth);
      if (what.wanted.each[k].rank > 0) put_shape(k, static_cast<index_t*>(head_->argument(slot++)));
      declare(k);
      if (watch_.is_open()) inspect(k);
    }
  }

  template <class Frame>
  void set_frame(const Frame& frame) {
    static_assert(sizeof frame <= sizeof head_->frame);
    std::memcpy(head_->frame, &frame, sizeof frame);
  }

  /// An array of the library's own, which the frame points into.
  void declare_own(void* memory) {
    uses_[use_count_++] = {static_cast<std::byte*>(memory), nullptr, true, false, false};
  }

  void declare_result(void* result) {
    declare_own(result);
    if (!watch_.is_open()) return;
    const type_facts& facts = what_.code.result;
    add_typed_result(watch_, {.data = result, .element_size = facts.size, .rank = 1, .extents = {1}},
                     type_of(facts));
  }

  void submit_to_host(index_t count, index_t alignment, std::size_t scratch_bytes = 0,
                      index_t reduced_indices = 0, bool is_timed = true) const {
    if (std::ranges::any_of(std::span{uses_, use_count_}, &memory_use::watched)) start_watching();
    submit(what_.q, host_task{.info = info(scratch_bytes),
                              .run = run_on_host,
                              .finish = scratch_bytes > 0 ? finish_on_host : nullptr,
                              .count = count,
                              .alignment = alignment,
                              .cost = is_timed ? &what_.code.cost : nullptr,
                              .reduced_indices = reduced_indices,
                              .value_size = what_.code.result.size});
  }

  /// No `blocks` means the whole of `shape`, for a kernel of the user's own.
  void submit_to_gpu(index_t blocks, const grid& shape, std::size_t scratch_bytes = 0) const {
    head_->blocks = blocks;
    head_->shape = shape;
    submit(what_.q, native_task{.info = info(scratch_bytes), .launch = start_on_gpu});
  }

 private:
  /// As an `array_shape`.
  void put_shape(std::size_t k, index_t* words) const {
    const erased_argument& given = what_.arguments[k];
    const type_facts& parameter = what_.code.parameters[k];
    const any_box bounds = bounds_of(given, parameter).value_or(0);
    const int rank = what_.wanted.each[k].rank;
    for (int d = 0; d < rank; ++d) {
      words[d] = bounds.lower[d];
      words[rank + d] = bounds.upper[d];
      words[2 * rank + d] = parameter.rank > 0 && given.bounds.rank > 0 ? given.strides[d] : 1;
    }
  }

  void declare(std::size_t k) {
    const erased_argument& given = what_.arguments[k];
    if (given.data == nullptr || given.bytes == 0) return;
    const bool is_sized = given.bytes != erased_argument::unknown_size;
    const byte_range bytes =
        is_sized ? span_of(given)
                 : byte_range{static_cast<std::byte*>(const_cast<void*>(given.data)), nullptr};
    const bool is_watched = what_.wanted.each[k].is_checked && what_.q.policy() == policy::sim;
    uses_[use_count_++] = {bytes.begin, bytes.end, what_.code.parameters[k].is_const == 0,
                           is_sized && !given.has_gaps, is_watched};
  }

  void inspect(std::size_t k) const {
    const erased_argument& given = what_.arguments[k];
    if (given.bytes == erased_argument::unknown_size) return watch_.add_all_in(given.data);
    const type_facts& parameter = what_.code.parameters[k];
    const bool has_shape = given.bounds.rank > 0 && given.element_size == parameter.size;
    const std::size_t size = std::max<std::size_t>(parameter.size, 1);
    region elements{.data = const_cast<void*>(given.data),
                    .element_size = size,
                    .rank = 1,
                    .extents = {static_cast<index_t>(given.bytes / size)},
                    .strides = {static_cast<index_t>(size)}};
    if (has_shape) elements = shaped_region_of(given);
    elements.name = what_.text.shown_name(k);
    add_typed(watch_, elements, type_of(parameter), parameter.is_const == 0,
              has_shape ? given.bounds.lower : nullptr);
  }

  task_info info(std::size_t scratch_bytes) const {
    return {.closure = bytes_,
            .closure_size = sizeof(header) + what_.code.values_end,
            .scratch_bytes = scratch_bytes,
            .name = what_.text.name,
            .where = what_.where,
            .uses = uses_,
            .use_count = use_count_,
            .declared_bytes = sizeof(header) + what_.code.arrays_end};
  }

  const launch& what_;
  inspection watch_;
  header* head_;
  memory_use uses_[most_parameters + 1];
  std::size_t use_count_ = 0;
  alignas(
      header) std::byte bytes_[sizeof(header) + most_argument_bytes +
                               most_parameters * (sizeof(array_shape<max_text_rank>) + closure_alignment)];
};

constexpr grid usual_block{{1, 1, 1}, {default_block_size, 1, 1}, 0};

template <pace Pace, int Rank>
index_t set_tiles(closure& packed, const box<Rank>& bounds) {
  const auto shape = tiled_shape<Rank, Pace>::over(bounds);
  packed.set_frame(shape);
  return shape.blocks();
}

}  // namespace

bool suits_tiles(const any_box& range) {
  return with_rank(range, []<int Rank>(const box<Rank>& bounds) {
    if constexpr (Rank > 1) return tiled_shape<Rank, pace::rolled>::suits(bounds);
    return false;
  });
}

void launch::loop(const any_box& range, index_t n) const {
  if (range.size() == 0) return;
  closure packed{*this, n, wanted.frame == frame::pipeline ? range.lower[0] : 0};
  with_rank(range, [&]<int Rank>(const box<Rank>& bounds) {
    const simple_shape<Rank> all{bounds.size(), default_block_size, numbered_box<Rank>{bounds}};
    if (code.on_host != nullptr) {
      packed.set_frame(all.range);
      return packed.submit_to_host(all.size, 64);
    }
    if constexpr (Rank > 1) {
      // The paces that take eight steps have one shape.
      if (wanted.frame == frame::tiled)
        return packed.submit_to_gpu(wanted.pace == pace::together ? set_tiles<pace::together>(packed, bounds)
                                                                  : set_tiles<pace::rolled>(packed, bounds),
                                    usual_block);
    }
    if (!wanted.batched) {
      packed.set_frame(all);
      return packed.submit_to_gpu(all.blocks(), usual_block);
    }
    const auto shape = batched_shape<Rank>::over(all);
    packed.set_frame(shape);
    packed.submit_to_gpu(shape.blocks(), usual_block);
  });
}

void launch::reduce(const any_box& range, void* result) const {
  closure packed{*this, range.size()};
  const reduction_plan plan{range.size()};
  with_rank(range, [&]<int Rank>(const box<Rank>& bounds) {
    packed.set_frame(reduction_frame<Rank>{numbered_box<Rank>{bounds}, plan, result});
  });
  packed.declare_result(result);
  const std::size_t scratch_bytes = plan.chunks > 1 ? plan.chunks * code.result.size : 0;
  code.on_host != nullptr ? packed.submit_to_host(plan.chunks, 1, scratch_bytes, plan.size)
                          : packed.submit_to_gpu(plan.chunks, usual_block, scratch_bytes);
}

team_layout layout_for(const queue& q, const any_box& teams, const team_options& options,
                       argument_span arguments) {
  return team_layout::choose(teams.size(), options.scratch_bytes, options.block_size,
                             q.policy() == policy::cuda, [&] {
                               std::size_t most = 0;
                               // NOLINTNEXTLINE(modernize-loop-convert): only a subscript shows the insides
                               for (std::size_t k = 0; k < arguments.size(); ++k) {
                                 const erased_argument& given = arguments[k];
                                 if (given.element_size > 0 && given.bytes != erased_argument::unknown_size)
                                   most = std::max(most, given.bytes / given.element_size);
                               }
                               return static_cast<index_t>(most);
                             });
}

void launch::teams(const any_box& range, const team_layout& layout) const {
  if (range.size() == 0) return;
  closure packed{*this, range.size()};
  with_rank(range, [&]<int Rank>(const box<Rank>& bounds) {
    packed.set_frame(team_shape<Rank>{numbered_box<Rank>{bounds}, layout});
  });
  if (code.on_host != nullptr) return packed.submit_to_host(range.size(), 1);
  // A block of warps must be whole, which every kernel has the registers for.
  const auto threads = static_cast<unsigned>(lesser(layout.block_size(), code.on_gpu->loaded.max_block_size));
  packed.submit_to_gpu(layout.blocks(), {{1, 1, 1}, {threads, 1, 1}, layout.shared_bytes()});
}

void launch::scatter(const any_box& range, const scatter_plan& plan, const scatter_state& state,
                     std::size_t scratch_bytes) const {
  closure packed{*this, range.size()};
  packed.declare_own(state.sums.largest);
  const team_layout layout{plan.teams, scratch_bytes, plan.team_size, 1};
  with_rank(range, [&]<int Rank>(const box<Rank>& bounds) {
    packed.set_frame(scatter_frame<Rank>{numbered_box<Rank>{bounds},
                                         state,
                                         plan,
                                         plan.teams > 0 ? plan.share_of(bounds.size()) : 0,
                                         {numbered_box<1>{plan.teams}, layout}});
  });
  // Each row has a thread, however short it was the last time.
  if (code.on_host != nullptr)
    return packed.submit_to_host(plan.has_rows() ? plan.copies : range.size(), 1, 0, 0, !plan.has_rows());
  const auto threads = static_cast<unsigned>(lesser(plan.team_size, code.on_gpu->loaded.max_block_size));
  packed.submit_to_gpu(plan.teams, {{1, 1, 1}, {threads, 1, 1}, scratch_bytes});
}

void launch::whole(const grid& shape) const {
  if (shape.blocks[0] > 0 && shape.blocks[1] > 0 && shape.blocks[2] > 0)
    closure{*this, 0}.submit_to_gpu(0, shape);
}

}  // namespace heddle::detail::texts
