// Whatever the planner fuses, the results have the bits of each step run by itself.
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <random>

#include "elements.hpp"

namespace {

using namespace elements;  // NOLINT(google-build-using-namespace)
namespace ts = hd::tensors;
using testing::ElementsAre;
using ts::slice;

/// Makes the same choices for the same seed. If it `is_eager`, each step runs by itself.
class random_program {
 public:
  random_program(const hd::queue& q, unsigned seed, bool is_eager)
      : q_{q}, random_{seed}, is_eager_{is_eager} {
    const dims shapes[]{{7, 5},      {3, 70},   {40, 40},  {9, 4, 3}, {70, 20},  {5, 1100}, {600},
                        {3, 17, 33}, {100, 96}, {300, 10}, {20, 16},  {70, 256}, {2, 9000}};
    shape_ = shapes[below(std::size(shapes))];
    type_ = std::array{dtype::float32, dtype::float64, dtype::int32}[below(3)];
    for (tensor& each : known_) each = input(shape_);
  }

  std::vector<words> run(int statements) {
    std::vector<words> seen;
    for (int k = 0; k < statements; ++k) {
      const tensor value = formula(2);
      tensor& target = known_[below(known_.size())];
      const index_t how = below(12);
      if (how < 7) target = step(positive(value));
      if (how == 7) ts::assign(target, value);
      if (how == 8) ts::assign(flip(target), value);
      if (how == 9) seen.push_back(bits_of(sum(value, {.axes = {below(shape_.size())}})));
      if (how == 10) seen.push_back(bits_of(sum(value)));
      if (how == 11) q_.wait();
    }
    for (const tensor& each : known_) seen.push_back(bits_of(each));
    return seen;
  }

 private:
  index_t below(std::size_t limit) { return static_cast<index_t>(random_() % limit); }

  tensor step(const tensor& made) const {
    if (is_eager_) made.evaluate();
    return made;
  }

  tensor input(const dims& shape) { return ts::uniform(q_, shape, random_(), -9, 9, type_); }

  /// A tensor of the program's shape and type, whose values stay finite.
  tensor formula(int depth) {
    if (depth == 0) return known_[below(known_.size())];
    const tensor a = formula(depth - 1);
    const tensor b = formula(static_cast<int>(below(depth)));
    const index_t axis = below(shape_.size());
    const ts::reduce_options along{.axes = {axis}, .keepdims = true, .dtype = type_};
    return step(clip(step(astype(step(combination(a, b, axis, along)), type_)), -50, 50));
  }

  tensor combination(const tensor& a, const tensor& b, index_t axis, const ts::reduce_options& along) {
    std::vector<ts::subscript> at(axis, slice{});
    switch (below(14)) {
      case 0:
        return step(a * b) - a;
      case 1:
        return step(sin(step(astype(a, dtype::float32)))) * b;
      case 2:
        return b - step(sum(a, along));
      case 3:
        return step(a - step(max(a, {.axes = {axis}, .keepdims = true}))) + step(sum(step(a * b), along));
      case 4:
        return step(flip(a, {axis})) + b;
      case 5:
        at.emplace_back(slice{.start = below(shape_[static_cast<int>(axis)])});
        return b * step(min(step(index(a, at)), {.axes = {axis}, .keepdims = true}));
      case 6:
        return step(reshape(step(step(permute_dims(a)) * 2), shape_)) + b;
      case 7:
        return step(reshape(step(step(reshape(a, {-1})) + 1), shape_)) - b;
      case 8: {
        const index_t length = shape_[static_cast<int>(axis)];
        return step(take(a, ts::uniform(q_, {length}, random_(), -length, length, dtype::int32), axis)) + b;
      }
      case 9:
        return b + step(mean(a));
      case 10:
        return step(sum(step(step(expand_dims(a, -1)) * input({below(2) == 0 ? 3 : 12})), {.axes = {-1}})) +
               b;
      case 11: {
        const tensor turned = step(permute_dims(step(clone(q_, permute_dims(a)))));
        return step(b + turned) - step(sum(turned, along));
      }
      case 12: {
        const tensor few = ts::uniform(q_, {2}, random_(), 0, a.size(), dtype::int64);
        const tensor source = step(step(flip(step(a * b), {axis})) - step(sum(b, along)));
        std::vector<ts::subscript> picks;
        for (const index_t extent : shape_) picks.emplace_back(step(remainder(few, extent)));
        return a + step(sum(step(index(source, picks))));
      }
      default:
        return where(step(a < b), step(a + input({shape_[shape_.size() - 1]})), b);
    }
  }

