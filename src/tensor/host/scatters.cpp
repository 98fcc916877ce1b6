#include "tensor/host/scatters.hpp"

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "heddle/kernel/atomic.hpp"
#include "tensor/host/loops.hpp"

namespace heddle::detail::fusion {
namespace {

tensors::dtype type_of(const program& work) { return work.steps[work.outputs[0].value].type; }

/// Of one output's cells in a copy. Whole cache lines keep the threads apart.
index_t padded_bytes(const program& work) {
  return (work.cells * static_cast<index_t>(size_of(type_of(work))) + 63) / 64 * 64;
}

/// Calls `store(offset, value)` for the values whose offsets are in `own`.
template <class Word, class Store>
void for_each_value(const index_t* offsets, const Word* values, index_t count, stretch own, bool is_choosy,
                    const Store store) {
  const auto is_own = [&](index_t k) {
    return static_cast<std::uint64_t>(offsets[k] - own.first) < static_cast<std::uint64_t>(own.count);
  };
  if (!is_choosy) {
    for (index_t k = 0; k < count; ++k) {
      if (is_own(k)) store(offsets[k], values[k]);
    }
    return;
  }
  // A branch for each would often be mispredicted.
  std::uint16_t chosen[tile_size];
  index_t found = 0;
  for (index_t k = 0; k < count; ++k) {
    chosen[found] = static_cast<std::uint16_t>(k);
    found += is_own(k) ? 1 : 0;
  }
  for (index_t k = 0; k < found; ++k) store(offsets[chosen[k]], values[chosen[k]]);
}

template <class Word>
void scatter_words(scattering how, Word* cells, const index_t* offsets, const Word* values, index_t count,
                   const scatter_target& to) {
  const auto each = [&](const auto& store) {
    for_each_value(offsets, values, count, to.own, to.shares == sharing::owners, store);
  };
  if constexpr (sizeof(Word) >= 4) {
    using whole = std::make_signed_t<Word>;
    auto* numbers = reinterpret_cast<whole*>(cells);
    if (to.shares == sharing::atomics) {
      // An atomic step waits for its cell before the next can start.
      each([&](index_t at, Word /*value*/) { __builtin_prefetch(cells + at, 1); });
      if (how == scattering::add)
        return each([&](index_t at, Word value) { atomic_ref{cells[at]} += value; });
      return each(
          [&](index_t at, Word value) { atomic_ref{numbers[at]}.fetch_max(static_cast<whole>(value)); });
    }
    if (how == scattering::add) return each([=](index_t at, Word value) { cells[at] += value; });
    if (how == scattering::maximum)
      return each(
          [&](index_t at, Word value) { numbers[at] = std::max(numbers[at], static_cast<whole>(value)); });
  }
  each([=](index_t at, Word value) { cells[at] = value; });
}

}  // namespace

std::size_t copy_bytes(const program& work) { return work.output_count * padded_bytes(work); }

void clear_copy(const program& work, std::byte* copy) {
  const std::size_t size = size_of(type_of(work));
  const std::uint64_t identity = work.scatters == scattering::add ? 0 : std::uint64_t{1} << (8 * size - 1);
  fill_elements(copy, identity, size, static_cast<index_t>(copy_bytes(work) / size));
}

void combine_copies(const program& work, const std::byte* copies, index_t count) {
  const vector_loop combine =
      loop_for(work.scatters == scattering::add ? tensors::op::add : tensors::op::maximum, type_of(work));
  for (index_t k = 0; k < count * work.output_count; ++k) {
    std::byte* cells = work.accesses[work.outputs[k % work.output_count].slot].data;
    combine(cells, cells, copies + k * padded_bytes(work), nullptr, work.cells);
  }
}

void scatter_block(const program& work, const std::byte* const* blocks, index_t count,
                   const scatter_target& to) {
  const auto* offsets = reinterpret_cast<const index_t*>(blocks[0]);
  for (int k = 0; k < work.output_count; ++k) {
    const output& each = work.outputs[k];
    std::byte* cells = to.copy != nullptr ? to.copy + k * padded_bytes(work) : work.accesses[each.slot].data;
    with_word(size_of(type_of(work)), [&]<class Word>(Word) {
      scatter_words(work.scatters, reinterpret_cast<Word*>(cells), offsets,
                    reinterpret_cast<const Word*>(blocks[k + 1]), count, to);
    });
  }
}

}  // namespace heddle::detail::fusion
