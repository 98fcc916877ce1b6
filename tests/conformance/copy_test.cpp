// Copies, fills, hints and mirrors.
#include <span>

#include "fixtures.hpp"

namespace {

template <class From, class To>
concept copies = requires(const hd::queue& q) { hd::copy(q, std::declval<From>(), std::declval<To>()); };
template <class From, class To>
concept copies_async =
    requires(const hd::queue& q) { hd::copy_async(q, std::declval<From>(), std::declval<To>()); };
template <class Host>
concept lends = requires(const hd::queue& q) { hd::mirror<int>{q, std::declval<Host>(), hd::access::in}; };

static_assert(copies<std::vector<int>, hd::array<int>&> && copies<hd::array<int>&, std::span<int>>);
static_assert(!copies<hd::array<float>&, hd::array<int>&> && !copies<hd::array<int>&, std::vector<int>>);
static_assert(!copies<hd::array<int>&, const hd::array<int>&> &&
              !copies<hd::array<int>&, hd::view<const int>>);
static_assert(copies_async<hd::array<int>&, hd::array<int>&> &&
              !copies_async<std::vector<int>&, hd::array<int>&>);
static_assert(lends<std::vector<int>&> && lends<std::span<int>> && !lends<std::vector<int>>);

/// Bytes with no alignment of their own.
template <std::size_t Size>
using blob = std::array<unsigned char, Size>;

template <class T>
std::vector<T> noise(dice& roll, hd::index_t size) {
  std::vector<T> result(size);
  for (std::byte& each : std::as_writable_bytes(std::span{result}))
    each = static_cast<std::byte>(roll.below(256));
  return result;
}

/// Where a test keeps its elements: in an array, or in a vector of the caller's.
struct home {
  hd::queue q;
  hd::memory kind;
  bool in_vector;
};

std::vector<home> all_homes(const hd::queue& q) {
  const hd::queue cpu{hd::device::select(q.policy() == hd::policy::sequential ? "threads" : "sequential")};
  std::vector<home> homes{{cpu, hd::memory::host, true}, {cpu, hd::memory::device, false}};
  for (const hd::memory kind : memory_kinds) homes.push_back({q, kind, false});
  for (const hd::device& sibling : hd::devices(q.policy())) {
    if (sibling != q.device()) homes.push_back({hd::queue{sibling}, hd::memory::device, false});
  }
  return homes;
}

std::string describe(const home& place) {
  return place.in_vector ? "a vector" : printed(place.kind) + " memory of " + place.q.device().name();
}

/// Some of a buffer's elements, with gaps, and with dimensions swapped or reversed.
struct pattern {
  hd::box<3> shape;
  hd::indices<3> strides;
  hd::index_t first = 0;

  std::vector<hd::index_t> offsets() const {
    std::vector<hd::index_t> result;
    for (hd::index_t i = 0; i < shape.extent(0); ++i) {
      for (hd::index_t j = 0; j < shape.extent(1); ++j) {
        for (hd::index_t k = 0; k < shape.extent(2); ++k) {
          result.push_back(first + i * strides[0] + j * strides[1] + k * strides[2]);
        }
      }
    }
    return result;
  }
};

constexpr hd::index_t buffer_size = 600;

hd::box<3> random_shape(dice& roll) { return {1 + roll.below(5), 1 + roll.below(5), 1 + roll.below(6)}; }

pattern random_pattern(dice& roll, const hd::box<3>& shape) {
  const bool packed = roll.below(3) == 0;
  pattern result{.shape = shape, .strides = {}, .first = roll.below(9)};
  const auto fastest = static_cast<int>(packed ? 2 : roll.below(3));
  hd::index_t step = packed ? 1 : 1 + roll.below(2);
  for (int turn = 0; turn < 3; ++turn) {
    const int dim = (fastest + 3 - turn) % 3;
    const bool reversed = !packed && roll.below(4) == 0;
    result.strides[dim] = reversed ? -step : step;
    if (reversed) result.first += step * (shape.extent(dim) - 1);
    step = step * shape.extent(dim) + (packed ? 0 : roll.below(2));
  }
  return result;
}

/// Elements in some home, and beside them what they should be.
template <class T>
class tracked {
 public:
  tracked(const home& place, const std::vector<T>& values) : expected{values}, q_{place.q}, vector_{values} {
    array_ = place.in_vector ? hd::array<T>::adopt(q_, vector_.data(), values.size())
                             : array_of(q_, values, {.kind = place.kind});
    if (place.kind == hd::memory::host) q_ = hd::queue{hd::device::select("sequential")};
  }

