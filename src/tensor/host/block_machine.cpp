#include "tensor/host/block_machine.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

#include "heddle/kernel/indexing.hpp"

namespace heddle::detail::fusion {
namespace {

/// One more cache line keeps the same element of two steps out of one cache set.
struct alignas(64) room {
  std::byte bytes[block_machine::block * sizeof(std::uint64_t) + 64];
};

room* rooms_of_thread() {
  // A static object's destructor may use tensors after the thread's own objects have gone.
  thread_local room* rooms = nullptr;
  struct freer {
    ~freer() { delete[] std::exchange(rooms, nullptr); }
  };
  thread_local const freer at_thread_exit;
  if (rooms == nullptr) rooms = new room[most_steps];
  return rooms;
}

/// Calls `f` with an unsigned integer of this size.
template <class F>
void with_word(std::size_t size, const F& f) {
  if (size == 1) return f(std::uint8_t{});
  if (size == 2) return f(std::uint16_t{});
  if (size == 4) return f(std::uint32_t{});
  f(std::uint64_t{});
}

bool has_inputs(const step& each) { return each.does == action::gather || each.does >= action::convert; }

template <class Word>
void copy_run(const Word* from, index_t from_stride, Word* to, index_t to_stride, index_t count) {
  if (from_stride == 0 && to_stride == 1) {
    std::fill_n(to, count, *from);
  } else {
    for (index_t k = 0; k < count; ++k) to[k * to_stride] = from[k * from_stride];
  }
}

}  // namespace

void fill_elements(std::byte* to, std::uint64_t bits, std::size_t size, index_t count) {
  with_word(size, [&]<class Word>(Word) {
    std::fill_n(reinterpret_cast<Word*>(to), count, static_cast<Word>(bits));
  });
}

block_machine::block_machine(const program& work) : work_{work} {
  int last_use[most_steps];
  for (int s = 0; s < work.step_count; ++s) {
    last_use[s] = most_steps;
    for (const int input : work.steps[s].inputs) {
      if (has_inputs(work.steps[s]) && input != work.value && input != work.offset) last_use[input] = s;
    }
  }

  // Constants take rooms from the top, since they are filled once. Other steps take the lowest that is free.
  room* rooms = rooms_of_thread();
  int next_constant = most_steps;
  int number[most_steps];
  std::uint64_t taken = 0;
  for (int s = 0; s < work.step_count; ++s) {
    const step& each = work.steps[s];
    number[s] = each.does == action::constant ? --next_constant : std::countr_one(taken);
    values_[s] = room_[s] = rooms[number[s]].bytes;
    taken |= std::uint64_t{1} << number[s];
    for (const int input : each.inputs) {
      const bool ends =
          has_inputs(each) && last_use[input] == s && work.steps[input].does != action::constant;
      if (ends) taken &= ~(std::uint64_t{1} << number[input]);
    }
    if (each.does == action::constant) {
      fill_elements(room_[s], work.constants[each.slot], size_of(each.type), lesser(block, work.size));
    } else if (each.does == action::compute) {
      loops_[s] = loop_for(static_cast<tensors::op>(each.slot), each.from);
    } else if (each.does >= action::convert) {
      loops_[s] = loop_for(each.does == action::convert ? each.from : each.type, each.type);
    }
  }

  for (int a = 0; a < work.access_count; ++a) {
    is_flat_[a] = true;
    index_t expected = 1;
    for (int d = work.rank - 1; d >= 0; expected *= work.extents[d--]) {
      is_flat_[a] &= work.extents[d] == 1 || work.accesses[a].strides[d] == expected;
    }
  }
}

template <class F>
void block_machine::for_each_run(const access& through, index_t first, index_t count, const F& f) const {
  const int last = work_.rank - 1;
  index_t index[most_dimensions];
  index_t offset = 0;
  for (int d = last; d >= 0; --d) {
    index[d] = d > 0 ? first % work_.extents[d] : first;
    if (d > 0) first /= work_.extents[d];
    offset += index[d] * through.strides[d];
  }
  for (index_t done = 0; done < count;) {
    const index_t run = lesser(count - done, work_.extents[last] - index[last]);
    f(done, offset, through.strides[last], run);
    done += run;
    index[last] += run;
    offset += run * through.strides[last];
    for (int d = last; d > 0 && index[d] == work_.extents[d]; --d) {
      offset += through.strides[d - 1] - index[d] * through.strides[d];
      index[d] = 0;
      ++index[d - 1];
    }
  }
}

std::byte* block_machine::in_place(int slot, index_t first, index_t count, std::size_t size) const {
  const access& through = work_.accesses[slot];
  const auto at = [&](index_t offset) { return through.data + offset * static_cast<index_t>(size); };
  if (is_flat_[slot]) return at(first);
  const index_t width = work_.extents[work_.rank - 1];
  if (through.strides[work_.rank - 1] != 1 || first % width + count > width) return nullptr;
  std::byte* found = nullptr;
  for_each_run(through, first, 1, [&](index_t, index_t offset, index_t, index_t) { found = at(offset); });
  return found;
}

const std::byte* block_machine::evaluate(index_t first, index_t count, std::byte* destination) {
  for (int s = 0; s < work_.step_count; ++s) {
    const step& each = work_.steps[s];
    if (each.does == action::constant) continue;
    std::byte* to = s == work_.value && destination != nullptr ? destination : room_[s];
    values_[s] = to;
    if (each.does >= action::convert) {
      loops_[s](to, values_[each.inputs[0]], values_[each.inputs[1]], values_[each.inputs[2]], count);
      continue;
    }
    const access& through = work_.accesses[each.slot];
    if (each.does == action::position) {
      for_each_run(through, first, count, [&](index_t done, index_t offset, index_t stride, index_t run) {
        for (index_t k = 0; k < run; ++k) reinterpret_cast<index_t*>(to)[done + k] = offset + k * stride;
      });
      continue;
    }
    const std::byte* found =
        each.does == action::load ? in_place(each.slot, first, count, size_of(each.type)) : nullptr;
    if (found != nullptr) {
      values_[s] = found;
      continue;
    }
    with_word(size_of(each.type), [&]<class Word>(Word) {
      const auto* from = reinterpret_cast<const Word*>(through.data);
      auto* words = reinterpret_cast<Word*>(to);
      if (each.does == action::gather) {
        const auto* offsets = reinterpret_cast<const index_t*>(values_[each.inputs[0]]);
        for (index_t k = 0; k < count; ++k) words[k] = from[offsets[k]];
      } else {
        for_each_run(through, first, count, [&](index_t done, index_t offset, index_t stride, index_t run) {
          copy_run(from + offset, stride, words + done, 1, run);
        });
      }
    });
  }
  return values_[work_.value];
}

void block_machine::store(index_t first, index_t last) {
  const std::size_t size = size_of(work_.type());
  const index_t width = work_.extents[work_.rank - 1];
  for (index_t count = 0; first < last; first += count) {
    count = lesser(block, last - first);
    // A block that stays within a long row needs no copies of its operands.
    if (work_.rank > 1 && width >= 64) count = lesser(count, width - first % width);
    std::byte* destination = work_.offset < 0 ? in_place(0, first, count, size) : nullptr;
    const std::byte* values = evaluate(first, count, destination);
    if (values == destination) continue;
    with_word(size, [&]<class Word>(Word) {
      const auto* from = reinterpret_cast<const Word*>(values);
      auto* to = reinterpret_cast<Word*>(work_.accesses[0].data);
      if (destination != nullptr) {
        std::copy_n(from, count, reinterpret_cast<Word*>(destination));
      } else if (work_.offset >= 0) {
        const auto* offsets = reinterpret_cast<const index_t*>(values_[work_.offset]);
        for (index_t k = 0; k < count; ++k) {
          if (offsets[k] != nowhere) to[offsets[k]] = from[k];
        }
      } else {
        for_each_run(work_.accesses[0], first, count,
                     [&](index_t done, index_t offset, index_t stride, index_t run) {
                       copy_run(from + done, 1, to + offset, stride, run);
                     });
      }
    });
  }
}

}  // namespace heddle::detail::fusion
