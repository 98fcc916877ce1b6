#include "tensor/host/tiles.hpp"

#include <algorithm>
#include <utility>

#include "heddle/kernel/indexing.hpp"

namespace heddle::detail::fusion {
namespace {

/// One side of a patch, with the strides of two layouts along it.
struct side {
  index_t count;
  index_t from;
  index_t to;
};

template <class Word>
void copy_patch(const Word* from, Word* to, side slow, side fast) {
  if (fast.count < 8 && slow.count > fast.count) std::swap(slow, fast);
  for (index_t line = 0; line < slow.count; ++line, from += slow.from, to += slow.to) {
    if (fast.to == 1 && fast.from == 0) {
      std::fill_n(to, fast.count, *from);
    } else if (fast.to == 1 && fast.from == 1) {
      std::copy_n(from, fast.count, to);
    } else if (fast.to == 1 && fast.from == 2) {  // The parts of complex numbers.
      for (index_t k = 0; k < fast.count; ++k) to[k] = from[2 * k];
    } else {
#pragma GCC unroll 4
      for (index_t k = 0; k < fast.count; ++k) to[k * fast.to] = from[k * fast.from];
    }
  }
}

side reversed(side of) { return {of.count, of.to, of.from}; }

}  // namespace

void fill_elements(std::byte* to, std::uint64_t bits, std::size_t size, index_t count) {
  with_word(size, [&]<class Word>(Word) {
    std::fill_n(reinterpret_cast<Word*>(to), count, static_cast<Word>(bits));
  });
}

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): only the program's accesses are filled in
tile_mover::tile_mover(const program& work) : work_{work}, is_across_{work.walks == traversal::across} {
  const auto describe = [&](group& made, int first, int end) {
    made.first = first;
    made.end = end;
    for (int a = 0; a < work.access_count; ++a) {
      const index_t* strides = work.accesses[a].strides;
      made.stride[a] = first < end ? strides[end - 1] : 0;
      made.is_even[a] = true;
      for (int d = first; d + 1 < end; ++d)
        made.is_even[a] &= strides[d] == strides[d + 1] * work.extents[d + 1];
    }
  };
  describe(rows_, 0, work.split);
  describe(columns_, work.split, work.rank);
}

/// Calls `f(done, offset, count)` for each run of the stretch whose offsets rise by the group's stride.
template <class F>
void tile_mover::for_each_run(const group& within, int slot, stretch part, const F& f) const {
  if (within.is_even[slot]) return f(index_t{0}, part.first * within.stride[slot], part.count);
  const index_t* strides = work_.accesses[slot].strides;
  const int last = within.end - 1;
  index_t index[most_dimensions];
  index_t offset = 0;
  for (int d = last; d >= within.first; --d) {
    index[d] = d > within.first ? part.first % work_.extents[d] : part.first;
    if (d > within.first) part.first /= work_.extents[d];
    offset += index[d] * strides[d];
  }
  for (index_t done = 0; done < part.count;) {
    const index_t run = lesser(part.count - done, work_.extents[last] - index[last]);
    f(done, offset, run);
    done += run;
    index[last] += run;
    offset += run * strides[last];
    for (int d = last; d > within.first && index[d] == work_.extents[d]; --d) {
      offset += strides[d - 1] - index[d] * strides[d];
      index[d] = 0;
      ++index[d - 1];
    }
  }
}

/// Calls `f(offset, place in the block, slow, fast)`, with sides that lead from memory to the block.
template <class F>
void tile_mover::for_each_patch(int slot, const tile& part, const F& f) const {
  const group& slow = is_across_ ? columns_ : rows_;
  const group& fast = is_across_ ? rows_ : columns_;
  const stretch line = is_across_ ? part.rows : part.columns;
  for_each_run(slow, slot, is_across_ ? part.columns : part.rows,
               [&](index_t lines_done, index_t start, index_t lines) {
                 for_each_run(fast, slot, line, [&](index_t done, index_t offset, index_t count) {
                   f(start + offset, lines_done * line.count + done,
                     side{lines, slow.stride[slot], line.count}, side{count, fast.stride[slot], 1});
                 });
               });
}

std::byte* tile_mover::in_place(int slot, const tile& part, std::size_t size) const {
  std::byte* found = nullptr;
  if ((is_across_ ? rows_ : columns_).stride[slot] != 1) return found;
  for_each_patch(slot, part, [&](index_t offset, index_t /*place*/, side slow, side fast) {
    if (slow.count * fast.count == part.size() && (slow.count == 1 || slow.from == slow.to))
      found = work_.accesses[slot].data + offset * static_cast<index_t>(size);
  });
  return found;
}

void tile_mover::load(int slot, const tile& part, std::size_t size, std::byte* block) const {
  with_word(size, [&]<class Word>(Word) {
    const auto* memory = reinterpret_cast<const Word*>(work_.accesses[slot].data);
    for_each_patch(slot, part, [&](index_t offset, index_t place, side slow, side fast) {
      copy_patch(memory + offset, reinterpret_cast<Word*>(block) + place, slow, fast);
    });
  });
}

void tile_mover::store(int slot, const tile& part, std::size_t size, const std::byte* block,
                       index_t ahead) const {
  with_word(size, [&]<class Word>(Word) {
    auto* memory = reinterpret_cast<Word*>(work_.accesses[slot].data) + ahead;
    for_each_patch(slot, part, [&](index_t offset, index_t place, side slow, side fast) {
      copy_patch(reinterpret_cast<const Word*>(block) + place, memory + offset, reversed(slow),
                 reversed(fast));
    });
  });
}

void tile_mover::list_offsets(int slot, const tile& part, index_t* block) const {
  for_each_patch(slot, part, [&](index_t offset, index_t place, side slow, side fast) {
    for (index_t line = 0; line < slow.count; ++line, offset += slow.from, place += slow.to) {
      for (index_t k = 0; k < fast.count; ++k) block[place + k] = offset + k * fast.from;
    }
  });
}

void tile_mover::spread(const std::byte* values, const tile& part, std::size_t size, std::byte* block) const {
  const side rows{part.rows.count, 1, is_across_ ? 1 : part.columns.count};
  const side columns{part.columns.count, 0, is_across_ ? part.rows.count : 1};
  with_word(size, [&]<class Word>(Word) {
    copy_patch(reinterpret_cast<const Word*>(values), reinterpret_cast<Word*>(block),
               is_across_ ? columns : rows, is_across_ ? rows : columns);
  });
}

}  // namespace heddle::detail::fusion
