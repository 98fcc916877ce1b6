// What a new user is likeliest to get wrong, and what each is told.
#include "support.hpp"

namespace {

using Mistakes = capi_test;

heddle_argument int_pointer(const void* data, std::size_t bytes) {
  return {HEDDLE_ARGUMENT_KIND_POINTER, HEDDLE_DTYPE_INT32, data, bytes};
}

TEST_F(Mistakes, ABuffersHandleInPlaceOfItsAddress) {
  heddle_buffer buffer = new_buffer(4);
  const int host[4] = {};
  const heddle_argument argument = int_pointer(buffer, sizeof host);
  const heddle_layout layout{buffer, HEDDLE_DTYPE_INT32, 1, {4}, {1}, 0, 0};
  auto* zero =
      own(ask<heddle_kernel>(heddle_kernel_create, "zero", "int* x", "x[i] = 0;", ""), heddle_kernel_release);
  heddle_tensor x = nullptr;
  const char* advice = "heddle_buffer_get_data";
  EXPECT_FAILS(INVALID_ARGUMENT, advice, heddle_copy(q, host, buffer, sizeof host));
  EXPECT_FAILS(INVALID_ARGUMENT, advice, heddle_fill(q, buffer, sizeof host, host, 4));
  EXPECT_FAILS(INVALID_ARGUMENT, advice, heddle_kernel_launch(zero, q, 4, &argument, 1));
  EXPECT_FAILS(INVALID_ARGUMENT, advice, heddle_tensor_adopt(q, &layout, nullptr, nullptr, &x));

  // No other address passes for a handle, however it is aligned.
  std::vector<char> bytes(256);
  for (char& each : bytes) ok(heddle_fill(q, &each, 1, "x", 1));
  EXPECT_EQ(bytes, std::vector<char>(256, 'x'));
}

TEST_F(Mistakes, AFieldLeftAtZero) {
  int host[] = {1, 2, 3};
  heddle_tensor result = nullptr;
  heddle_layout no_strides{host, HEDDLE_DTYPE_INT32, 1, {3}, {}, 0, 0};
  EXPECT_FAILS(INVALID_ARGUMENT, "Set the strides", heddle_tensor_copy_from(q, &no_strides, &result));
  no_strides.read_only = 1;
  ok(heddle_tensor_copy_to(made(heddle_tensor_copy_from, q, &no_strides), host, sizeof host));
  EXPECT_EQ(std::vector(host, host + 3), (std::vector{1, 1, 1}));

  const heddle_subscript no_step{HEDDLE_SUBSCRIPT_KIND_SLICE, 0, 1, 0, nullptr};
  EXPECT_FAILS(INVALID_ARGUMENT, "step", heddle_tensor_index(matrix(1, {1}), &no_step, 1, &result));
  const heddle_number no_dtype{HEDDLE_DTYPE_NONE, 0, 2.5};
  EXPECT_FAILS(INVALID_ARGUMENT, "an int64, a uint64, a float64",
               heddle_tensor_full(q, nullptr, 0, &no_dtype, HEDDLE_DTYPE_NONE, &result));
}

TEST_F(Mistakes, AKernelsArguments) {
  auto* scale = own(ask<heddle_kernel>(heddle_kernel_create, "scale", "float a, int* x", "x[i] *= a;", ""),
                    heddle_kernel_release);
  const double a = 2;
  heddle_argument arguments[] = {{HEDDLE_ARGUMENT_KIND_VALUE, HEDDLE_DTYPE_FLOAT64, &a, sizeof a},
                                 int_pointer(new_ints(8), 32)};
  const auto launch = [&](std::size_t count) { return heddle_kernel_launch(scale, q, 8, arguments, count); };
  EXPECT_FAILS(INVALID_ARGUMENT, "2 arguments", launch(1));
  EXPECT_FAILS(TYPE_MISMATCH, "`float a`", launch(2));
  arguments[0] = {HEDDLE_ARGUMENT_KIND_VALUE, HEDDLE_DTYPE_FLOAT32, &a, sizeof(float)};
  arguments[1].bytes = 8;  // The count of elements.
  EXPECT_FAILS(OUT_OF_BOUNDS, "it has 2 elements", launch(2));
}

TEST_F(Mistakes, NamesAndSizes) {
  heddle_device none = nullptr;
  heddle_queue unused = nullptr;
  EXPECT_FAILS(INVALID_ARGUMENT, "Use auto, sequential, threads, cuda", heddle_device_select("gpu", &none));
  EXPECT_FAILS(INVALID_ARGUMENT, "null as `device`",
               heddle_queue_create(none, HEDDLE_PRIORITY_NORMAL, &unused));
  double host[2];
  EXPECT_FAILS(SHAPE_MISMATCH, "16", heddle_tensor_copy_to(matrix(1, {1, 2}), host, sizeof host));
}

}  // namespace
