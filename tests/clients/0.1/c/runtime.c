/* A client of Heddle 0.1: memory, queues, events, graphs and kernels from text, on the default device. */
#include <heddle/heddle.h>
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

enum { n = 1000 };

static void* allocate(heddle_queue queue, size_t count, size_t size, heddle_memory kind,
                      heddle_buffer* buffer) {
  void* data = NULL;
  size_t bytes = 0;
  OK(heddle_buffer_create(queue, count, size, kind, "numbers", buffer));
  OK(heddle_buffer_get_data(*buffer, &data));
  OK(heddle_buffer_get_size(*buffer, &bytes));
  EXPECT(data != NULL && bytes == count * size);
  return data;
}

static void describe(heddle_device device) {
  const char *name, *reason;
  heddle_device found;
  heddle_policy policy;
  heddle_device_info info;
  size_t count;
  int32_t available;
  EXPECT(heddle_abi_version() >= HEDDLE_ABI_VERSION);
  OK(heddle_device_get_name(device, &name));
  OK(heddle_device_select(name, &found));
  EXPECT(found == device);
  OK(heddle_device_get_policy(device, &policy));
  OK(heddle_backend_available(policy, &available, &reason));
  OK(heddle_devices(policy, 1, &found, &count));
  EXPECT(available && count >= 1);
  OK(heddle_device_get_info(device, &info));
  EXPECT(info.total_memory > 0 && info.multiprocessors > 0);
  printf("Heddle %s on %s (%s)\n", heddle_version(), name, heddle_policy_name(policy));

  EXPECT(heddle_device_select("abacus", &found) == HEDDLE_STATUS_INVALID_ARGUMENT && found == NULL);
  EXPECT(heddle_peek_last_error() == HEDDLE_STATUS_INVALID_ARGUMENT);
  EXPECT(heddle_get_last_error() == HEDDLE_STATUS_INVALID_ARGUMENT);
  EXPECT(heddle_get_last_error() == HEDDLE_STATUS_OK);
}

/* One queue uploads and fills, and another downloads once an event says so. */
static void move_between_queues(heddle_device device, heddle_queue queue) {
  heddle_buffer buffers[2];
  int* x = allocate(queue, n, sizeof(int), HEDDLE_MEMORY_DEVICE, &buffers[0]);
  int* pinned = allocate(queue, n, sizeof(int), HEDDLE_MEMORY_PINNED, &buffers[1]);
  int host[n];
  const int mark = -7;
  for (int i = 0; i < n; ++i) host[i] = i * i;

  heddle_queue other;
  heddle_event start, filled;
  int32_t ready;
  double seconds;
  OK(heddle_queue_create(device, HEDDLE_PRIORITY_HIGH, &other));
  OK(heddle_queue_record(queue, &start));
  OK(heddle_copy(queue, host, x, sizeof host));
  OK(heddle_fill_async(queue, x + 600, 400 * sizeof(int), &mark, sizeof mark));
  OK(heddle_queue_record(queue, &filled));
  OK(heddle_queue_wait_for(other, filled));
  OK(heddle_copy_async(other, x, pinned, sizeof host));
  OK(heddle_queue_wait(other));
  for (int i = 0; i < n; ++i) EXPECT(pinned[i] == (i < 600 ? i * i : mark));
  OK(heddle_event_wait(filled));
  OK(heddle_event_ready(filled, &ready));
  OK(heddle_event_elapsed_seconds(start, filled, &seconds));
  EXPECT(ready && seconds >= 0);

  heddle_accessible accessible;
  heddle_pointer_attributes attributes;
  heddle_pool_statistics pool;
  OK(heddle_accessibility(device, x + 1, &accessible));
  OK(heddle_pointer_info(pinned + 1, &attributes));
  OK(heddle_statistics(device, HEDDLE_MEMORY_DEVICE, &pool));
  EXPECT(accessible == HEDDLE_ACCESSIBLE_YES && attributes.host_alias == pinned + 1);
  EXPECT(pool.in_use >= sizeof host && pool.peak >= pool.in_use);
  EXPECT(heddle_copy(queue, host, x + 1, sizeof host) == HEDDLE_STATUS_OUT_OF_BOUNDS);

  OK(heddle_event_release(start));
  OK(heddle_event_release(filled));
  OK(heddle_queue_release(other));
  for (int k = 0; k < 2; ++k) OK(heddle_buffer_release(buffers[k]));
}

/* A launch, to be made now or recorded. */
typedef struct job {
  heddle_kernel kernel;
  heddle_queue queue;
  int64_t indices;
  heddle_argument arguments[2];
} job;

static heddle_status launch(void* state) {
  const job* work = state;
  return heddle_kernel_launch(work->kernel, work->queue, work->indices, work->arguments, 2);
}

static void launch_and_replay(heddle_device device, heddle_queue queue) {
  const struct {
    int slope, offset;
  } line = {2, 1};
  const int zero = 0;
  int host[n];
  heddle_buffer buffer;
  int* x = allocate(queue, n, sizeof(int), HEDDLE_MEMORY_UNIFIED, &buffer);
  OK(heddle_advise(queue, x, sizeof host, HEDDLE_ADVICE_PREFER_DEVICE));
  OK(heddle_prefetch(queue, x, sizeof host, device));
  OK(heddle_fill(queue, x, sizeof host, &zero, sizeof zero));

  job work = {.queue = queue,
              .indices = n,
              .arguments = {{HEDDLE_ARGUMENT_KIND_VALUE, HEDDLE_DTYPE_NONE, &line, sizeof line},
                            {HEDDLE_ARGUMENT_KIND_POINTER, HEDDLE_DTYPE_INT32, x, sizeof host}}};
  heddle_parameter parameters[2];
  size_t count;
  OK(heddle_kernel_create("climb", "line by, int* x", "x[i] += by.slope * int(i) + by.offset;",
                          "struct line { int slope, offset; };", &work.kernel));
  OK(heddle_kernel_get_parameters(work.kernel, 2, parameters, &count));
  EXPECT(count == 2 && !parameters[0].is_pointer && parameters[1].is_pointer);
  EXPECT(strcmp(parameters[1].name, "x") == 0 && parameters[1].dtype == HEDDLE_DTYPE_INT32);
  OK(heddle_kernel_compile(work.kernel, device));
  OK(launch(&work));

  heddle_graph graph;
  OK(heddle_capture(queue, launch, &work, &graph));
  for (int k = 0; k < 3; ++k) OK(heddle_graph_launch(graph, queue));
  OK(heddle_copy(queue, x, host, sizeof host));
  for (int i = 0; i < n; ++i) EXPECT(host[i] == 4 * (2 * i + 1));

  /* The same kernel takes a host array through the device and back. */
  work.arguments[1].data = host;
  OK(heddle_kernel_pipeline(work.kernel, queue, n, work.arguments, 2));
  for (int i = 0; i < n; ++i) EXPECT(host[i] == 5 * (2 * i + 1));

  work.arguments[1] = (heddle_argument){HEDDLE_ARGUMENT_KIND_POINTER, HEDDLE_DTYPE_FLOAT32, x, sizeof host};
  EXPECT(launch(&work) == HEDDLE_STATUS_TYPE_MISMATCH);
  OK(heddle_graph_release(graph));
  OK(heddle_kernel_release(work.kernel));
  OK(heddle_buffer_release(buffer));
}

/* Collatz's sequence takes 111 steps from 27 to 1. */
static void loop_on_the_device(heddle_queue queue) {
  heddle_buffer buffers[2];
  int* x = allocate(queue, 1, sizeof(int), HEDDLE_MEMORY_DEVICE, &buffers[0]);
  void* more = allocate(queue, 1, 1, HEDDLE_MEMORY_DEVICE, &buffers[1]);
  const unsigned char yes = 1;
  int value = 27;
  int64_t rounds;
  job work = {.queue = queue,
              .indices = 1,
              .arguments = {{HEDDLE_ARGUMENT_KIND_POINTER, HEDDLE_DTYPE_INT32, x, sizeof value},
                            {HEDDLE_ARGUMENT_KIND_POINTER, HEDDLE_DTYPE_BOOL, more, 1}}};
  OK(heddle_kernel_create("collatz", "int* x, bool* more",
                          "*x = *x % 2 ? 3 * *x + 1 : *x / 2; *more = *x != 1;", NULL, &work.kernel));
  OK(heddle_copy(queue, &value, x, sizeof value));
  OK(heddle_copy(queue, &yes, more, 1));
  OK(heddle_repeat_while(queue, more, 1000, launch, &work, &rounds));
  OK(heddle_copy(queue, x, &value, sizeof value));
  EXPECT(rounds == 111 && value == 1);
  OK(heddle_kernel_release(work.kernel));
  for (int k = 0; k < 2; ++k) OK(heddle_buffer_release(buffers[k]));
}

int main(void) {
  heddle_device device, owner;
  heddle_queue queue, shared;
  int32_t equal;
  OK(heddle_device_select(NULL, &device));
  OK(heddle_queue_create(device, HEDDLE_PRIORITY_NORMAL, &queue));
  OK(heddle_device_default_queue(device, &shared));
  OK(heddle_queue_get_device(queue, &owner));
  OK(heddle_queue_equal(queue, shared, &equal));
  EXPECT(owner == device && !equal);

  describe(device);
  move_between_queues(device, queue);
  launch_and_replay(device, queue);
  loop_on_the_device(shared);

  OK(heddle_device_wait(device));
  OK(heddle_trim(device));
  OK(heddle_queue_release(queue));
  OK(heddle_queue_release(shared));
  return EXIT_SUCCESS;
}
