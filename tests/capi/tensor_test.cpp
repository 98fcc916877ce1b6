// That each tensor function passes its arguments on as heddle.h says. The tensors have their own tests.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdio>
#include <heddle/handles.hpp>
#include <numeric>

#include "support.hpp"

namespace {

using longs = std::vector<int64_t>;
using doubles = std::vector<double>;

class tensor_test : public capi_test {
 protected:
  static longs shape_of(heddle_tensor of) {
    const auto info = ask<heddle_tensor_info>(heddle_tensor_get_info, of);
    return {info.shape, info.shape + info.rank};
  }
  static heddle_dtype type_of(heddle_tensor of) {
    return ask<heddle_tensor_info>(heddle_tensor_get_info, of).dtype;
  }
  doubles values_of(heddle_tensor of) {
    doubles values(ask<heddle_tensor_info>(heddle_tensor_get_info, of).size);
    ok(heddle_tensor_copy_to(made(heddle_tensor_astype, of, HEDDLE_DTYPE_FLOAT64), values.data(),
                             values.size() * sizeof(double)));
    return values;
  }
  void expect(heddle_tensor actual, const longs& shape, const doubles& values, int line = __builtin_LINE()) {
    EXPECT_EQ(shape_of(actual), shape) << "at line " << line;
    EXPECT_EQ(values_of(actual), values) << "at line " << line;
  }