  const hd::queue& q_;
  std::mt19937 random_;
  bool is_eager_;
  dims shape_;
  dtype type_;
  std::array<tensor, 3> known_;
};

DEVICE_TEST(Planner, RandomProgramsHaveTheBitsOfTheirSteps) {
  const hd::queue reference{hd::device::select("sequential")};
  const char* asked = std::getenv("HEDDLE_TEST_EXAMPLES");  // NOLINT(concurrency-mt-unsafe)
  // A vendor's device compiles each new formula, or interprets it slowly.
  const bool is_quick = q.policy() == hd::policy::sequential || q.policy() == hd::policy::threads;
  const unsigned programs = asked != nullptr ? std::stoi(asked) : is_quick ? 150 : 10;
  const auto first = static_cast<unsigned>(GTEST_FLAG_GET(random_seed));
  for (unsigned seed = first; seed < first + programs; ++seed)
    ASSERT_TRUE(random_program(q, seed, false).run(8) == random_program(reference, seed, true).run(8))
        << seed;
}

DEVICE_TEST(Planner, AFoldHasOneOrderWhateverTheStrides) {
  const hd::queue reference{hd::device::select("sequential")};
  for (const dims& shape : {dims{700, 520}, dims{40, 9000}, dims{5000, 11}}) {
    const tensor x = ts::uniform(reference, shape, 1, -1.0, 1.0, dtype::float32);
    const tensor turned = permute_dims(clone(q, permute_dims(x)));
    for (const ts::axes& axes : {ts::axes{}, ts::axes{0}, ts::axes{1}})
      EXPECT_EQ(bits_of(sum(turned, {.axes = axes})), bits_of(sum(x, {.axes = axes}))) << shape;
    EXPECT_EQ(bits_of(clone(q, x) + turned), bits_of(x * 2)) << shape;
  }
}

/// The memory that `work` takes. A graph holds on to that of the temporaries too.
std::size_t bytes_for(const hd::queue& q, const std::function<tensor()>& work) {
  q.wait();
  const std::size_t before = in_use(q);
  tensor result;
  const hd::graph recorded = hd::capture(q, [&] { result = work(); });
  return in_use(q) - before;
}

DEVICE_TEST(Planner, FusedFormulasMakeNoTemporaryArray) {
  constexpr index_t side = 256;
  constexpr std::size_t one_array = side * side * sizeof(float);
  if (q.policy() == hd::policy::sycl) GTEST_SKIP() << "its interpreter keeps a fold's lanes in memory";
  const tensor x = ts::uniform(q, {side, side}, 1, 0.0, 1.0, dtype::float32);
  const tensor rows = ts::uniform(q, {side}, 2, 0, side, dtype::int64);
  const tensor points = ts::uniform(q, {side, 3}, 3, 0.0, 1.0, dtype::float32);
  const ts::reduce_options of_rows{.axes = {1}, .keepdims = true};
  const std::function<tensor()> formulas[]{
      [&] { return (x - mean(x, of_rows)) / sqrt(var(x, of_rows) + 1e-5); },
      [&] { return softmax(x * 2); },
      [&] { return index(x * x, {slice{.start = 1}}) - index(x + 1, {slice{.stop = -1}}); },
      [&] { return permute_dims(x + 1) * x; },
      [&] { return take(x * 3, rows, 0) + x; },
      [&] { return sqrt(sum(square(expand_dims(points, 1) - points), {.axes = {2}})); },
      [&] {
        tensor y = x;
        for (int k = 0; k < 20; ++k) y = y * y + y;
        return y;
      }};
  for (const auto& each : formulas) EXPECT_LT(bytes_for(q, each), one_array * 5 / 4) << &each - formulas;
  EXPECT_GE(bytes_for(q, [&] { return clone(q, x) + 1; }), 2 * one_array);
}

DEVICE_TEST(Planner, ViewsOfAWaitingTensorShareItsElements) {
  const tensor x = upload<int>(q, {1, 2, 3, 4}, {2, 2});
  const tensor y = x * 10;
  const tensor row = index(y, {1});
  const tensor turned = permute_dims(y);
  const tensor earlier = row + 1;
  ts::assign(x, 0);
  row += 5;
  EXPECT_THAT(download<int>(y), ElementsAre(10, 20, 35, 45));
  EXPECT_THAT(download<int>(turned), ElementsAre(10, 35, 20, 45));
  EXPECT_THAT(download<int>(earlier), ElementsAre(31, 41));
}

DEVICE_TEST(Planner, ALoopLearnsWhichResultsToKeep) {
  const tensor a = ts::full(q, {1 << 16}, 3, dtype::float32);
  const tensor b = ts::full(q, {1 << 16}, 4, dtype::float32);
  for (const std::size_t arrays : {1, 2}) {
    const std::size_t before = in_use(q);
    const tensor gap = a * 0.5 - b;
    const tensor size = abs(gap) / b;
    size.evaluate();
    EXPECT_EQ(in_use(q) - before, arrays * sizeof(float) << 16U);
    EXPECT_THAT(download<float>(gap), testing::Each(-2.5));
  }
}

DEVICE_TEST(Planner, ComponentsThatShareATermKeepTheirOrder) {
  const auto forces = [](const hd::queue& on, bool is_eager) {
    const tensor p = ts::uniform(on, {200, 3}, 1, 0.0, 1.0, dtype::float32);
    const tensor gap = p - expand_dims(p, 1);
    const tensor terms = gap / sqrt(sum(gap * gap, {.axes = {2}, .keepdims = true}) + 1);
    if (is_eager) terms.evaluate();
    return bits_of(sum(terms, {.axes = {1}}));
  };
  EXPECT_EQ(forces(q, false), forces(hd::queue{hd::device::select("sequential")}, true));
}

DEVICE_TEST(Planner, AChainThatLeansRightIsSplit) {
  tensor total = upload<int>(q, {0, 0});
  for (int k = 1; k <= 70; ++k) total = upload<int>(q, {k, 1}) + total;
  EXPECT_THAT(download<int>(total), ElementsAre(35 * 71, 70));
}

}  // namespace
