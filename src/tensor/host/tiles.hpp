// Moving a patch of a program's positions between memory and a block that lies side by side.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tensor/program.hpp"

namespace heddle::detail::fusion {

/// The most positions in a tile, so that the values of its steps stay in cache.
inline constexpr index_t tile_size = 512;

/// The most lanes that one fold has for a group of rows.
inline constexpr index_t most_lanes = 64 * tile_size;
/// The memory for them. An odd number of cache lines keeps two of these out of one cache set.
inline constexpr std::size_t room_bytes = most_lanes * sizeof(std::uint64_t) + std::size_t{5} * 64;

struct stretch {
  index_t first;
  index_t count;
};

/// In a block, its positions go row by row, or column by column if the program walks `across`.
struct tile {
  index_t size() const { return rows.count * columns.count; }

  stretch rows;
  stretch columns;
};

/// Calls `f` with an unsigned integer of this size.
template <class F>
void with_word(std::size_t size, const F& f) {
  if (size == 1) return f(std::uint8_t{});
  if (size == 2) return f(std::uint16_t{});
  if (size == 4) return f(std::uint32_t{});
  f(std::uint64_t{});
}

/// Sets `count` elements of `size` bytes to the low bytes of `bits`.
void fill_elements(std::byte* to, std::uint64_t bits, std::size_t size, index_t count);

class tile_mover {
 public:
  explicit tile_mover(const program& work);

  /// The address of the tile's elements if they already lie as a block does, or null.
  std::byte* in_place(int slot, const tile& part, std::size_t size) const;
  void load(int slot, const tile& part, std::size_t size, std::byte* block) const;
  /// `ahead` is added to every offset.
  void store(int slot, const tile& part, std::size_t size, const std::byte* block, index_t ahead = 0) const;
  void list_offsets(int slot, const tile& part, index_t* block) const;
  /// Repeats each row's value for all its columns.
  void spread(const std::byte* values, const tile& part, std::size_t size, std::byte* block) const;

 private:
  /// The dimensions of the rows, or of the columns.
  struct group {
    int first;
    int end;
    /// For each access, whether one stride leads through them all.
    bool is_even[most_accesses];
    index_t stride[most_accesses];
  };

  template <class F>
  void for_each_run(const group& within, int slot, stretch part, const F& f) const;
  template <class F>
  void for_each_patch(int slot, const tile& part, const F& f) const;

  const program& work_;
  bool is_across_;
  group rows_;
  group columns_;
};

}  // namespace heddle::detail::fusion
