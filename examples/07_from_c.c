/* Heddle from C99, with no GPU compiler: a kernel from text fills a buffer, and tensors sum it. */
#include <heddle/heddle.h>
#include <stdio.h>
#include <stdlib.h>

enum { n = 1000 };

static void check(heddle_status status) {
  if (status == HEDDLE_STATUS_OK) return;
  fprintf(stderr, "%s\n", heddle_last_error_message());
  exit(EXIT_FAILURE);
}

int main(void) {
  heddle_device device;
  heddle_queue queue;
  const char* name;
  check(heddle_device_select(NULL, &device));
  check(heddle_device_get_name(device, &name));
  check(heddle_queue_create(device, HEDDLE_PRIORITY_NORMAL, &queue));

  /* Upload 0, 1, 2 and so on. */
  double host[n];
  for (int i = 0; i < n; ++i) host[i] = i;
  heddle_buffer buffer;
  void* x;
  check(heddle_buffer_create(queue, n, sizeof(double), HEDDLE_MEMORY_DEVICE, "x", &buffer));
  check(heddle_buffer_get_data(buffer, &x));
  check(heddle_copy(queue, host, x, sizeof host));

  /* Make them the odd numbers. */
  heddle_kernel scale;
  const double a = 2;
  const heddle_argument arguments[] = {
      {HEDDLE_ARGUMENT_KIND_VALUE, HEDDLE_DTYPE_FLOAT64, &a, sizeof a},
      {HEDDLE_ARGUMENT_KIND_POINTER, HEDDLE_DTYPE_FLOAT64, x, sizeof host},
  };
  check(heddle_kernel_create("scale", "double a, double* x", "x[i] = a * x[i] + 1;", NULL, &scale));
  check(heddle_kernel_launch(scale, queue, n, arguments, 2));

  /* View the buffer as a tensor, and sum that. */
  const heddle_layout layout = {
      .data = x, .dtype = HEDDLE_DTYPE_FLOAT64, .rank = 1, .shape = {n}, .strides = {1}};
  heddle_tensor odd, sum;
  heddle_number total;
  check(heddle_tensor_adopt(queue, &layout, NULL, NULL, &odd));
  check(
      heddle_tensor_reduce(HEDDLE_REDUCTION_SUM, odd, NULL, HEDDLE_ALL_AXES, 0, HEDDLE_DTYPE_NONE, 0, &sum));
  check(heddle_tensor_item(sum, &total));
  printf("On %s, the first %d odd numbers add up to %.0f\n", name, n, total.real);

  /* Any order will do. */
  check(heddle_queue_release(queue));
  check(heddle_kernel_release(scale));
  check(heddle_tensor_release(odd));
  check(heddle_tensor_release(sum));
  check(heddle_buffer_release(buffer));
  return total.real == (double)(n * n) ? EXIT_SUCCESS : EXIT_FAILURE;
}
