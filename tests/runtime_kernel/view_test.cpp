// Boxes, views, generic parameters and reductions in a text.
#include <heddle/runtime_kernel.hpp>
#include <heddle/tensor.hpp>

#include "fixtures.hpp"

namespace {

using hd::index_t;
namespace ts = hd::tensors;

DEVICE_TEST(views, keep_their_coordinates_in_every_rank) {
  const auto bounds = hd::box<4>::between({-1, 0, 2, -3}, {1, 3, 4, 2});
  hd::array<index_t, 4> x{q, bounds};
  const hd::runtime_kernel digits{"digits", "hd::view<long, 4> x",
                                  "x(i, j, k, l) = n * 10000 + i * 1000 + j * 100 + k * 10 + l;"};
  digits.launch(q, bounds, {x});
  const std::vector<index_t> found = hd::to_vector(q, x);
  EXPECT_EQ(found.front(), 600000 - 1000 + 20 - 3);
  EXPECT_EQ(found[7], 600000 - 1000 + 30 - 1);
  EXPECT_EQ(found.back(), 600000 + 200 + 30 + 1);
  EXPECT_ERROR(out_of_bounds, digits.launch(q, bounds.grow(1), {x}));
  digits.launch(q, hd::box{0, 3, 3, 3}, {x});
}

DEVICE_TEST(views, take_any_strides) {
  const hd::tensor u = ts::full(q, {4, 5}, 0, hd::dtype::int32);
  const hd::runtime_kernel number{"number", "grid u", "u(i, j) = 10 * i + j + 1;",
                                  "using grid = hd::view<int, 2>;"};
  const hd::tensor part = index(u, {ts::slice{.start = 1, .stop = -1}, ts::slice{.step = -2}});
  number.launch(q, hd::box{2, 3}, {part});
  std::vector<int> found(20);
  copy_to(u, found.data(), 20 * sizeof(int));
  EXPECT_EQ(found, (std::vector{0, 0, 0, 0, 0, 3, 0, 2, 0, 1, 13, 0, 12, 0, 11, 0, 0, 0, 0, 0}));
  EXPECT_ERROR(shape_mismatch, number.launch(q, hd::box{1, 1}, {reshape(u, {20})}));
  EXPECT_ERROR(type_mismatch, number.launch(q, hd::box{1, 1}, {broadcast_to(index(u, {0}), {2, 5})}));
  EXPECT_ERROR(invalid_argument, number.launch(q, hd::box{1, 1}, {found.data()}));
  EXPECT_ERROR(invalid_argument, (hd::runtime_kernel{"clash", "int j", ""}.launch(q, hd::box{1, 1}, {1})));
}

DEVICE_TEST(views, reach_a_function_whatever_their_strides) {
  const hd::tensor u = reshape(ts::arange(q, 0, 4, 1, hd::dtype::int32), {2, 2});
  const hd::runtime_kernel corner{"corner", "auto u", "return top_right(u);",
                                  "int top_right(hd::view<const int, 2> of) { return *&of(0, 1); }"};
  EXPECT_EQ(item(corner.reduce(q, 1, ts::reduction::sum, {u})).as<int>(), 1);
  EXPECT_EQ(item(corner.reduce(q, 1, ts::reduction::sum, {permute_dims(u, {1, 0})})).as<int>(), 2);
}

DEVICE_TEST(generic_parameters, take_the_types_of_their_arguments) {
  const hd::runtime_kernel scale{"scale", "auto a, const auto* x, auto y", "y[i] = a * x[i] / 2;"};
  const hd::array<int> integers = array_of(q, std::vector{1, 3});
  hd::array<double> reals{q, 2};
  scale.launch(q, 2, {3, integers, reals});
  EXPECT_EQ(hd::to_vector(q, reals), (std::vector{1.0, 4.0}));
  hd::array<float> halves{q, 2};
  scale.launch(q, 2, {0.5F, reals, halves});
  EXPECT_EQ(hd::to_vector(q, halves), (std::vector{0.25F, 1.0F}));
  EXPECT_ERROR(type_mismatch, scale.launch(q, 2, {hd::box{1}, reals, halves}));
  EXPECT_ERROR(invalid_argument, scale.compile(q.device()));
  const std::vector from{2, 4};
  std::vector<double> to(2);
  scale.pipeline(q, 2, {1.5, from, to});
  EXPECT_EQ(to, (std::vector{1.5, 3.0}));
}

DEVICE_TEST(text_reductions, have_each_operation) {
  using enum ts::reduction;
  const hd::array<std::int8_t> x = array_of(q, std::vector<std::int8_t>{100, -3, 100, 7});
  const hd::runtime_kernel element{"element", "const int8_t* x", "return x[i];"};
  for (const auto& [how, expected] : {std::pair{sum, 204},
                                      {prod, -210000},
                                      {min, -3},
                                      {max, 100},
                                      {argmin, 1},
                                      {argmax, 0},
                                      {any, 1},
                                      {all, 1}}) {
    EXPECT_EQ(item(element.reduce(q, 4, how, {x})).as<int>(), expected);
  }
  EXPECT_EQ(element.reduce(q, 4, sum, {x}).dtype(), hd::dtype::int64);
  EXPECT_EQ(element.reduce(q, 4, max, {x}).dtype(), hd::dtype::int8);
  EXPECT_EQ(element.reduce(q, 4, sum, {x}, hd::dtype::float32).dtype(), hd::dtype::float32);
  EXPECT_EQ(item(element.reduce(q, 0, sum, {x})).as<int>(), 0);
  EXPECT_ERROR(invalid_argument, element.reduce(q, 0, argmin, {x}));
  EXPECT_ERROR(
      compile_failed,
      (hd::runtime_kernel{"gap", "const int8_t* x", "if (x[i] > 0) return x[i];"}.reduce(q, 4, sum, {x})));
  EXPECT_ERROR(invalid_argument, element.reduce(q, 4, mean, {x}));
  EXPECT_TRUE(mentions(error_from([&] { hd::runtime_kernel{"none", "", ""}.reduce(q, 1, sum, {}); }),
                       "must return a number"));
}

DEVICE_TEST(text_teams, have_limits) {
  const hd::runtime_kernel greedy{"greedy", "",
                                  "auto room = team.scratch<int>(100); team.single([=] { room[0] = 1; });"};
  EXPECT_ERROR(invalid_argument, greedy.launch_teams(q, 1, {}, {.scratch_bytes = std::size_t{1} << 30U}));
  EXPECT_ERROR(invalid_argument, greedy.launch_teams(q, 1, {}, {.block_size = -1}));
  greedy.launch_teams(q, 1, {}, {.scratch_bytes = 396});
  EXPECT_ERROR(check_failed, q.wait());
  greedy.launch_teams(q, 1, {}, {.block_size = 1000, .scratch_bytes = 400});
  q.wait();
}

}  // namespace
