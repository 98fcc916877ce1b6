#include "backends/sim/decoys.hpp"

#include <cstring>
#include <map>

#include "backends/sim/memory.hpp"
#include "core/os.hpp"

namespace heddle::detail::sim {
namespace {

// Linux puts stacks, heaps and libraries here. Lower words are far likelier to be sizes.
constexpr std::uintptr_t lowest_pointer = std::uintptr_t{1} << 46U;
constexpr std::uintptr_t highest_pointer = std::uintptr_t{1} << 48U;

/// A decoy differs from its original only in the upper half. So a small number, followed by padding that
/// holds the rest of an old pointer, keeps its value.
constexpr std::uintptr_t zone_size = std::uintptr_t{1} << 32U;

/// How far from a captured pointer a stored one is still taken to come from it.
constexpr std::uintptr_t reach = std::uintptr_t{1} << 24U;

/// The closed zone for each zone of host addresses, both by number. The memory lock guards it.
std::map<std::uintptr_t, std::uintptr_t>& zones() {
  static auto* const all = new std::map<std::uintptr_t, std::uintptr_t>;
  return *all;
}

}  // namespace

std::uintptr_t decoys::disguise(std::uintptr_t word) {
  if (word < lowest_pointer || word >= highest_pointer || !os::is_live_data(reinterpret_cast<void*>(word)))
    return word;
  const auto lock = lock_memory();
  auto zone = zones().find(word / zone_size);
  if (zone == zones().end()) {
    const auto closed = reinterpret_cast<std::uintptr_t>(os::reserve_addresses(2 * zone_size));
    if (closed == 0) return word;
    zone = zones().emplace(word / zone_size, closed / zone_size + 1).first;
  }
  return swaps_.emplace_back(swap{word, zone->second * zone_size + word % zone_size}).decoy;
}

void decoys::unmask(const byte_range& memory) const {
  constexpr std::size_t size = sizeof(std::uintptr_t);
  std::byte* first = memory.begin + (size - reinterpret_cast<std::uintptr_t>(memory.begin) % size) % size;
  for (const swap& each : swaps_) {
    for (std::byte* at = first; at + size <= memory.end; at += size) {
      std::uintptr_t word = 0;
      std::memcpy(&word, at, size);
      if (word - each.decoy + reach >= 2 * reach) continue;
      word += each.original - each.decoy;
      std::memcpy(at, &word, size);
    }
  }
}

const void* behind_decoy(const void* address) {
  const auto lock = lock_memory();
  const auto word = reinterpret_cast<std::uintptr_t>(address);
  for (const auto& [host, closed] : zones()) {
    if (closed == word / zone_size) return reinterpret_cast<const void*>(host * zone_size + word % zone_size);
  }
  return nullptr;
}

}  // namespace heddle::detail::sim
