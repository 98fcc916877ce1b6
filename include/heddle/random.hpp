// Counter-based random numbers, which are the same on every device.
#pragma once

#include <array>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

#include "heddle/config.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel.hpp"

namespace heddle {

/// The Philox4x32-10 function of Salmon, Moraes, Dror and Shaw: four random words for each counter and key.
HEDDLE_FUNCTION constexpr std::array<std::uint32_t, 4> philox4x32(std::array<std::uint32_t, 4> counter,
                                                                  std::array<std::uint32_t, 2> key) {
  HEDDLE_UNROLL
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * counter[0];
    const std::uint64_t second = std::uint64_t{0xCD9E8D57} * counter[2];
    counter = {
        static_cast<std::uint32_t>(second >> 32U) ^ counter[1] ^ key[0], static_cast<std::uint32_t>(second),
        static_cast<std::uint32_t>(first >> 32U) ^ counter[3] ^ key[1], static_cast<std::uint32_t>(first)};
    key[0] += 0x9E3779B9;
    key[1] += 0xBB67AE85;
  }
  return counter;
}

/// `float` or `double`.
template <class T>
concept random_real = std::same_as<T, float> || std::same_as<T, double>;

inline namespace HEDDLE_DETAIL_BUILD {

/// A stream of random 32-bit words, and numbers made from them. It costs nothing to create, so a kernel makes
/// one for each iteration: `philox random{seed, i}`. Bad arguments fail as a `HEDDLE_CHECK` does.
class philox {
 public:
  using result_type = std::uint32_t;

  /// Each seed has 2^64 independent streams. `position` is the number of words to skip.
  template <std::integral Seed, std::integral Stream = int, std::integral Position = int>
  HEDDLE_FUNCTION constexpr explicit philox(Seed seed, Stream stream = 0, Position position = 0)
      : seed_{static_cast<std::uint64_t>(seed)},
        stream_{static_cast<std::uint64_t>(stream)},
        position_{static_cast<std::uint64_t>(position)} {}

  HEDDLE_FUNCTION static constexpr result_type min() { return 0; }
  HEDDLE_FUNCTION static constexpr result_type max() { return 0xffffffff; }

  /// The words used so far, with those skipped. A new generator made with it carries on from here.
  HEDDLE_FUNCTION constexpr std::uint64_t position() const { return position_; }

  HEDDLE_FUNCTION constexpr void discard(std::uint64_t words) {
    position_ += words;
    filled_ = false;
  }

  /// The next word.
  HEDDLE_FUNCTION constexpr result_type operator()() {
    const std::uint64_t slot = position_ % 4;
    if (slot == 0 || !filled_) {
      const std::uint64_t block = position_ / 4;
      words_ = philox4x32({low(block), high(block), low(stream_), high(stream_)}, {low(seed_), high(seed_)});
      filled_ = true;
    }
    ++position_;
    // Indexing by a variable would move the words out of a GPU's registers.
    if (slot < 2) return slot == 0 ? words_[0] : words_[1];
    return slot == 2 ? words_[2] : words_[3];
  }

  /// The next two words, with the first as the low half.
  HEDDLE_FUNCTION constexpr std::uint64_t bits64() {
    const std::uint64_t first = (*this)();
    return first | std::uint64_t{(*this)()} << 32U;
  }

  /// An integer in [lower, upper), without bias. The value doesn't depend on the types.
  template <std::integral A, std::integral B>
  HEDDLE_FUNCTION std::common_type_t<A, B> integer(A lower, B upper,
                                                   source_location where = source_location::current()) {
    using result = std::common_type_t<A, B>;
    const bool fits = std::in_range<decltype(+result{})>(+lower);
    if (!detail::check(std::cmp_less(+lower, +upper), "integer() has a range that isn't empty", where) ||
        !detail::check(fits, "integer() has no negative bound beside an unsigned one", where)) {
      return static_cast<result>(lower);
    }
    const auto first = static_cast<std::uint64_t>(+lower);
    return static_cast<result>(first + below(static_cast<std::uint64_t>(+upper) - first));
  }

  /// An integer in [0, upper).
  template <std::integral I>
  HEDDLE_FUNCTION I integer(I upper, source_location where = source_location::current()) {
    return integer(I{0}, upper, where);
  }

  /// In [0, 1): a multiple of 2^-24 from one word, or of 2^-53 from two. Nothing is rounded.
  template <random_real T = double>
  HEDDLE_FUNCTION constexpr T uniform() {
    if constexpr (std::same_as<T, float>) {
      return static_cast<float>((*this)() >> 8U) * 0x1p-24F;
    } else {
      return static_cast<double>(bits64() >> 11U) * 0x1p-53;
    }
  }

  /// In [lower, upper), or `lower` if they are equal.
  template <random_real T>
  HEDDLE_FUNCTION T uniform(T lower, T upper, source_location where = source_location::current()) {
    const T width = upper - lower;
    detail::check(width >= 0 && width <= std::numeric_limits<T>::max(),
                  "uniform() has bounds in order, a finite distance apart", where);
    // An explicit fma rounds the same whether or not the compiler contracts.
    const T value = std::fma(uniform<T>(), width, lower);
    return value < upper ? value : lower;
  }

  /// Normal with mean 0 and deviation 1, from two words or four. Devices agree up to their `log` and `cos`.
  template <random_real T = double>
  HEDDLE_FUNCTION T normal() {
    // The transform of Box and Muller. A float takes a whole word for the radius, which lengthens its tails.
    const T above_zero =
        std::same_as<T, float> ? (static_cast<T>((*this)()) + 1) * T{0x1p-32} : 1 - uniform<T>();
    const T angle = uniform<T>() * static_cast<T>(6.283185307179586);
    return std::sqrt(-2 * std::log(above_zero)) * std::cos(angle);
  }

  template <random_real T>
  HEDDLE_FUNCTION T normal(T mean, T deviation, source_location where = source_location::current()) {
    detail::check(deviation >= 0, "normal() has a deviation of zero or more", where);
    return std::fma(normal<T>(), deviation, mean);
  }

 private:
  HEDDLE_FUNCTION static constexpr std::uint32_t low(std::uint64_t x) {
    return static_cast<std::uint32_t>(x);
  }
  HEDDLE_FUNCTION static constexpr std::uint32_t high(std::uint64_t x) { return low(x >> 32U); }

  HEDDLE_FUNCTION std::uint64_t below(std::uint64_t count) {
    if (high(count) == 0) {
      // Lemire's method: scale a word, and draw again for the few that would make some results likelier.
      std::uint64_t scaled = count * (*this)();
      if (low(scaled) < count) {
        const std::uint32_t surplus = (0U - low(count)) % low(count);
        while (low(scaled) < surplus) scaled = count * (*this)();
      }
      return high(scaled);
    }
    std::uint64_t mask = count - 1;
    for (unsigned shift = 1; shift < 64; shift *= 2) mask |= mask >> shift;
    while (true) {
      if (const std::uint64_t candidate = bits64() & mask; candidate < count) return candidate;
    }
  }

  std::uint64_t seed_;
  std::uint64_t stream_;
  std::uint64_t position_;
  std::array<std::uint32_t, 4> words_{};
  bool filled_ = false;
};

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle
