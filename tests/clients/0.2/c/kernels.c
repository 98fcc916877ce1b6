/* A client of Heddle 0.2: a kernel over a box, and a reduction, on the default device. */
#include <heddle/heddle.h>
#include <stdio.h>
#include <stdlib.h>

static void succeed(heddle_status status) {
  if (status == HEDDLE_STATUS_OK) return;
  fprintf(stderr, "%s\n", heddle_last_error_message());
  exit(EXIT_FAILURE);
}

int main(void) {
  heddle_device device = NULL;
  heddle_queue queue = NULL;
  heddle_kernel digits = NULL;
  heddle_tensor sum = NULL;
  const heddle_box inner = {.rank = 2, .lower = {0, 1}, .upper = {2, 3}};
  const double base = 10;
  const heddle_argument argument = {HEDDLE_ARGUMENT_KIND_VALUE, HEDDLE_DTYPE_FLOAT64, &base, sizeof base};
  double total = 0;

  succeed(heddle_device_select(NULL, &device));
  succeed(heddle_device_default_queue(device, &queue));
  succeed(heddle_kernel_create("digits", "auto base", "return base * i + j;", NULL, &digits));
  succeed(heddle_kernel_reduce(digits, queue, &inner, HEDDLE_REDUCTION_SUM, HEDDLE_DTYPE_NONE, &argument, 1,
                               &sum));
  succeed(heddle_tensor_copy_to(sum, &total, sizeof total));
  succeed(heddle_tensor_release(sum));
  succeed(heddle_kernel_release(digits));
  succeed(heddle_queue_release(queue));
  return total == 26 ? EXIT_SUCCESS : EXIT_FAILURE;
}
