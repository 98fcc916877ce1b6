/* The time of one launch of a kernel from text, through the C interface, on the device in HEDDLE_DEVICE. The
 * C# and Rust packages time the same work, and print the same line. */
#include <heddle/heddle.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { elements = 256, launches = 20000, batches = 15 };

static void check(heddle_status status) {
  if (status == HEDDLE_STATUS_OK) return;
  fprintf(stderr, "%s\n", heddle_last_error_message());
  exit(1);
}

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static int ascending(const void* a, const void* b) {
  return (*(const double*)a > *(const double*)b) - (*(const double*)a < *(const double*)b);
}

static void* filled(heddle_queue queue, float value, heddle_buffer* buffer) {
  void* data;
  check(heddle_buffer_create(queue, elements, sizeof value, HEDDLE_MEMORY_DEVICE, NULL, buffer));
  check(heddle_buffer_get_data(*buffer, &data));
  check(heddle_fill(queue, data, elements * sizeof value, &value, sizeof value));
  return data;
}

int main(void) {
  heddle_device device;
  heddle_queue queue;
  heddle_kernel saxpy;
  heddle_buffer x, y;
  check(heddle_device_select(NULL, &device));
  check(heddle_queue_create(device, HEDDLE_PRIORITY_NORMAL, &queue));
  check(
      heddle_kernel_create("saxpy", "float a, const float* x, float* y", "y[i] += a * x[i];", NULL, &saxpy));
  check(heddle_kernel_compile(saxpy, device));

  const float a = 2;
  float result[elements];
  const heddle_argument arguments[] = {
      {HEDDLE_ARGUMENT_KIND_VALUE, HEDDLE_DTYPE_FLOAT32, &a, sizeof a},
      {HEDDLE_ARGUMENT_KIND_CONST_POINTER, HEDDLE_DTYPE_FLOAT32, filled(queue, 1, &x), sizeof result},
      {HEDDLE_ARGUMENT_KIND_POINTER, HEDDLE_DTYPE_FLOAT32, filled(queue, 0, &y), sizeof result},
  };
  double times[batches];
  for (int batch = 0; batch < batches; ++batch) {
    const double start = seconds();
    for (int k = 0; k < launches; ++k) check(heddle_kernel_launch(saxpy, queue, elements, arguments, 3));
    check(heddle_queue_wait(queue));
    times[batch] = (seconds() - start) / launches;
  }

  check(heddle_copy(queue, arguments[2].data, result, sizeof result));
  for (int i = 0; i < elements; ++i) {
    if (result[i] == a * launches * batches) continue;
    fprintf(stderr, "element %d is wrong: %g\n", i, result[i]);
    return 1;
  }
  qsort(times, batches, sizeof *times, ascending);
  printf("launch: %.3f us\n", 1e6 * times[batches / 2]);

  check(heddle_buffer_release(x));
  check(heddle_buffer_release(y));
  check(heddle_kernel_release(saxpy));
  check(heddle_queue_release(queue));
  return 0;
}
