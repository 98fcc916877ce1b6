// A graph does what its body means, or the capture throws.
#include <utility>

#include "fixtures.hpp"

namespace {

void step(const hd::queue& q, hd::array<int>& now, hd::array<int>& next) {
  const auto from = hd::in(q, now);
  const auto to = hd::out(q, next);
  hd::for_each(q, now.size(), HEDDLE_KERNEL((hd::index_t i) { to[i] = from[i] + 1; }));
  std::swap(now, next);
}

DEVICE_TEST(Body, CantLeaveItsArraysSwapped) {
  hd::array<int> now = array_of(q, counting(3));
  hd::array<int> next{q, 3, {.name = "next"}};
  const hd::scalar<bool> more{q, true};
  const hd::error refusal = error_from([&] { hd::repeat_while(q, more, 10, [&] { step(q, now, next); }); });
  EXPECT_EQ(refusal.code(), hd::errc::capturing);
  EXPECT_TRUE(mentions(refusal, "swaps or reassigns"));
  EXPECT_ERROR(capturing, static_cast<void>(hd::capture(q, [&] { now = now.clone(q); })));
}

DEVICE_TEST(Body, MaySwapTwiceOrSwapItsOwnArrays) {
  hd::array<int> now = array_of(q, counting(3));
  hd::array<int> next{q, 3};
  const hd::scalar<bool> more{q, true};
  std::vector<hd::array<int>> kept;
  const auto body = [&] {
    step(q, now, next);
    step(q, now, next);
    kept.push_back(now.clone(q));
    kept.emplace_back(q, 3);
    step(q, kept[0], kept[1]);
  };
  EXPECT_EQ(hd::repeat_while(q, more, 5, body).get(), 5);
  EXPECT_EQ(hd::to_vector(q, now), counting(3, 10));
  EXPECT_EQ(hd::to_vector(q, kept[0]), counting(3, 11));
}

DEVICE_TEST(Body, CantAddWorkToAnotherQueue) {
  const hd::queue other{q.device()};
  hd::array<int> x = array_of(other, counting(3));
  const hd::graph theirs = hd::capture(other, [&] { add(other, x, 1); });
  EXPECT_ERROR(capturing, static_cast<void>(hd::capture(q, [&] { add(other, x, 1); })));
  EXPECT_ERROR(capturing, static_cast<void>(hd::capture(q, [&] { hd::fill(other, x, 1); })));
  EXPECT_ERROR(capturing, static_cast<void>(hd::capture(q, [&] { theirs.launch(other); })));
  EXPECT_EQ(hd::to_vector(other, x), counting(3));
}

DEVICE_TEST(Body, OfALoopCopiesHostMemory) {
  hd::array<int> x{q, 1000};
  hd::array<int> home{q, 1000, {.kind = hd::memory::host}};
  const hd::scalar<bool> more{q, true};
  std::ranges::copy(counting(1000), home.span().begin());
  const auto body = [&] {
    hd::copy(q, home, x);
    add(q, x, 1);
    hd::copy(q, x, home);
  };
  const hd::graph other_user = hd::capture(q, body);
  for (int call = 0; call < 2; ++call) EXPECT_EQ(hd::repeat_while(q, more, 3, body).get(), 3);
  other_user.launch(q);
  EXPECT_EQ(hd::to_vector(q, home), counting(1000, 7));
}

}  // namespace
