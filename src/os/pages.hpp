// Reserving, protecting and remapping pages, for `sim`.
#pragma once

#include <cstddef>
#include <cstdint>

namespace heddle::os {

std::size_t page_size();
enum class protection : std::uint8_t { closed, read_only, open };
/// Applies to every page that the bytes touch.
bool protect(const void* begin, std::size_t bytes, protection allowed);
/// Closed addresses with no memory behind them, or null. Given `at`, they replace what was there.
std::byte* reserve_addresses(std::size_t bytes, void* at = nullptr);
/// Faults the pages in with one call, which is quicker than touching each.
void populate(void* pages, std::size_t bytes);

/// Memory without an address, of which any part can be mapped any number of times. It is never closed.
class memory_file {
 public:
  memory_file();
  bool resize(std::size_t bytes) const;
  /// Gives these bytes' memory back to the system.
  void discard(std::size_t offset, std::size_t bytes) const;
  /// Maps open pages in place of what was at `at`.
  bool map(void* at, std::size_t offset, std::size_t bytes) const;

 private:
  int descriptor_;
};

/// Whether the address is in memory that the process has used, other than its code and constants.
bool is_live_data(const void* address);

}  // namespace heddle::os
