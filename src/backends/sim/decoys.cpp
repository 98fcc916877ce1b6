#include "backends/sim/decoys.hpp"

#include <cstring>

#include "os/pages.hpp"

namespace heddle::detail::sim {
namespace {

// Linux puts stacks, heaps and libraries here. Lower words are far likelier to be sizes.
constexpr std::uintptr_t lowest_pointer = std::uintptr_t{1} << 46U;
constexpr std::uintptr_t highest_pointer = std::uintptr_t{1} << 48U;

/// A decoy is its original with these two bytes on top, which no address has. Nor does likely data, which
/// `unmask` would change: the upper half is near the largest `int`, or an odd NaN. And a small number,
/// followed by padding that holds the rest of an old pointer, keeps its value.
constexpr std::uintptr_t mark = std::uintptr_t{0x7ff9} << 48U;

/// How far from a captured pointer a stored one is still taken to come from it.
constexpr std::uintptr_t reach = std::uintptr_t{1} << 24U;

}  // namespace

std::uintptr_t decoys::disguise(std::uintptr_t word) {
  if (word < lowest_pointer || word >= highest_pointer || !os::is_live_data(reinterpret_cast<void*>(word)))
    return word;
  return handed_out_.emplace_back(word + mark);
}

void decoys::unmask(const byte_range& memory) const {
  constexpr std::size_t size = sizeof(std::uintptr_t);
  std::byte* first = memory.begin + (size - reinterpret_cast<std::uintptr_t>(memory.begin) % size) % size;
  for (const std::uintptr_t decoy : handed_out_) {
    for (std::byte* at = first; at + size <= memory.end; at += size) {
      std::uintptr_t word = 0;
      std::memcpy(&word, at, size);
      if (word - decoy + reach >= 2 * reach) continue;
      word -= mark;
      std::memcpy(at, &word, size);
    }
  }
}

const void* behind_decoy(const void* address) {
  const auto word = reinterpret_cast<std::uintptr_t>(address);
  const std::uintptr_t original = word % highest_pointer;
  // AArch64 leaves out the top byte of a faulting address.
  const bool marked = word - original == mark || word - original == mark << 8U >> 8U;
  return marked ? reinterpret_cast<const void*>(original) : nullptr;
}

}  // namespace heddle::detail::sim
