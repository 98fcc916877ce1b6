// Random orders that depend on the seed alone, and not on the standard library.
#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "heddle/kernel/indexing.hpp"

namespace heddle::detail::sim {

class shuffler {
 public:
  explicit shuffler(std::uint64_t seed) : state_{seed} {}

  /// A number in [0, bound), for a bound below 2^32.
  std::size_t below(std::size_t bound) {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;  // Knuth's 64-bit congruential generator.
    return (state_ >> 32U) * bound >> 32U;
  }

  /// Covers [first, last) with calls to `piece(begin, end)` of `grain` indices each. Blocks of pieces come in
  /// a random order, and so do the pieces of a block, which keeps the caches of some use.
  template <class Piece>
  void cover(index_t first, index_t last, index_t grain, const Piece& piece) {
    const index_t pieces = divide_up(last - first, grain);
    const auto cover_block = [&](index_t block) {
      std::array<std::uint8_t, block_size> room;
      const std::span order{room.data(),
                            static_cast<std::size_t>(lesser(block_size, pieces - block * block_size))};
      permute(order);
      for (const index_t k : order) {
        const index_t begin = first + (block * block_size + k) * grain;
        piece(begin, begin + lesser(grain, last - begin));
      }
    };
    if (pieces <= block_size) return cover_block(0);
    std::vector<std::uint32_t> blocks(static_cast<std::size_t>(divide_up(pieces, block_size)));
    permute(std::span{blocks});
    for (const index_t block : blocks) cover_block(block);
  }

 private:
  static constexpr index_t block_size = 256;

  template <class T>
  void permute(std::span<T> order) {
    for (std::size_t i = 0; i < order.size(); ++i) {
      order[i] = static_cast<T>(i);
      std::swap(order[i], order[below(i + 1)]);
    }
  }

  std::uint64_t state_;
};

}  // namespace heddle::detail::sim
