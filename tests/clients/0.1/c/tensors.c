/* A client of Heddle 0.1: tensors, on the default device. */
#include <heddle/heddle.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) succeed(call, __LINE__)

static void expect(int holds, const char* what, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: %s\n", line, what);
  exit(EXIT_FAILURE);
}

static void succeed(heddle_status status, int line) {
  expect(status == HEDDLE_STATUS_OK, heddle_last_error_message(), line);
}

/* Calls a function that makes a tensor, which main releases. */
#define MAKE(function, ...) keep(function(__VA_ARGS__, &latest), __LINE__)
#define HOLDS(x, ...) \
  holds(x, (const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}) / sizeof(double), __LINE__)

enum { most_tensors = 200, most_elements = 16 };
static heddle_tensor latest, made[most_tensors];
static int made_count;

static heddle_tensor keep(heddle_status status, int line) {
  succeed(status, line);
  EXPECT(made_count < most_tensors);
  made[made_count++] = latest;
  return latest;
}

static void holds(heddle_tensor x, const double* expected, size_t count, int line) {
  double found[most_elements];
  EXPECT(count <= most_elements);
  succeed(heddle_tensor_copy_to(MAKE(heddle_tensor_astype, x, HEDDLE_DTYPE_FLOAT64), found,
                                count * sizeof(double)),
          line);
  for (size_t k = 0; k < count; ++k) expect(fabs(found[k] - expected[k]) < 1e-5, "a wrong element", line);
}

static heddle_number integer(int64_t value) {
  return (heddle_number){.dtype = HEDDLE_DTYPE_INT64, .integer = value};
}
static heddle_number real(double value) {
  return (heddle_number){.dtype = HEDDLE_DTYPE_FLOAT64, .real = value};
}

static heddle_tensor reduce(heddle_reduction how, heddle_tensor x, int64_t axis) {
  return MAKE(heddle_tensor_reduce, how, x, &axis, 1, 0, HEDDLE_DTYPE_NONE, 0);
}

static double mean(heddle_tensor x) {
  heddle_number value;
  OK(heddle_tensor_item(
      MAKE(heddle_tensor_reduce, HEDDLE_REDUCTION_MEAN, x, NULL, HEDDLE_ALL_AXES, 0, HEDDLE_DTYPE_NONE, 0),
      &value));
  EXPECT(value.dtype == HEDDLE_DTYPE_FLOAT64);
  return value.real;
}

static void make(heddle_queue queue) {
  const heddle_number two = integer(2), nine = integer(9), low = real(1), high = real(3);
  const int64_t few = 3, many = 10000;
  HOLDS(MAKE(heddle_tensor_full, queue, &few, 1, &nine, HEDDLE_DTYPE_UINT8), 9, 9, 9);
  HOLDS(MAKE(heddle_tensor_arange, queue, &two, &nine, &two, HEDDLE_DTYPE_NONE), 2, 4, 6, 8);
  HOLDS(MAKE(heddle_tensor_linspace, queue, 0, 1, 3, 1, HEDDLE_DTYPE_FLOAT16), 0, 0.5, 1);
  HOLDS(MAKE(heddle_tensor_eye, queue, 2, 3, 1, HEDDLE_DTYPE_NONE), 0, 1, 0, 0, 0, 1);
  heddle_tensor noise = MAKE(heddle_tensor_random, queue, &many, 1, HEDDLE_DISTRIBUTION_UNIFORM, &low, &high,
                             1, HEDDLE_DTYPE_NONE);
  EXPECT(fabs(mean(noise) - 2) < 0.05);

  heddle_dtype promoted;
  OK(heddle_result_type(HEDDLE_DTYPE_INT8, HEDDLE_DTYPE_UINT8, &promoted));
  EXPECT(heddle_dtype_size(promoted) == 2 && strcmp(heddle_dtype_name(promoted), "int16") == 0);
}

static void compute(heddle_tensor x) {
  const heddle_operand above[] = {{.tensor = x}, {.number = integer(2)}};
  heddle_tensor mask = MAKE(heddle_tensor_apply, HEDDLE_OP_GREATER, above, 2);
  const heddle_operand choice[] = {{.tensor = mask}, {.tensor = x}, {.number = real(0.5)}};
  HOLDS(MAKE(heddle_tensor_apply, HEDDLE_OP_WHERE, choice, 3), 3, 0.5, 0.5, 0.5, 5, 4);
  HOLDS(reduce(HEDDLE_REDUCTION_SUM, x, 0), 3, 6, 6);
  HOLDS(reduce(HEDDLE_REDUCTION_ARGMAX, x, -1), 0, 1);
  HOLDS(reduce(HEDDLE_REDUCTION_SUM, MAKE(heddle_tensor_softmax, x, 1), 1), 1, 1);
  HOLDS(MAKE(heddle_tensor_cumulative_sum, x, 1, HEDDLE_DTYPE_NONE, 0), 3, 4, 6, 0, 5, 9);
  HOLDS(MAKE(heddle_tensor_sort, x, 1, 1), 3, 2, 1, 5, 4, 0);
  heddle_tensor order = MAKE(heddle_tensor_argsort, x, 1, 0);
  HOLDS(MAKE(heddle_tensor_take_along_axis, x, order, 1), 1, 2, 3, 0, 4, 5);
  HOLDS(MAKE(heddle_tensor_nonzero, mask), 0, 1, 1, 0, 1, 2);

  heddle_tensor transposed = MAKE(heddle_tensor_permute_dims, x, NULL, HEDDLE_ALL_AXES), none;
  HOLDS(MAKE(heddle_tensor_matmul, x, transposed), 14, 13, 13, 41);
  EXPECT(heddle_tensor_matmul(x, x, &none) == HEDDLE_STATUS_SHAPE_MISMATCH && none == NULL);
}