  heddle_tensor x = matrix(2, {3, 1, 2, 0, 5, 4});
  const int64_t last_axis = -1;
};
using Tensor = tensor_test;

heddle_subscript slice(int64_t start, int64_t stop, int64_t step) {
  return {HEDDLE_SUBSCRIPT_KIND_SLICE, start, stop, step, nullptr};
}

TEST_F(Tensor, Types) {
  EXPECT_STREQ(heddle_dtype_name(HEDDLE_DTYPE_BOOL), "bool");
  EXPECT_EQ(heddle_dtype_size(HEDDLE_DTYPE_FLOAT16), 2);
  for (const int unknown : {-1, 16, 257}) {
    EXPECT_STREQ(heddle_dtype_name(unknown), "unknown");
    EXPECT_EQ(heddle_dtype_size(unknown), 0);
  }
  EXPECT_EQ(ask<heddle_dtype>(heddle_result_type, HEDDLE_DTYPE_INT8, HEDDLE_DTYPE_UINT8), HEDDLE_DTYPE_INT16);
}

TEST_F(Tensor, ComplexNumbers) {
  const heddle_number given{HEDDLE_DTYPE_COMPLEX128, std::bit_cast<int64_t>(-2.0), 3};
  const heddle_operand z{made(heddle_tensor_full, q, nullptr, 0, &given, HEDDLE_DTYPE_COMPLEX64), {}};
  const auto found =
      ask<heddle_number>(heddle_tensor_item, made(heddle_tensor_apply, HEDDLE_OP_SQUARE, &z, 1));
  EXPECT_EQ(found.dtype, HEDDLE_DTYPE_COMPLEX128);
  EXPECT_EQ(found.real, 5);
  EXPECT_EQ(std::bit_cast<double>(found.integer), -12);
}

TEST_F(Tensor, UniqueGivesWhatIsAskedFor) {
  heddle_tensor counts = nullptr;
  expect(made(heddle_tensor_unique, matrix(1, {7, 2, 7}), nullptr, nullptr, &counts), {2}, {2, 7});
  expect(own(counts, heddle_tensor_release), {2}, {1, 2});
  EXPECT_FAILS(INVALID_ARGUMENT, "values", heddle_tensor_unique(x, nullptr, nullptr, &counts, nullptr));
  EXPECT_EQ(counts, nullptr);
}

TEST_F(Tensor, Accumulating) {
  const int64_t flat = -1;
  heddle_tensor picks = made(heddle_tensor_reshape, matrix(1, {1, 0, 1}), &flat, 1);
  heddle_tensor weights = made(heddle_tensor_linspace, q, 1.0, 5.0, 3, 1, HEDDLE_DTYPE_NONE);
  expect(made(heddle_tensor_bincount, picks, nullptr, 3), {3}, {1, 2, 0});
  expect(made(heddle_tensor_bincount, picks, weights, 0), {2}, {3, 6});
  expect(made(heddle_tensor_histogram, x, weights, nullptr, 1), {2}, {2, 3});
  const heddle_subscript rows{HEDDLE_SUBSCRIPT_KIND_TENSOR, 0, 0, 0, picks};
  const heddle_operand ten{nullptr, integer(10)};
  ok(heddle_tensor_add_at(x, &rows, 1, &ten));
  expect(x, {2, 3}, {13, 11, 12, 20, 25, 24});
}

TEST_F(Tensor, Making) {
  const heddle_number one = integer(1), eight = integer(8), three = integer(3), tiny = real(1e-9);
  const heddle_number most{HEDDLE_DTYPE_UINT64, -1, 0};
  const int64_t two = 2;
  EXPECT_EQ(type_of(made(heddle_tensor_empty, q, &two, 1, HEDDLE_DTYPE_UINT16)), HEDDLE_DTYPE_UINT16);
  expect(made(heddle_tensor_full, q, &two, 1, &most, HEDDLE_DTYPE_UINT64), {2}, {0x1p64, 0x1p64});
  expect(made(heddle_tensor_arange, q, &one, &eight, &three, HEDDLE_DTYPE_NONE), {3}, {1, 4, 7});
  expect(made(heddle_tensor_linspace, q, 1.0, 2.0, 4, 0, HEDDLE_DTYPE_NONE), {4}, {1, 1.25, 1.5, 1.75});
  expect(made(heddle_tensor_eye, q, 2, 3, 1, HEDDLE_DTYPE_NONE), {2, 3}, {0, 1, 0, 0, 0, 1});

  const int64_t many = 200;
  const auto draw = [&](heddle_distribution from, const heddle_number& b, uint64_t seed, heddle_dtype type) {
    return values_of(made(heddle_tensor_random, q, &many, 1, from, &three, &b, seed, type));
  };
  const doubles dice = draw(HEDDLE_DISTRIBUTION_UNIFORM, eight, 1, HEDDLE_DTYPE_INT32);
  EXPECT_EQ(std::ranges::min(dice), 3);
  EXPECT_EQ(std::ranges::max(dice), 7);
  EXPECT_NE(draw(HEDDLE_DISTRIBUTION_UNIFORM, eight, 2, HEDDLE_DTYPE_INT32), dice);
  EXPECT_NEAR(draw(HEDDLE_DISTRIBUTION_NORMAL, tiny, 1, HEDDLE_DTYPE_FLOAT64)[0], 3, 1e-8);
}

TEST_F(Tensor, Computing) {
  const heddle_operand operands[] = {{nullptr, integer(10)}, {x, {}}};
  expect(made(heddle_tensor_apply, HEDDLE_OP_SUBTRACT, operands, 2), {2, 3}, {7, 9, 8, 10, 5, 6});
  expect(made(heddle_tensor_reduce, HEDDLE_REDUCTION_SUM, x, &last_axis, 1, 1, 0, 0.0), {2, 1}, {6, 9});
  expect(made(heddle_tensor_reduce, HEDDLE_REDUCTION_VAR, x, nullptr, HEDDLE_ALL_AXES, 0, 0, 1.0), {}, {3.5});
  expect(made(heddle_tensor_reduce, HEDDLE_REDUCTION_MAX, x, nullptr, 0, 0, 0, 0.0), {2, 3}, values_of(x));
  expect(made(heddle_tensor_cumulative_sum, x, 1, 0, 1), {2, 4}, {0, 3, 4, 6, 0, 0, 5, 9});
  expect(made(heddle_tensor_sort, x, 1, 1), {2, 3}, {3, 2, 1, 5, 4, 0});
  expect(made(heddle_tensor_argsort, x, 0, 0), {2, 3}, {1, 0, 0, 0, 1, 1});
  expect(made(heddle_tensor_matmul, x, matrix(3, {1, 10, 100})), {2, 1}, {213, 450});
  heddle_tensor as_real = made(heddle_tensor_astype, x, HEDDLE_DTYPE_FLOAT64);
  EXPECT_NEAR(values_of(made(heddle_tensor_softmax, as_real, 0))[0], 1 / (1 + std::exp(-3.0)), 1e-12);

  heddle_tensor same = made(heddle_tensor_retain, x);
  heddle_tensor copy = made(heddle_tensor_clone, x, new_queue(device));
  ok(heddle_tensor_apply_into(HEDDLE_OP_ADD, operands, 2, x));
  expect(same, {2, 3}, {13, 11, 12, 10, 15, 14});
  expect(copy, {2, 3}, {3, 1, 2, 0, 5, 4});
  const auto value = ask<heddle_number>(heddle_tensor_item, matrix(1, {-7}));
  EXPECT_EQ(value.dtype, HEDDLE_DTYPE_INT64);
  EXPECT_EQ(value.integer, -7);
  EXPECT_EQ(value.real, -7);
}

TEST_F(Tensor, Rearranging) {
  expect(made(heddle_tensor_reshape, x, &last_axis, 1), {6}, {3, 1, 2, 0, 5, 4});
  expect(made(heddle_tensor_permute_dims, x, nullptr, HEDDLE_ALL_AXES), {3, 2}, {3, 0, 1, 5, 2, 4});
  expect(made(heddle_tensor_flip, x, &last_axis, 1), {2, 3}, {2, 1, 3, 4, 5, 0});
  heddle_tensor row = matrix(1, {2, 0});
  expect(made(heddle_tensor_broadcast_to, row, longs{2, 2}.data(), 2), {2, 2}, {2, 0, 2, 0});
  expect(made(heddle_tensor_expand_dims, row, 2), {1, 2, 1}, {2, 0});
  heddle_tensor picks = made(heddle_tensor_squeeze, row, nullptr, HEDDLE_ALL_AXES);
  expect(made(heddle_tensor_take, x, picks, 1), {2, 2}, {2, 3, 4, 0});
  expect(made(heddle_tensor_take_along_axis, x, matrix(2, {2, 1}), 1), {2, 1}, {2, 5});
  expect(made(heddle_tensor_nonzero, matrix(2, {0, 1, 1, 0})), {2, 2}, {0, 1, 1, 0});
  std::array parts{row, matrix(1, {8, 9})};
  expect(made(heddle_tensor_stack, parts.data(), 2, 2), {1, 2, 2}, {2, 8, 0, 9});
  ok(heddle_tensor_concat(parts.data(), 2, 1, parts.data()));  // The result may replace an argument.
  expect(own(parts[0], heddle_tensor_release), {1, 4}, {2, 0, 8, 9});

  const heddle_subscript view[] = {{HEDDLE_SUBSCRIPT_KIND_INTEGER, -1, 0, 0, nullptr},
                                   {HEDDLE_SUBSCRIPT_KIND_NEW_AXIS, 0, 0, 0, nullptr},
                                   slice(INT64_MAX, INT64_MIN, -2)};
  expect(made(heddle_tensor_index, x, view, 3), {1, 2}, {4, 0});
  const heddle_subscript columns[] = {{HEDDLE_SUBSCRIPT_KIND_ELLIPSIS, 0, 0, 0, nullptr},
                                      {HEDDLE_SUBSCRIPT_KIND_TENSOR, 0, 0, 0, picks}};
  const heddle_operand nine{nullptr, integer(9)};
  ok(heddle_tensor_assign(x, columns, 2, &nine));
  const heddle_subscript whole = slice(INT64_MIN, INT64_MAX, 1);
  expect(made(heddle_tensor_index, x, &whole, 1), {2, 3}, {9, 1, 9, 9, 5, 9});
}

TEST_F(Tensor, FilesAndMessages) {
  const std::string path = testing::TempDir() + "heddle_capi_" + std::to_string(getpid()) + ".npy";
  ok(heddle_tensor_save(x, path.c_str()));
  expect(made(heddle_tensor_load, q, path.c_str()), {2, 3}, {3, 1, 2, 0, 5, 4});
  std::remove(path.c_str());
  heddle_tensor result = nullptr;
  EXPECT_FAILS(FILE, path, heddle_tensor_load(q, path.c_str(), &result));
  EXPECT_FAILS(SHAPE_MISMATCH, "(2, 3)", heddle_tensor_matmul(x, x, &result));
  const heddle_operand zeroed[] = {{x, {}}, {}};
  EXPECT_FAILS(INVALID_ARGUMENT, "can't be null", heddle_tensor_apply(HEDDLE_OP_ADD, zeroed, 2, &result));
  EXPECT_FAILS(INVALID_ARGUMENT, "add", heddle_tensor_apply(HEDDLE_OP_ADD, zeroed, 1, &result));
  EXPECT_FAILS(OUT_OF_BOUNDS, "past the end", heddle_tensor_copy_to(x, new_ints(5), 24));
}

TEST_F(Tensor, AdoptedMemoryIsCheckedAndGivenBackOnce) {
  int* four = new_ints(4);
  ok(heddle_copy(q, std::array{1, 2, 3, 4}.data(), four, 16));
  int calls = 0;
  const auto count = [](void* counter) { ++*static_cast<int*>(counter); };
  heddle_tensor adopted = nullptr;
  heddle_layout reversed{four + 2, HEDDLE_DTYPE_INT32, 1, {4}, {-1}, 0, 0};
  EXPECT_FAILS(OUT_OF_BOUNDS, "past the start", heddle_tensor_adopt(q, &reversed, count, &calls, &adopted));
  reversed.strides[0] = INT64_MIN;
  EXPECT_FAILS(OUT_OF_BOUNDS, "any machine", heddle_tensor_copy_from(q, &reversed, &adopted));
  reversed = {four + 3, HEDDLE_DTYPE_INT32, 1, {4}, {-1}, 0, 0};
  ok(heddle_tensor_adopt(q, &reversed, count, &calls, &adopted));
  std::array<int, 4> seen{};
  ok(heddle_tensor_copy_to(adopted, seen.data(), sizeof seen));
  EXPECT_EQ(seen, (std::array{4, 3, 2, 1}));

  heddle_layout lent;
  auto* loan = ask<heddle_loan>(heddle_tensor_lend, adopted, &lent);
  ok(heddle_tensor_release(adopted));
  EXPECT_EQ(lent.data, four + 3);
  EXPECT_EQ(lent.strides[0], -1);
  EXPECT_EQ(calls, 0);
  ok(heddle_loan_release(loan));
  ok(heddle_queue_wait(q));
  EXPECT_EQ(calls, 1);
}

TEST_F(Tensor, IsSharedWithCpp) {
  const heddle::tensors::tensor whole = heddle::from_handle(x);
  EXPECT_TRUE(whole.queue() == heddle::from_handle(q));
  heddle_layout mine, theirs;
  own(ask<heddle_loan>(heddle_tensor_lend, x, &mine), heddle_loan_release);
  own(ask<heddle_loan>(heddle_tensor_lend, own(heddle::to_handle(whole), heddle_tensor_release), &theirs),
      heddle_loan_release);
  EXPECT_EQ(mine.data, theirs.data);
  EXPECT_EQ(longs(mine.strides, mine.strides + mine.rank), (longs{3, 1}));
  EXPECT_THROW(static_cast<void>(heddle::to_handle(heddle::tensors::tensor{})), heddle::error);
}

TEST_F(Tensor, APipelineTakesHostArraysInPieces) {
  constexpr size_t n = 5000001;  // Two pieces or more, and a short last one.
  std::vector<float> a(n), sum(n);
  std::iota(a.begin(), a.end(), 0.0F);
  const float half = 0.5F;
  const heddle_argument from{HEDDLE_ARGUMENT_KIND_CONST_POINTER, HEDDLE_DTYPE_FLOAT32, a.data(), 4 * n};
  const heddle_argument to{HEDDLE_ARGUMENT_KIND_OUT_POINTER, HEDDLE_DTYPE_FLOAT32, sum.data(), 4 * n};
  std::vector<heddle_argument> arguments{
      from, {HEDDLE_ARGUMENT_KIND_VALUE, HEDDLE_DTYPE_FLOAT32, &half, 4}, to};
  ok(heddle_op_pipeline(HEDDLE_OP_SUBTRACT, q, n, arguments.data(), 3));
  arguments[1] = to;
  arguments[1].kind = HEDDLE_ARGUMENT_KIND_POINTER;
  ok(heddle_op_pipeline(HEDDLE_OP_ADD, q, n, arguments.data(), 3));
  size_t right = 0;
  for (size_t i = 0; i < n; ++i) right += sum[i] == a[i] + (a[i] - half) ? 1 : 0;
  EXPECT_EQ(right, n);

  const auto add = [&](int64_t count) {
    return heddle_op_pipeline(HEDDLE_OP_ADD, q, count, arguments.data(), 3);
  };
  EXPECT_FAILS(SHAPE_MISMATCH, "operand 1 of add has 5000001 elements, not 7", add(7));
  arguments[2] = from;
  EXPECT_FAILS(INVALID_ARGUMENT, "the result of add must be", add(n));
  arguments.assign(3, {HEDDLE_ARGUMENT_KIND_POINTER, HEDDLE_DTYPE_FLOAT32, nullptr, 0});
  ok(add(0));
  arguments[2].dtype = HEDDLE_DTYPE_INT32;
  EXPECT_FAILS(TYPE_MISMATCH, "int32", add(0));
}

}  // namespace
