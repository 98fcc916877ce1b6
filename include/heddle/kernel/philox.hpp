// Counter-based random numbers, which are the same on every device.
#pragma once

#include "heddle/kernel/check.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/libm.hpp"
#include "heddle/kernel/math/angle.hpp"
#include "heddle/kernel/math/logarithm.hpp"
#include "heddle/kernel/op.hpp"
#include "heddle/kernel/source_location.hpp"
#include "heddle/kernel/traits.hpp"

namespace heddle {

namespace detail {

template <class A, class B>
using common_integer = meta::conditional<meta::is_same<A, B>, A, decltype(A{} + B{})>;

template <int Count>
struct philox_words {
  HEDDLE_FUNCTION constexpr uint32_t& operator[](int k) { return each[k]; }

  uint32_t each[Count];
};

/// What `philox4x32` computes.
HEDDLE_FUNCTION constexpr philox_words<4> philox_block(philox_words<4> counter, philox_words<2> key) {
  HEDDLE_UNROLL
  for (int round = 0; round < 10; ++round) {
    const uint64_t first = uint64_t{0xD2511F53} * counter[0];
    const uint64_t second = uint64_t{0xCD9E8D57} * counter[2];
    counter = {static_cast<uint32_t>(second >> 32U) ^ counter[1] ^ key[0], static_cast<uint32_t>(second),
               static_cast<uint32_t>(first >> 32U) ^ counter[3] ^ key[1], static_cast<uint32_t>(first)};
    key[0] += 0x9E3779B9;
    key[1] += 0xBB67AE85;
  }
  return counter;
}

}  // namespace detail

/// `float` or `double`.
template <class T>
concept random_real = detail::meta::same_as<T, float> || detail::meta::same_as<T, double>;

inline namespace HEDDLE_DETAIL_BUILD {

/// A stream of random 32-bit words, and numbers made from them. It costs nothing to create, so a kernel makes
/// one for each iteration: `philox random{seed, i}`. Bad arguments fail as a `HEDDLE_CHECK` does.
///
/// It is a standard uniform random bit generator, so on the host it drives `std::shuffle` and the standard's
/// distributions, whose results vary between standard libraries.
class philox {
 public:
  using result_type = uint32_t;

  /// Each seed has 2^64 independent streams. `position` is the number of words to skip.
  template <detail::meta::integral Seed, detail::meta::integral Stream = int,
            detail::meta::integral Position = int>
  HEDDLE_FUNCTION constexpr explicit philox(Seed seed, Stream stream = 0, Position position = 0)
      : seed_{static_cast<uint64_t>(seed)},
        stream_{static_cast<uint64_t>(stream)},
        position_{static_cast<uint64_t>(position)} {}

  HEDDLE_FUNCTION static constexpr result_type min() { return 0; }
  HEDDLE_FUNCTION static constexpr result_type max() { return 0xffffffff; }

  /// The words used so far, with those skipped. A new generator made with it carries on from here.
  HEDDLE_FUNCTION constexpr uint64_t position() const { return position_; }

  HEDDLE_FUNCTION constexpr void discard(uint64_t words) {
    position_ += words;
    filled_ = false;
  }

  /// The next word.
  HEDDLE_FUNCTION constexpr result_type operator()() {
    const uint64_t slot = position_ % 4;
    if (slot == 0 || !filled_) {
      const uint64_t block = position_ / 4;
      words_ = detail::philox_block({low(block), high(block), low(stream_), high(stream_)},
                                    {low(seed_), high(seed_)});
      filled_ = true;
    }
    ++position_;
    // Indexing by a variable would move the words out of a GPU's registers.
    if (slot < 2) return slot == 0 ? words_[0] : words_[1];
    return slot == 2 ? words_[2] : words_[3];
  }

  /// The next two words, with the first as the low half.
  HEDDLE_FUNCTION constexpr uint64_t bits64() {
    const uint64_t first = (*this)();
    return first | uint64_t{(*this)()} << 32U;
  }

  /// An integer in [lower, upper), without bias. The value doesn't depend on the types.
  ///
  /// Each draw takes one word, or two for 2^32 values or more.
  template <detail::meta::integral A, detail::meta::integral B>
  HEDDLE_FUNCTION detail::common_integer<A, B> integer(A lower, B upper,
                                                       source_location where = source_location::current()) {
    using result = detail::common_integer<A, B>;
    const bool starts_below_zero = is_negative(lower);
    const bool fits = !starts_below_zero || detail::meta::is_signed<decltype(+result{})>;
    const bool has_values = starts_below_zero != is_negative(upper)
                                ? starts_below_zero
                                : static_cast<uint64_t>(+lower) < static_cast<uint64_t>(+upper);
    if (!detail::check(has_values, "integer() has a range that isn't empty", where) ||
        !detail::check(fits, "integer() has no negative bound beside an unsigned one", where)) {
      return static_cast<result>(lower);
    }
    const auto first = static_cast<uint64_t>(+lower);
    return static_cast<result>(first + below(static_cast<uint64_t>(+upper) - first));
  }

  /// An integer in [0, upper).
  template <detail::meta::integral I>
  HEDDLE_FUNCTION I integer(I upper, source_location where = source_location::current()) {
    return integer(I{0}, upper, where);
  }

  /// In [0, 1): a multiple of 2^-24 from one word, or of 2^-53 from two. Nothing is rounded.
  template <random_real T = double>
  HEDDLE_FUNCTION constexpr T uniform() {
    if constexpr (detail::meta::same_as<T, float>) {
      return static_cast<float>((*this)() >> 8U) * 0x1p-24F;
    } else {
      // Word by word, since few vector units convert a 64-bit integer.
      const auto below = static_cast<double>(static_cast<int32_t>((*this)() >> 11U));
      return static_cast<double>((*this)()) * 0x1p-32 + below * 0x1p-53;
    }
  }

  /// In [lower, upper), or `lower` if they are equal.
  template <random_real T>
  HEDDLE_FUNCTION T uniform(T lower, T upper, source_location where = source_location::current()) {
    const T width = upper - lower;
    detail::check(width >= 0 && width < detail::limits<T>::infinity(),
                  "uniform() has bounds in order, a finite distance apart", where);
    // An explicit fma rounds the same whether or not the compiler contracts.
    const T value = detail::libm::fma(uniform<T>(), width, lower);
    return value < upper ? value : lower;
  }

  /// Normal with mean 0 and deviation 1, from two words or four.
  template <random_real T = double>
  HEDDLE_FUNCTION T normal() {
    // The transform of Box and Muller. A float takes a whole word for the radius, which lengthens its tails.
    const T above_zero =
        detail::meta::same_as<T, float> ? (static_cast<T>((*this)()) + 1) * T{0x1p-32} : 1 - uniform<T>();
    const T angle = uniform<T>() * static_cast<T>(6.283185307179586);
#ifdef HEDDLE_DETAIL_FAST_MATH
    return detail::libm::sqrt(-2 * detail::libm::log(above_zero)) * detail::libm::cos(angle);
#else
    namespace math = detail::portable;
    return math::product(math::root(-2 * math::log(above_zero)),
                         math::of_moderate_angle<math::circular::cos>(angle));
#endif
  }

  template <random_real T>
  HEDDLE_FUNCTION T normal(T mean, T deviation, source_location where = source_location::current()) {
    detail::check(deviation >= 0, "normal() has a deviation of zero or more", where);
    return detail::libm::fma(normal<T>(), deviation, mean);
  }

 private:
  template <class I>
  HEDDLE_FUNCTION static constexpr bool is_negative(I value) {
    return detail::meta::is_signed<I> && static_cast<int64_t>(+value) < 0;
  }
  HEDDLE_FUNCTION static constexpr uint32_t low(uint64_t x) { return static_cast<uint32_t>(x); }
  HEDDLE_FUNCTION static constexpr uint32_t high(uint64_t x) { return low(x >> 32U); }

  HEDDLE_FUNCTION uint64_t below(uint64_t count) {
    if (high(count) == 0) {
      // Lemire's method: scale a word, and draw again for the few that would make some results likelier.
      uint64_t scaled = count * (*this)();
      if (low(scaled) < count) {
        const uint32_t surplus = (0U - low(count)) % low(count);
        while (low(scaled) < surplus) scaled = count * (*this)();
      }
      return high(scaled);
    }
    uint64_t mask = count - 1;
    for (unsigned shift = 1; shift < 64; shift *= 2) mask |= mask >> shift;
    while (true) {
      if (const uint64_t candidate = bits64() & mask; candidate < count) return candidate;
    }
  }

  uint64_t seed_;
  uint64_t stream_;
  uint64_t position_;
  detail::philox_words<4> words_{};
  bool filled_ = false;
};

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle
