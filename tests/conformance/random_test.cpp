#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

#include "support.hpp"

namespace {

using hd::index_t;
using words = std::array<std::uint32_t, 4>;

static_assert(std::uniform_random_bit_generator<hd::philox>);

struct known_answer {
  words counter;
  std::array<std::uint32_t, 2> key;
  words result;
};

// From tests/kat_vectors of Random123, the library of Philox's authors.
constexpr known_answer zeros{{}, {}, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}};
constexpr known_answer ones{
    {~0U, ~0U, ~0U, ~0U}, {~0U, ~0U}, {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}};
constexpr known_answer pi{{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344},
                          {0xa4093822, 0x299f31d0},
                          {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}};

DEVICE_TEST(random, gives_the_published_vectors) {
  hd::scalar<words> result{q};
  auto r = hd::out(q, result);
  for (const known_answer known : {zeros, ones, pi}) {
    hd::single(q, HEDDLE_KERNEL(() { *r = hd::philox4x32(known.counter, known.key); }));
    EXPECT_EQ(result.get(q), known.result);
  }
}

TEST(random, numbers_its_words_as_documented) {
  // C++26 requires this of the 10000th word of a default std::philox4x32.
  hd::philox standard{20111115};
  for (int skipped = 0; skipped < 9999; ++skipped) standard();
  EXPECT_EQ(standard(), 1955073260U);
  EXPECT_EQ((hd::philox{20111115, 0, 9999}()), 1955073260U);

  hd::philox far{0x1111111122222222, 0x3333333344444444};
  far();
  far.discard(4 * 0x0555555566666666 + 1);
  EXPECT_EQ(far(),
            hd::philox4x32({0x66666666, 0x05555555, 0x44444444, 0x33333333}, {0x22222222, 0x11111111})[2]);
  EXPECT_EQ(far.position(), 4 * 0x0555555566666666U + 3);
}

TEST(random, makes_numbers_from_words_as_documented) {
  hd::philox random{0};
  EXPECT_EQ(random.uniform<float>(), 0x0.6627e8p0F);
  EXPECT_EQ(random.uniform<double>(), 0x0.bc57ac4ce169c0p0);
  EXPECT_EQ(random.integer(-100, 156), -100 + 0x9b);
  EXPECT_EQ(hd::philox{0}.integer(index_t{1} << 40), 0x8d6627e8d5);
  EXPECT_EQ(hd::philox{0}.uniform(8.0F, 12.0F), static_cast<float>(8 + 4 * 0x0.6627e8p0));
  EXPECT_NEAR(hd::philox{0}.normal(),
              std::sqrt(-2 * std::log(1 - 0x0.e169c58d6627e8p0)) * std::cos(2 * M_PI * 0x0.9b00dbd8bc57a8p0),
              1e-14);
}

struct sample {
  float unit;
  float narrow;
  double between;
  int die;
  std::uint32_t word_sized;
  std::int64_t wide;
  double normal;
  float scaled;
};

HEDDLE_FUNCTION sample draw(index_t stream) {
  hd::philox random{2024, stream, stream % 7};
  return {.unit = random.uniform<float>(),
          .narrow = random.uniform(1.0F, 1.0000002F),  // Rounding often reaches the upper bound.
          .between = random.uniform(-0.3, 0.7),
          .die = random.integer(1, 7),
          // Taking a remainder, or scaling, would favour a third of the values in these two ranges.
          .word_sized = random.integer(3U << 30U),
          .wide = random.integer(-(index_t{3} << 61), index_t{3} << 61),
          .normal = random.normal(),
          .scaled = random.normal(10.0F, 2.0F)};
}

std::vector<sample> draw_on(const hd::queue& q, index_t n) {
  hd::array<sample> samples{q, n};
  auto ss = hd::out(q, samples);
  hd::for_each(q, n, HEDDLE_KERNEL((index_t i) { ss[i] = draw(i); }));
  return hd::to_vector(q, samples);
}

DEVICE_TEST(random, draws_what_the_host_draws) {
  index_t stream = 0;
  for (const sample& found : draw_on(q, 3001)) {
    const sample host = draw(stream++);
    ASSERT_TRUE(found.unit == host.unit && found.narrow == host.narrow && found.between == host.between &&
                found.die == host.die && found.word_sized == host.word_sized && found.wide == host.wide)
        << stream;
    ASSERT_EQ(found.normal, host.normal);
    ASSERT_EQ(found.scaled, host.scaled);
  }
}

DEVICE_TEST(random, follows_each_distribution) {
  const std::vector<sample> samples = draw_on(q, 100'000);
  const auto n = static_cast<double>(samples.size());
  // Within five standard errors, which for a certain event means exactly.
  const auto expect_share = [&](const char* what, double probability, bool (*holds)(const sample&)) {
    const auto share = static_cast<double>(std::count_if(samples.begin(), samples.end(), holds)) / n;
    EXPECT_NEAR(share, probability, 5 * std::sqrt(probability * (1 - probability) / n)) << what;
  };
  expect_share("bounds", 1, [](const sample& s) {
    return s.unit >= 0 && s.unit < 1 && s.narrow >= 1 && s.narrow < 1.0000002F && s.between >= -0.3 &&
           s.between < 0.7 && s.die >= 1 && s.die <= 6 && s.word_sized < 3U << 30U &&
           s.wide >= -(index_t{3} << 61) && s.wide < index_t{3} << 61 && std::isfinite(s.normal + s.scaled);
  });
  expect_share("unit", 0.25, [](const sample& s) { return s.unit < 0.25F; });
  expect_share("independence", 0.15, [](const sample& s) { return s.unit < 0.5F && s.between < 0; });
  expect_share("die", 1.0 / 6, [](const sample& s) { return s.die == 6; });
  expect_share("scaling", 1.0 / 3, [](const sample& s) { return s.word_sized % 3 == 0; });
  expect_share("remainder", 1.0 / 3, [](const sample& s) { return s.word_sized < 1U << 30U; });
  expect_share("wide", 1.0 / 3, [](const sample& s) { return s.wide < -(index_t{1} << 61); });
  expect_share("normal", 0.158655, [](const sample& s) { return s.normal < -1; });
  expect_share("tails", 0.002700, [](const sample& s) { return std::abs(s.normal) > 3; });
  expect_share("scaled", 0.022750, [](const sample& s) { return s.scaled > 14; });
}

DEVICE_TEST(random, refuses_bad_bounds) {
  hd::philox random{1};
  constexpr double huge = std::numeric_limits<double>::max();
  EXPECT_EQ(error_from([&] { random.integer(5, 5); }).where().line(), __LINE__);
  EXPECT_EQ(error_from([&] { random.integer(-1, std::size_t{4}); }).code(), hd::errc::check_failed);
  EXPECT_EQ(error_from([&] { random.uniform(1.0, 0.0); }).code(), hd::errc::check_failed);
  EXPECT_EQ(error_from([&] { random.uniform(-huge, huge); }).code(), hd::errc::check_failed);
  EXPECT_EQ(error_from([&] { random.normal(0.0, -1.0); }).code(), hd::errc::check_failed);
  EXPECT_EQ(random.uniform(2.5, 2.5), 2.5);
  EXPECT_EQ(random.integer(std::int8_t{-128}, std::int8_t{-127}), -128);

  hd::single(q, HEDDLE_KERNEL(() { hd::philox{1}.integer(0); }));
  EXPECT_EQ(error_from([&] { q.wait(); }).code(), hd::errc::check_failed);
}

}  // namespace