  hd::strided_view<T, 3> view(const pattern& part) {
    return hd::inout(q_, array_.data() + part.first, part.shape, part.strides);
  }
  testing::AssertionResult is_right() const { return identical(hd::to_vector(q_, array_), expected); }

  std::vector<T> expected;

 private:
  hd::queue q_;
  std::vector<T> vector_;
  hd::array<T> array_;
};

template <class T>
void copy_both(const hd::queue& q, tracked<T>& from, const pattern& read, tracked<T>& to,
               const pattern& written) {
  const std::vector<T> before = from.expected;
  const std::vector<hd::index_t> sources = read.offsets();
  const std::vector<hd::index_t> targets = written.offsets();
  for (std::size_t i = 0; i < targets.size(); ++i) to.expected[targets[i]] = before[sources[i]];
  hd::copy(q, from.view(read), to.view(written));
  q.wait();
}

template <class T>
void check_random_copies(const hd::queue& q) {
  dice roll{sizeof(T)};
  const std::vector<home> homes = all_homes(q);
  const auto copy_at_random = [&](tracked<T>& from, tracked<T>& to) {
    for (int round = 0; round < 8; ++round) {
      const hd::box<3> shape = random_shape(roll);
      const pattern read = random_pattern(roll, shape);
      // Every fourth copy is made by a queue of another device.
      copy_both(round % 4 == 3 ? homes.front().q : q, from, read, to, random_pattern(roll, shape));
      ASSERT_TRUE(to.is_right()) << "round " << round << ", shape " << shape;
    }
  };
  for (const home& source : homes) {
    SCOPED_TRACE(std::to_string(sizeof(T)) + "-byte elements from " + describe(source));
    tracked<T> from{source, noise<T>(roll, buffer_size)};
    for (const home& target : homes) {
      SCOPED_TRACE("to " + describe(target));
      tracked<T> to{target, noise<T>(roll, buffer_size)};
      copy_at_random(from, to);
    }
    SCOPED_TRACE("onto themselves");
    copy_at_random(from, from);
    copy_at_random(from, from);
  }
}

DEVICE_TEST(Copy, AnyStridesBetweenAnyMemories) {
  check_random_copies<blob<1>>(q);
  check_random_copies<blob<3>>(q);
  check_random_copies<blob<8>>(q);
  check_random_copies<blob<48>>(q);
}

template <class T>
void check_random_fills(const hd::queue& q) {
  dice roll{sizeof(T)};
  for (const home& target : all_homes(q)) {
    tracked<T> to{target, noise<T>(roll, buffer_size)};
    const hd::queue& filler = target.q.policy() == q.policy() ? target.q : q;
    for (int round = 0; round < 12; ++round) {
      const pattern aligned{.shape = {1, 1, 64}, .strides = {0, 0, 1}, .first = 16};
      const pattern part = round < 2 ? aligned : random_pattern(roll, random_shape(roll));
      T value = noise<T>(roll, 1)[0];
      if (round % 4 == 0) value.fill(value[0]);
      for (const hd::index_t offset : part.offsets()) to.expected[offset] = value;
      hd::fill(filler, to.view(part), value);
      filler.wait();
      ASSERT_TRUE(to.is_right()) << sizeof(T) << "-byte elements in " << describe(target) << ", round "
                                 << round;
    }
  }
}

DEVICE_TEST(Fill, AnyStridesInAnyMemory) {
  check_random_fills<blob<1>>(q);
  check_random_fills<blob<3>>(q);
  check_random_fills<blob<8>>(q);
  check_random_fills<blob<150>>(q);
}

DEVICE_TEST(Copy, LargeOnesGoInSeveralPieces) {
  // Four pieces of 8 MiB and a ragged fifth, so that each staging buffer is used again.
  const hd::index_t rows = 2903;
  const hd::index_t columns = 2909;
  const hd::queue cpu{hd::device::select("sequential")};
  std::vector<int> host = counting(rows * columns);
  hd::array<int, 2> x{q, {rows, columns}};
  stall(q);
  hd::copy(q, host, x);
  std::ranges::fill(host, -1);
  hd::copy(q, x, host);
  ASSERT_TRUE(identical(host, counting(rows * columns)));

  const auto backwards = hd::inout(cpu, &host.back(), x.bounds(), {-columns, -1});
  hd::copy(q, x, backwards);
  std::ranges::reverse(host);
  ASSERT_TRUE(identical(host, counting(rows * columns)));
  hd::copy(q, backwards, x);
  std::ranges::reverse(host);
  EXPECT_TRUE(identical(hd::to_vector(q, x), host));
}

DEVICE_TEST(Copy, LargeOverlapActsAsIfTheSourceWereCopiedFirst) {
  const hd::index_t size = 700001;
  hd::array<int> x = array_of(q, counting(size));
  const auto head = hd::inout(q, x.data(), size - 1);
  const auto tail = hd::inout(q, x.data() + 1, size - 1);
  hd::copy(q, head, tail);
  EXPECT_TRUE(identical(hd::to_vector(q, tail), counting(size - 1)));
  hd::copy(q, tail, head);
  hd::copy(q, x, x);
  EXPECT_TRUE(identical(hd::to_vector(q, head), counting(size - 1)));
}

DEVICE_TEST(Copy, HasFinishedWithHostMemoryOnReturn) {
  hd::array<int> x{q, 100000};
  hd::array<int> pinned = array_of(q, counting(100000), {.kind = hd::memory::pinned});
  stall(q);
  hd::copy(q, pinned, x);
  pinned.span().back() = -1;
  stall(q);
  hd::copy(q, x, pinned);
  EXPECT_EQ(pinned.span().back(), 99999);
}

DEVICE_TEST(Copy, AsyncKeepsOrderAndTakesOnlyHeddlesMemory) {
  hd::array<int> x{q, 5000};
  for (const hd::memory kind : memory_kinds) {
    hd::array<int> back{q, 5000, {.kind = kind}};
    {
      const hd::array<int> dropped = array_of(q, counting(5000), {.kind = kind});
      stall(q);
      hd::copy_async(q, dropped, x);
    }
    add(q, x, 1);
    hd::copy_async(q, x, back);
    EXPECT_TRUE(identical(hd::to_vector(q, back), counting(5000, 1))) << kind;
  }
  std::vector<int> own(5000);
  auto adopted = hd::array<int>::adopt(q, own.data(), own.size());
  EXPECT_ERROR(invalid_argument, hd::copy_async(q, adopted, x));
  EXPECT_ERROR(invalid_argument, hd::copy_async(q, x, adopted));
}

DEVICE_TEST(Copy, ShapesMustAgree) {
  hd::array<int, 2> wide{q, {2, 3}};
  hd::array<int, 2> tall{q, {3, 2}};
  hd::array<int, 3> deep{q, {2, 3, 1}};
  const hd::error thrown = error_from([&] { hd::copy(q, wide, tall); });
  EXPECT_EQ(thrown.code(), hd::errc::shape_mismatch);
  EXPECT_TRUE(mentions(thrown, "2 x 3"));
  EXPECT_TRUE(mentions(thrown, "3 x 2"));
  EXPECT_ERROR(shape_mismatch, hd::copy(q, wide, deep));
  EXPECT_ERROR(shape_mismatch, hd::copy(q, counting(5), wide));
  hd::array<int, 2> shifted{q, hd::box<2>::between({-5, 7}, {-3, 10})};
  hd::copy(q, counting(6), wide);
  hd::copy(q, wide, shifted);
  EXPECT_TRUE(identical(hd::to_vector(q, shifted), counting(6)));
}

DEVICE_TEST(Copy, EmptyRangesDoNothing) {
  hd::array<int> none{q, 0};
  hd::array<int, 2> flat{q, {5, 0}};
  hd::array<int> preset = array_of(q, repeated(1, 99));
  hd::copy(q, std::vector<int>{}, none);
  hd::copy_async(q, none, flat);
  hd::fill(q, flat, 1);
  hd::copy(q, none, hd::out(q, preset.data(), 0));
  hd::fill(q, hd::out(q, preset.data(), 0), 1);
  EXPECT_TRUE(hd::to_vector(q, flat).empty());
  EXPECT_TRUE(identical(hd::to_vector(q, preset), {99}));
}

DEVICE_TEST(Copy, ToVectorOfBool) {
  hd::array<bool> flags{q, 3};
  hd::copy(q, std::array{true, false, true}, flags);
  EXPECT_EQ(hd::to_vector(q, flags), (std::vector{true, false, true}));
}

DEVICE_TEST(Hint, NeverChangesAResult) {
  const hd::device cpu = hd::device::select("threads");
  for (const hd::memory kind : {hd::memory::unified, hd::memory::device, hd::memory::pinned}) {
    hd::array<int> x = array_of(q, counting(5000), {.kind = kind});
    for (const hd::advice how :
         {hd::advice::read_mostly, hd::advice::prefer_device, hd::advice::prefer_host, hd::advice::normal}) {
      hd::advise(q, x, how);
      hd::prefetch(q, x);
      add(q, x, 1);
      hd::prefetch(q, x, cpu);
    }
    EXPECT_TRUE(identical(hd::to_vector(q, x), counting(5000, 4))) << kind;
  }
  hd::prefetch(q, counting(5));
  hd::advise(q, hd::array<int>{}, hd::advice::read_mostly);
}

DEVICE_TEST(Mirror, BringsChangesBack) {
  std::vector<int> host = counting(1000);
  {
    hd::mirror lent{q, host, hd::access::inout};
    EXPECT_EQ(lent.data() == host.data(), is_cpu(q));
    add(q, lent, 1);
    lent.copy_back();
    EXPECT_TRUE(identical(host, counting(1000, 1)));
    stall(q);
    add(q, lent, 1);
  }
  EXPECT_TRUE(identical(host, counting(1000, 2)));
}

DEVICE_TEST(Mirror, OutKeepsWhatIsNotWritten) {
  std::vector<int> host = counting(5);
  {
    hd::mirror lent{q, std::span{host}.subspan(1), hd::access::out};
    hd::fill(q, hd::out(q, lent).sub(2), 9);
  }
  EXPECT_TRUE(identical(host, {0, 9, 9, 3, 4}));
}

DEVICE_TEST(Mirror, InIsReadOnly) {
  std::vector<int> host = counting(3);
  hd::mirror lent{q, host, hd::access::in, "weights"};
  EXPECT_TRUE(identical(hd::to_vector(q, hd::in(q, lent)), counting(3)));
  EXPECT_EQ(error_from([&] { hd::out(q, lent); }).array(), "weights");
  EXPECT_ERROR(invalid_argument, hd::fill(q, lent, 7));
  EXPECT_ERROR(invalid_argument, hd::copy(q, counting(3, 7), lent));
  EXPECT_TRUE(identical(host, counting(3)));
  const std::vector<int> constant(3);
  EXPECT_ERROR(invalid_argument, const hd::mirror refused{q, constant, hd::access::inout});
}

}  // namespace
