// Counter-based random numbers, which are the same on every device.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "heddle/config.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel.hpp"
#include "heddle/kernel/philox.hpp"

namespace heddle {

/// The Philox4x32-10 function of Salmon, Moraes, Dror and Shaw: four random words for each counter and key.
///
/// It gives the known answers of their library, Random123. A `philox`'s word at `position` is word `position
/// % 4` for the counter {position / 4, stream} and the key {seed}, where each 64-bit number is two words with
/// the low one first.
HEDDLE_FUNCTION constexpr std::array<std::uint32_t, 4> philox4x32(std::array<std::uint32_t, 4> counter,
                                                                  std::array<std::uint32_t, 2> key) {
  auto words = detail::philox_block({counter[0], counter[1], counter[2], counter[3]}, {key[0], key[1]});
  return {words[0], words[1], words[2], words[3]};
}

}  // namespace heddle