static void rearrange(heddle_queue queue, heddle_tensor original) {
  heddle_tensor x = MAKE(heddle_tensor_clone, original, queue);
  const heddle_subscript last_column[] = {
      {.kind = HEDDLE_SUBSCRIPT_KIND_SLICE, .start = 0, .stop = INT64_MAX, .step = 1},
      {.kind = HEDDLE_SUBSCRIPT_KIND_INTEGER, .start = -1}};
  heddle_tensor column = MAKE(heddle_tensor_index, x, last_column, 2);
  const heddle_tensor parts[] = {column, MAKE(heddle_tensor_flip, column, NULL, HEDDLE_ALL_AXES)};
  const int64_t square[] = {2, 2}, pairs[] = {-1, 2};
  HOLDS(MAKE(heddle_tensor_concat, parts, 2, 0), 2, 4, 4, 2);
  HOLDS(reduce(HEDDLE_REDUCTION_PROD, MAKE(heddle_tensor_stack, parts, 2, 1), 1), 8, 8);
  HOLDS(MAKE(heddle_tensor_broadcast_to, MAKE(heddle_tensor_expand_dims, column, 1), square, 2), 2, 2, 4, 4);
  HOLDS(reduce(HEDDLE_REDUCTION_MAX, MAKE(heddle_tensor_reshape, x, pairs, 2), 1), 3, 2, 5);

  /* A write shows through views, and not in the tensor that this is a copy of. */
  const heddle_operand nine = {.number = integer(9)}, doubling[] = {{.tensor = x}, {.number = integer(2)}};
  OK(heddle_tensor_assign(x, last_column, 2, &nine));
  OK(heddle_tensor_apply_into(HEDDLE_OP_MULTIPLY, doubling, 2, x));
  HOLDS(x, 6, 2, 18, 0, 10, 18);
  HOLDS(column, 18, 18);
  HOLDS(original, 3, 1, 2, 0, 5, 4);
}

static void share(heddle_queue queue, heddle_tensor x) {
  const char* path = "heddle_client_0_1.npy";
  OK(heddle_tensor_save(x, path));
  heddle_tensor loaded = MAKE(heddle_tensor_load, queue, path);
  EXPECT(remove(path) == 0);

  heddle_layout memory;
  heddle_loan loan;
  const float seven = 7;
  OK(heddle_tensor_lend(loaded, &memory, &loan));
  EXPECT(memory.rank == 2 && memory.strides[0] == 3 && memory.strides[1] == 1 && !memory.read_only);
  OK(heddle_fill(queue, memory.data, 2 * sizeof seven, &seven, sizeof seven));
  OK(heddle_loan_release(loan));
  HOLDS(loaded, 7, 7, 2, 0, 5, 4);

  const float squares[] = {1, 4, 9};
  float roots[3] = {0};
  const heddle_argument arrays[] = {
      {HEDDLE_ARGUMENT_KIND_CONST_POINTER, HEDDLE_DTYPE_FLOAT32, squares, sizeof squares},
      {HEDDLE_ARGUMENT_KIND_OUT_POINTER, HEDDLE_DTYPE_FLOAT32, roots, sizeof roots}};
  OK(heddle_op_pipeline(HEDDLE_OP_SQRT, queue, 3, arrays, 2));
  EXPECT(roots[0] == 1 && roots[1] == 2 && roots[2] == 3);
}

int main(void) {
  heddle_device device;
  heddle_queue queue;
  OK(heddle_device_select(NULL, &device));
  OK(heddle_device_default_queue(device, &queue));

  float elements[] = {3, 1, 2, 0, 5, 4};
  const heddle_layout layout = {
      .data = elements, .dtype = HEDDLE_DTYPE_FLOAT32, .rank = 2, .shape = {2, 3}, .strides = {3, 1}};
  heddle_tensor x = MAKE(heddle_tensor_copy_from, queue, &layout);
  heddle_tensor_info info;
  OK(heddle_tensor_get_info(x, &info));
  EXPECT(info.device == device && info.dtype == HEDDLE_DTYPE_FLOAT32);
  EXPECT(info.rank == 2 && info.size == 6 && info.shape[0] == 2 && info.shape[1] == 3);

  make(queue);
  compute(x);
  rearrange(queue, x);
  share(queue, x);

  OK(heddle_queue_release(queue));
  for (int k = 0; k < made_count; ++k) OK(heddle_tensor_release(made[k]));
  return EXIT_SUCCESS;
}
