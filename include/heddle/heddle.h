/* Heddle's C interface (C99), on which the Python, C# and Rust packages are built.
 *
 * A call that can fail returns a status, leaves its results in its last arguments, and on failure sets a
 * handle among them to null. A null handle is an error. Any thread may use or release any handle, in any
 * order: each keeps alive what it needs. Texts are UTF-8.
 *
 * Numbers and layouts never change. A later release may add values to any enumeration, also to those that
 * calls return, and may give a meaning to `reserved` fields, which Heddle sets to zero until then. */
#ifndef HEDDLE_HEDDLE_H
#define HEDDLE_HEDDLE_H

/* NOLINTBEGIN(modernize-*): this is C, also where C++ includes it. */
#include <stddef.h>
#include <stdint.h>

#define HEDDLE_C_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Versions ---- */

/** Goes up when a release adds to this file. */
#define HEDDLE_ABI_VERSION 2

/** The HEDDLE_ABI_VERSION of the library that is loaded. It serves programs built with that or less. */
HEDDLE_C_API int32_t heddle_abi_version(void);
/** The library's version, such as "0.1.0". */
HEDDLE_C_API const char* heddle_version(void);

/* ---- Errors ---- */

/** What went wrong. Zero means that nothing did. */
typedef int32_t heddle_status;
enum {
  HEDDLE_STATUS_OK = 0,
  HEDDLE_STATUS_INVALID_ARGUMENT = 1,
  HEDDLE_STATUS_DEVICE_UNAVAILABLE = 2,
  HEDDLE_STATUS_OUT_OF_MEMORY = 3,
  HEDDLE_STATUS_NOT_ACCESSIBLE = 4,
  HEDDLE_STATUS_SHAPE_MISMATCH = 5,
  HEDDLE_STATUS_OUT_OF_BOUNDS = 6,
  HEDDLE_STATUS_CHECK_FAILED = 7,
  HEDDLE_STATUS_NO_KERNEL_IMAGE = 8,
  HEDDLE_STATUS_DEVICE_LOST = 9,
  HEDDLE_STATUS_FORKED = 10,
  HEDDLE_STATUS_CAPTURING = 11,
  HEDDLE_STATUS_UNSUPPORTED = 12,
  HEDDLE_STATUS_VENDOR = 13,
  HEDDLE_STATUS_USE_AFTER_FREE = 14,
  HEDDLE_STATUS_UNINITIALISED_READ = 15,
  HEDDLE_STATUS_DATA_RACE = 16,
  HEDDLE_STATUS_TYPE_MISMATCH = 17,
  HEDDLE_STATUS_COMPILE_FAILED = 18,
  HEDDLE_STATUS_FILE = 19,
  HEDDLE_STATUS_OVERFLOW = 20,
  HEDDLE_STATUS_INTERRUPTED = 21,
  HEDDLE_STATUS_UNKNOWN = 255
};

/** The status of this thread's latest failed call, which it then clears. */
HEDDLE_C_API heddle_status heddle_get_last_error(void);
/** The same, without clearing it. */
HEDDLE_C_API heddle_status heddle_peek_last_error(void);
/** The whole message of this thread's latest failed call, cleared or not. It lasts until the next fails. */
HEDDLE_C_API const char* heddle_last_error_message(void);
/** A status's name, such as "out_of_memory". Never null, even for a number that is no status. */
HEDDLE_C_API const char* heddle_status_name(heddle_status status);
/** What a status means, in a sentence. Never null. */
HEDDLE_C_API const char* heddle_status_text(heddle_status status);

/* ---- Handles ---- */

/** Valid for the life of the process, and never released. One device always has one handle. */
typedef struct heddle_device_s* heddle_device;
/** Work on a queue runs in order, and may finish after the call that added it returns. */
typedef struct heddle_queue_s* heddle_queue;
/** A point in a queue's work. */
typedef struct heddle_event_s* heddle_event;
/** Bytes from a device's pool. */
typedef struct heddle_buffer_s* heddle_buffer;
/** Recorded work. */
typedef struct heddle_graph_s* heddle_graph;
/** Elements whose dtype, shape and strides are known at run time. */
typedef struct heddle_tensor_s* heddle_tensor;
/** Access to a tensor's memory from outside Heddle's tensors. */
typedef struct heddle_loan_s* heddle_loan;
/** Code that was given as text. */
typedef struct heddle_kernel_s* heddle_kernel;

/* ---- Devices ---- */

/** A way of running loops. */
typedef int32_t heddle_policy;
enum {
  HEDDLE_POLICY_NONE = 0,
  HEDDLE_POLICY_SEQUENTIAL = 1,
  HEDDLE_POLICY_THREADS = 2,
  HEDDLE_POLICY_CUDA = 3,
  HEDDLE_POLICY_HIP = 4,
  HEDDLE_POLICY_SYCL = 5,
  HEDDLE_POLICY_SIM = 6
};

/** What a device is and what it can do. Its texts last as long as the process. */
typedef struct heddle_device_info {
  const char* name;         /**< The product. */
  const char* uuid;         /**< Empty where the device has none. */
  const char* architecture; /**< What kernels are compiled for, such as "sm_90". */
  size_t total_memory;
  size_t free_memory; /**< At the time of the call. */
  size_t shared_memory_per_block;
  size_t max_shared_memory_per_block; /**< For a kernel that opts in. */
  int64_t max_grid_size[3];
  int32_t compute_capability_major;
  int32_t compute_capability_minor;
  int32_t multiprocessors; /**< Threads, on a CPU. */
  int32_t warp_size;
  int32_t max_block_size;
  int32_t unified_memory;
  int32_t concurrent_unified_access; /**< The host may use unified memory while kernels run. */
  int32_t pageable_memory_access;    /**< Kernels can reach ordinary host memory. */
  const char* pci_address;           /**< Such as "0000:3b:00.0". Empty where the device has none. */
  size_t constant_memory;
  double peak_bandwidth; /**< Of its memory, in bytes a second. Zero where it doesn't say. */
  int64_t reserved[15];
} heddle_device_info;

/** A policy's name, such as "cuda". Never null. */
HEDDLE_C_API const char* heddle_policy_name(heddle_policy policy);
/** Whether a back end works here, and if not, why. The reason lasts as long as the process. */
HEDDLE_C_API heddle_status heddle_backend_available(heddle_policy policy, int32_t* available,
                                                    const char** reason);
/** A compiler or a library that Heddle looks for as it runs. The texts last as long as the process. */
typedef struct heddle_tool_info {
  const char* name;   /**< Such as "compiler", "blas" or "nvrtc". */
  const char* detail; /**< What was found, or else why nothing was and how to get it. */
  int32_t available;
} heddle_tool_info;
/** Counts the tools that this build can use, and gives the first `capacity`. It loads those that it finds. */
HEDDLE_C_API heddle_status heddle_tools(size_t capacity, heddle_tool_info* tools, size_t* count);
/** Counts a back end's devices, and gives the first `capacity`. HEDDLE_POLICY_NONE lists every real one. */
HEDDLE_C_API heddle_status heddle_devices(heddle_policy policy, size_t capacity, heddle_device* devices,
                                          size_t* count);
/** The device with this name, such as "threads" or "cuda:1". Null, "" and "auto" mean the one in
 * HEDDLE_DEVICE, else the best there is. */
HEDDLE_C_API heddle_status heddle_device_select(const char* name, heddle_device* device);
/** The name that selects the device. It lasts as long as the process. */
HEDDLE_C_API heddle_status heddle_device_get_name(heddle_device device, const char** name);
/** The device's back end. */
HEDDLE_C_API heddle_status heddle_device_get_policy(heddle_device device, heddle_policy* policy);
/** The device's position among its back end's. */
HEDDLE_C_API heddle_status heddle_device_get_index(heddle_device device, int32_t* index);
/** The device's properties. */
HEDDLE_C_API heddle_status heddle_device_get_info(heddle_device device, heddle_device_info* info);
/** A new handle to the device's default queue, which all languages in the process share. */
HEDDLE_C_API heddle_status heddle_device_default_queue(heddle_device device, heddle_queue* queue);
/** Waits for all of Heddle's queues on the device. */
HEDDLE_C_API heddle_status heddle_device_wait(heddle_device device);

/* ---- Queues and events ---- */

/** A hint for choosing among queues that all have work ready. */
typedef int32_t heddle_priority;
enum { HEDDLE_PRIORITY_NORMAL = 0, HEDDLE_PRIORITY_HIGH = 1, HEDDLE_PRIORITY_LOW = 2 };

/** A new queue. */
HEDDLE_C_API heddle_status heddle_queue_create(heddle_device device, heddle_priority priority,
                                               heddle_queue* queue);
/** A queue on the vendor's `stream`, which belongs to `device` and must outlive the queue. */
HEDDLE_C_API heddle_status heddle_queue_adopt(heddle_device device, void* stream, heddle_queue* queue);
/** Ends this handle. The last use of a queue waits for its work. */
HEDDLE_C_API heddle_status heddle_queue_release(heddle_queue queue);
/** The queue's device. */
HEDDLE_C_API heddle_status heddle_queue_get_device(heddle_queue queue, heddle_device* device);
/** The vendor's stream, or null on a CPU device. */
HEDDLE_C_API heddle_status heddle_queue_get_native(heddle_queue queue, void** stream);
/** Whether two handles are to one queue. */
HEDDLE_C_API heddle_status heddle_queue_equal(heddle_queue a, heddle_queue b, int32_t* equal);
/** Blocks until all work so far has finished, and returns the first failure among it. */
HEDDLE_C_API heddle_status heddle_queue_wait(heddle_queue queue);
/** A new event, reached when all work so far has finished. */
HEDDLE_C_API heddle_status heddle_queue_record(heddle_queue queue, heddle_event* event);
/** Holds later work back until `event`, which may belong to any device. */
HEDDLE_C_API heddle_status heddle_queue_wait_for(heddle_queue queue, heddle_event event);
/** Holds later work back until the work so far on a vendor's `stream` of its device, without blocking. */
HEDDLE_C_API heddle_status heddle_queue_wait_for_stream(heddle_queue queue, void* stream);
/** For a stream that may no longer exist: blocks until every stream of the device is idle. */
HEDDLE_C_API heddle_status heddle_queue_wait_for_all_streams(heddle_queue queue);
/** Holds the later work on a vendor's `stream` back until the queue's work so far. */
HEDDLE_C_API heddle_status heddle_queue_hold_stream(heddle_queue queue, void* stream);

/** Ends this handle. */
HEDDLE_C_API heddle_status heddle_event_release(heddle_event event);
/** Whether the event has been reached. */
HEDDLE_C_API heddle_status heddle_event_ready(heddle_event event, int32_t* ready);
/** Blocks until the event is reached, and returns the first failure on its queue. */
HEDDLE_C_API heddle_status heddle_event_wait(heddle_event event);
/** The device's time between two of its events. Waits for both. */
HEDDLE_C_API heddle_status heddle_event_elapsed_seconds(heddle_event start, heddle_event stop,
                                                        double* seconds);

/* ---- Memory ---- */

/** A kind of memory. On a CPU device, all four are ordinary host memory. */
typedef int32_t heddle_memory;
enum {
  HEDDLE_MEMORY_HOST = 0,
  HEDDLE_MEMORY_PINNED = 1,
  HEDDLE_MEMORY_DEVICE = 2,
  HEDDLE_MEMORY_UNIFIED = 3
};

/** How unified memory will be used. */
typedef int32_t heddle_advice;
enum {
  HEDDLE_ADVICE_NORMAL = 0,
  HEDDLE_ADVICE_READ_MOSTLY = 1,
  HEDDLE_ADVICE_PREFER_DEVICE = 2,
  HEDDLE_ADVICE_PREFER_HOST = 3
};

/** Whether a device's kernels can use a pointer. */
typedef int32_t heddle_accessible;
enum { HEDDLE_ACCESSIBLE_YES = 0, HEDDLE_ACCESSIBLE_NO = 1, HEDDLE_ACCESSIBLE_UNKNOWN = 2 };

/** What a pointer points to. */
typedef struct heddle_pointer_attributes {
  heddle_device device; /**< The owner, or null for memory that no back end knows. */
  void* host_alias;     /**< The address to use on the host, or null. */
  void* device_alias;   /**< The address to use in the owner's kernels, or null. */
  heddle_memory kind;
} heddle_pointer_attributes;

/** The state of one device's pool for one kind of memory. Sizes are in bytes. */
typedef struct heddle_pool_statistics {
  size_t in_use;
  size_t peak;           /**< The most that has been in use. */
  size_t cached;         /**< Held for reuse. */
  size_t upstream_calls; /**< Allocations asked of the system or the vendor. */
  int64_t reserved[4];
} heddle_pool_statistics;

/** Uninitialised memory for `count` elements, aligned to 256 bytes. `name` shows in errors, and may be null.
 */
HEDDLE_C_API heddle_status heddle_buffer_create(heddle_queue queue, size_t count, size_t element_size,
                                                heddle_memory kind, const char* name, heddle_buffer* buffer);
/** Frees the memory, which is reused only after queued work and graphs have finished with it. */
HEDDLE_C_API heddle_status heddle_buffer_release(heddle_buffer buffer);
/** The buffer's address, or null if it is empty. */
HEDDLE_C_API heddle_status heddle_buffer_get_data(heddle_buffer buffer, void** data);
/** The buffer's size in bytes. */
HEDDLE_C_API heddle_status heddle_buffer_get_size(heddle_buffer buffer, size_t* bytes);

/** Copies between any two places, in the queue's order, and has finished on return. They may overlap. */
HEDDLE_C_API heddle_status heddle_copy(heddle_queue queue, const void* from, void* to, size_t bytes);
/** The same, but it may finish later. It refuses the caller's own ordinary host memory. */
HEDDLE_C_API heddle_status heddle_copy_async(heddle_queue queue, const void* from, void* to, size_t bytes);
/** Repeats a pattern over `bytes`, a multiple of its size, and has finished on return. */
HEDDLE_C_API heddle_status heddle_fill(heddle_queue queue, void* to, size_t bytes, const void* pattern,
                                       size_t pattern_size);
/** The same, but it may finish later. It refuses the caller's own ordinary host memory as `to`. */
HEDDLE_C_API heddle_status heddle_fill_async(heddle_queue queue, void* to, size_t bytes, const void* pattern,
                                             size_t pattern_size);
/** Starts moving unified memory to a device. A CPU device means the host. Other kinds stay put. */
HEDDLE_C_API heddle_status heddle_prefetch(heddle_queue queue, const void* data, size_t bytes,
                                           heddle_device to);
/** A hint about unified memory, which never changes a result. */
HEDDLE_C_API heddle_status heddle_advise(heddle_queue queue, const void* data, size_t bytes,
                                         heddle_advice advice);
/** Works on any address, also inside an allocation or from another library. */
HEDDLE_C_API heddle_status heddle_pointer_info(const void* pointer, heddle_pointer_attributes* attributes);
/** Whether kernels on `device` can use `pointer`. Null is always accessible. */
HEDDLE_C_API heddle_status heddle_accessibility(heddle_device device, const void* pointer,
                                                heddle_accessible* answer);
/** The state of a pool. */
HEDDLE_C_API heddle_status heddle_statistics(heddle_device device, heddle_memory kind,
                                             heddle_pool_statistics* statistics);
/** Gives cached memory back to the system or the vendor. */
HEDDLE_C_API heddle_status heddle_trim(heddle_device device);

/* ---- Graphs ---- */

/** Adds work to a queue. Any status but zero abandons the recording, and is what the outer call returns.
 * It must return: don't end or cancel a thread that is inside any call of Heddle's. */
typedef heddle_status (*heddle_body)(void* state);

/** Calls `body` once, and records the work that it adds to `queue` without running any. */
HEDDLE_C_API heddle_status heddle_capture(heddle_queue queue, heddle_body body, void* state,
                                          heddle_graph* graph);
/** Records `body` as heddle_capture does, and runs it while the byte at `condition` is 1, at most `limit`
 * times. That byte, which is 0 or 1, is read before each round, on the device where it can be. It waits to
 * give the rounds run, unless `rounds` is null. */
HEDDLE_C_API heddle_status heddle_repeat_while(heddle_queue queue, const void* condition, int64_t limit,
                                               heddle_body body, void* state, int64_t* rounds);
/** Called in a body: whether the work recorded so far uses the memory at `data`, which is older than the
 * body. A binding refuses a body that leaves other memory in a variable which held such memory. */
HEDDLE_C_API heddle_status heddle_queue_is_body_input(heddle_queue queue, const void* data,
                                                      int32_t* is_input);

/** Gives 1 if the call that is under way on this thread should end. It is called on any thread. */
typedef int32_t (*heddle_interrupt_check)(void);
/** Makes heddle_repeat_while and long reductions ask `check` about 20 times a second, and fail with
 * HEDDLE_STATUS_INTERRUPTED once it gives 1. Null, the default, asks nothing. */
HEDDLE_C_API void heddle_set_interrupt_check(heddle_interrupt_check check);

/** Adds the recorded work to a queue of the device that it was captured on. */
HEDDLE_C_API heddle_status heddle_graph_launch(heddle_graph graph, heddle_queue queue);
/** Ends this handle. Launches that are under way go on. */
HEDDLE_C_API heddle_status heddle_graph_release(heddle_graph graph);

/* ---- Tensors: types ---- */

/** The most dimensions that a tensor can have. */
#define HEDDLE_TENSOR_MAX_RANK 8

/** An element type. Where an argument allows it, HEDDLE_DTYPE_NONE asks for the default. */
typedef int32_t heddle_dtype;
enum {
  HEDDLE_DTYPE_NONE = 0,
  HEDDLE_DTYPE_BOOL = 1,
  HEDDLE_DTYPE_INT8 = 2,
  HEDDLE_DTYPE_INT16 = 3,
  HEDDLE_DTYPE_INT32 = 4,
  HEDDLE_DTYPE_INT64 = 5,
  HEDDLE_DTYPE_UINT8 = 6,
  HEDDLE_DTYPE_UINT16 = 7,
  HEDDLE_DTYPE_UINT32 = 8,
  HEDDLE_DTYPE_UINT64 = 9,
  HEDDLE_DTYPE_FLOAT16 = 10,
  HEDDLE_DTYPE_FLOAT32 = 11,
  HEDDLE_DTYPE_FLOAT64 = 12,
  HEDDLE_DTYPE_BFLOAT16 = 13,
  HEDDLE_DTYPE_COMPLEX64 = 14,
  HEDDLE_DTYPE_COMPLEX128 = 15
};

/** A plain number, which takes on the type of the tensors beside it. A COMPLEX128 has its real part in
 * `real`, and the bytes of its imaginary part, a double, in `integer`: copy them with memcpy. */
typedef struct heddle_number {
  heddle_dtype dtype; /**< BOOL, INT64 or UINT64, for the bits in `integer`; FLOAT64; or COMPLEX128. */
  int64_t integer;
  double real;
} heddle_number;

/** A tensor, or if that is null, a number. */
typedef struct heddle_operand {
  heddle_tensor tensor;
  heddle_number number;
} heddle_operand;

/** What can be known of a tensor without computing it. */
typedef struct heddle_tensor_info {
  heddle_device device;
  heddle_dtype dtype;
  int32_t rank;
  int64_t size;
  int64_t shape[HEDDLE_TENSOR_MAX_RANK];
} heddle_tensor_info;

/** Where elements lie. */
typedef struct heddle_layout {
  void* data; /**< The element whose indices are all zero. */
  heddle_dtype dtype;
  int32_t rank;
  int64_t shape[HEDDLE_TENSOR_MAX_RANK];
  int64_t strides[HEDDLE_TENSOR_MAX_RANK]; /**< In elements. May be negative, or zero if `read_only`. */
  heddle_memory kind;                      /**< Heddle fills this in, and never reads it. */
  int32_t read_only;
} heddle_layout;

/** A dtype's name, such as "float32". Never null. */
HEDDLE_C_API const char* heddle_dtype_name(heddle_dtype dtype);
/** A dtype's size in bytes, or zero for a number that is no dtype. */
HEDDLE_C_API size_t heddle_dtype_size(heddle_dtype dtype);
/** The dtype that two promote to. */
HEDDLE_C_API heddle_status heddle_result_type(heddle_dtype a, heddle_dtype b, heddle_dtype* result);

/* ---- Tensors: making, reading and sharing ---- */

/** A distribution of random numbers. */
typedef int32_t heddle_distribution;
enum {
  HEDDLE_DISTRIBUTION_UNIFORM = 0, /**< In [a, b), of a float or an integer type. */
  HEDDLE_DISTRIBUTION_NORMAL = 1   /**< With mean a and deviation b, of a float type. */
};

/** Called once, on any thread, when Heddle has finished with memory that it was given. */
typedef void (*heddle_deleter)(void* state);

/** Uninitialised elements. A tensor belongs to its queue, on which all work on it runs. */
HEDDLE_C_API heddle_status heddle_tensor_empty(heddle_queue queue, const int64_t* shape, int32_t rank,
                                               heddle_dtype dtype, heddle_tensor* result);
/** Every element is `value`. */
HEDDLE_C_API heddle_status heddle_tensor_full(heddle_queue queue, const int64_t* shape, int32_t rank,
                                              const heddle_number* value, heddle_dtype dtype,
                                              heddle_tensor* result);
/** From `start` up to, but without, `stop`. */
HEDDLE_C_API heddle_status heddle_tensor_arange(heddle_queue queue, const heddle_number* start,
                                                const heddle_number* stop, const heddle_number* step,
                                                heddle_dtype dtype, heddle_tensor* result);
/** `count` evenly spaced values, of which the last is `stop` if `endpoint` is set. */
HEDDLE_C_API heddle_status heddle_tensor_linspace(heddle_queue queue, double start, double stop,
                                                  int64_t count, int32_t endpoint, heddle_dtype dtype,
                                                  heddle_tensor* result);
/** Ones on the diagonal that is `k` above the main one, and zeros elsewhere. */
HEDDLE_C_API heddle_status heddle_tensor_eye(heddle_queue queue, int64_t rows, int64_t columns, int64_t k,
                                             heddle_dtype dtype, heddle_tensor* result);
/** Random numbers, by default FLOAT64, that depend on the seed and the position alone. For all of UINT64, `b`
 * is 2^64 as a FLOAT64. */
HEDDLE_C_API heddle_status heddle_tensor_random(heddle_queue queue, const int64_t* shape, int32_t rank,
                                                heddle_distribution distribution, const heddle_number* a,
                                                const heddle_number* b, uint64_t seed, heddle_dtype dtype,
                                                heddle_tensor* result);
/** The same with no seed: each call gives new numbers, and so does each round of a graph. */
HEDDLE_C_API heddle_status heddle_tensor_random_unseeded(heddle_queue queue, const int64_t* shape,
                                                         int32_t rank, heddle_distribution distribution,
                                                         const heddle_number* a, const heddle_number* b,
                                                         heddle_dtype dtype, heddle_tensor* result);
/** A copy of elements that lie anywhere. It has finished with host memory on return. */
HEDDLE_C_API heddle_status heddle_tensor_copy_from(heddle_queue queue, const heddle_layout* from,
                                                   heddle_tensor* result);
/** A tensor over the caller's memory, which the queue's device can reach and whose elements are aligned.
 * `deleter` may be null, and isn't called if this fails. */
HEDDLE_C_API heddle_status heddle_tensor_adopt(heddle_queue queue, const heddle_layout* memory,
                                               heddle_deleter deleter, void* state, heddle_tensor* result);
/** Reads a .npy file. */
HEDDLE_C_API heddle_status heddle_tensor_load(heddle_queue queue, const char* path, heddle_tensor* result);
/** Writes a .npy file, whole or not at all. */
HEDDLE_C_API heddle_status heddle_tensor_save(heddle_tensor x, const char* path);

/** Another handle to the same tensor. */
HEDDLE_C_API heddle_status heddle_tensor_retain(heddle_tensor x, heddle_tensor* result);
/** Ends this handle. */
HEDDLE_C_API heddle_status heddle_tensor_release(heddle_tensor x);
/** The device, dtype and shape. */
HEDDLE_C_API heddle_status heddle_tensor_get_info(heddle_tensor x, heddle_tensor_info* info);
/** A new handle to the tensor's queue. */
HEDDLE_C_API heddle_status heddle_tensor_get_queue(heddle_tensor x, heddle_queue* queue);
/** Adds the steps that are waiting to be fused to the queue now. No result depends on this. */
HEDDLE_C_API heddle_status heddle_tensor_evaluate(heddle_tensor x);
/** Copies the elements, in index order, to exactly as many `bytes` anywhere. It has finished on return. */
HEDDLE_C_API heddle_status heddle_tensor_copy_to(heddle_tensor x, void* to, size_t bytes);
/** The value of a tensor of one element. `real` is set for every type. */
HEDDLE_C_API heddle_status heddle_tensor_item(heddle_tensor x, heddle_number* value);
/** A copy that belongs to `queue`, on any device. */
HEDDLE_C_API heddle_status heddle_tensor_clone(heddle_tensor x, heddle_queue queue, heddle_tensor* result);
/** Gives the tensor's memory, which the loan keeps alive. Order its use after the tensor's queue. */
HEDDLE_C_API heddle_status heddle_tensor_lend(heddle_tensor x, heddle_layout* memory, heddle_loan* loan);
/** Says that the memory is no longer used, so that steps which read it can be fused again. */
HEDDLE_C_API heddle_status heddle_loan_release(heddle_loan loan);

/* ---- Tensors: computing ---- */

/** An element-wise operation, named as in the Python array API standard. */
typedef int32_t heddle_op;
enum {
  HEDDLE_OP_ABS = 0,
  HEDDLE_OP_ACOS = 1,
  HEDDLE_OP_ACOSH = 2,
  HEDDLE_OP_ASIN = 3,
  HEDDLE_OP_ASINH = 4,
  HEDDLE_OP_ATAN = 5,
  HEDDLE_OP_ATANH = 6,
  HEDDLE_OP_BITWISE_INVERT = 7,
  HEDDLE_OP_CBRT = 8,
  HEDDLE_OP_CEIL = 9,
  HEDDLE_OP_COS = 10,
  HEDDLE_OP_COSH = 11,
  HEDDLE_OP_ERF = 12,
  HEDDLE_OP_EXP = 13,
  HEDDLE_OP_EXP2 = 14,
  HEDDLE_OP_EXPM1 = 15,
  HEDDLE_OP_FLOOR = 16,
  HEDDLE_OP_ISFINITE = 17,
  HEDDLE_OP_ISINF = 18,
  HEDDLE_OP_ISNAN = 19,
  HEDDLE_OP_LOG = 20,
  HEDDLE_OP_LOG10 = 21,
  HEDDLE_OP_LOG1P = 22,
  HEDDLE_OP_LOG2 = 23,
  HEDDLE_OP_LOGICAL_NOT = 24,
  HEDDLE_OP_NEGATIVE = 25,
  HEDDLE_OP_POSITIVE = 26,
  HEDDLE_OP_RECIPROCAL = 27,
  HEDDLE_OP_ROUND = 28,
  HEDDLE_OP_SIGN = 29,
  HEDDLE_OP_SIGNBIT = 30,
  HEDDLE_OP_SIN = 31,
  HEDDLE_OP_SINH = 32,
  HEDDLE_OP_SQRT = 33,
  HEDDLE_OP_SQUARE = 34,
  HEDDLE_OP_TAN = 35,
  HEDDLE_OP_TANH = 36,
  HEDDLE_OP_TRUNC = 37,
  HEDDLE_OP_ADD = 38,
  HEDDLE_OP_ATAN2 = 39,
  HEDDLE_OP_BITWISE_AND = 40,
  HEDDLE_OP_BITWISE_LEFT_SHIFT = 41,
  HEDDLE_OP_BITWISE_OR = 42,
  HEDDLE_OP_BITWISE_RIGHT_SHIFT = 43,
  HEDDLE_OP_BITWISE_XOR = 44,
  HEDDLE_OP_COPYSIGN = 45,
  HEDDLE_OP_DIVIDE = 46,
  HEDDLE_OP_EQUAL = 47,
  HEDDLE_OP_FLOOR_DIVIDE = 48,
  HEDDLE_OP_GREATER = 49,
  HEDDLE_OP_GREATER_EQUAL = 50,
  HEDDLE_OP_HYPOT = 51,
  HEDDLE_OP_LESS = 52,
  HEDDLE_OP_LESS_EQUAL = 53,
  HEDDLE_OP_LOGADDEXP = 54,
  HEDDLE_OP_LOGICAL_AND = 55,
  HEDDLE_OP_LOGICAL_OR = 56,
  HEDDLE_OP_LOGICAL_XOR = 57,
  HEDDLE_OP_MAXIMUM = 58,
  HEDDLE_OP_MINIMUM = 59,
  HEDDLE_OP_MULTIPLY = 60,
  HEDDLE_OP_NOT_EQUAL = 61,
  HEDDLE_OP_POW = 62,
  HEDDLE_OP_REMAINDER = 63,
  HEDDLE_OP_SUBTRACT = 64,
  HEDDLE_OP_CLIP = 65,
  HEDDLE_OP_WHERE = 66,
  HEDDLE_OP_CONJ = 67,
  HEDDLE_OP_IMAG = 68,
  HEDDLE_OP_REAL = 69,
  HEDDLE_OP_NEXTAFTER = 70
};

/** A way of combining the elements along axes. */
typedef int32_t heddle_reduction;
enum {
  HEDDLE_REDUCTION_SUM = 0,
  HEDDLE_REDUCTION_PROD = 1,
  HEDDLE_REDUCTION_MEAN = 2,
  HEDDLE_REDUCTION_VAR = 3,
  HEDDLE_REDUCTION_STD = 4,
  HEDDLE_REDUCTION_MIN = 5,
  HEDDLE_REDUCTION_MAX = 6,
  HEDDLE_REDUCTION_ARGMIN = 7,
  HEDDLE_REDUCTION_ARGMAX = 8,
  HEDDLE_REDUCTION_ANY = 9,
  HEDDLE_REDUCTION_ALL = 10
};

/** As a count of axes: every axis. */
#define HEDDLE_ALL_AXES (-1)

/** Applies an operation to its one, two or three operands, with broadcasting and promotion. */
HEDDLE_C_API heddle_status heddle_tensor_apply(heddle_op op, const heddle_operand* operands, int32_t count,
                                               heddle_tensor* result);
/** The same, into `target`, as for `x += y`. The result's type must be of the target's kind, or a lower one.
 */
HEDDLE_C_API heddle_status heddle_tensor_apply_into(heddle_op op, const heddle_operand* operands,
                                                    int32_t count, heddle_tensor target);
/** The elements converted to another type, as a new tensor. */
HEDDLE_C_API heddle_status heddle_tensor_astype(heddle_tensor x, heddle_dtype dtype, heddle_tensor* result);
/** Reduces over axes, which count from the end if negative. `dtype` is for sum and prod, and `correction`
 * for var and std. */
HEDDLE_C_API heddle_status heddle_tensor_reduce(heddle_reduction reduction, heddle_tensor x,
                                                const int64_t* axes, int32_t axis_count, int32_t keepdims,
                                                heddle_dtype dtype, double correction, heddle_tensor* result);
/** Running totals along an axis. */
HEDDLE_C_API heddle_status heddle_tensor_cumulative_sum(heddle_tensor x, int64_t axis, heddle_dtype dtype,
                                                        int32_t include_initial, heddle_tensor* result);
/** Running products along an axis. */
HEDDLE_C_API heddle_status heddle_tensor_cumulative_prod(heddle_tensor x, int64_t axis, heddle_dtype dtype,
                                                         int32_t include_initial, heddle_tensor* result);
/** Each element less the one before it along an axis, `n` times over. */
HEDDLE_C_API heddle_status heddle_tensor_diff(heddle_tensor x, int64_t axis, int64_t n,
                                              heddle_tensor* result);
/** A stable sort along an axis. NaNs come last. */
HEDDLE_C_API heddle_status heddle_tensor_sort(heddle_tensor x, int64_t axis, int32_t descending,
                                              heddle_tensor* result);
/** The indices that sort an axis. */
HEDDLE_C_API heddle_status heddle_tensor_argsort(heddle_tensor x, int64_t axis, int32_t descending,
                                                 heddle_tensor* result);
/** The product of matrices or vectors, broadcast over the leading axes. */
HEDDLE_C_API heddle_status heddle_tensor_matmul(heddle_tensor a, heddle_tensor b, heddle_tensor* result);
/** The sums of products over pairs of axes. The result has the other axes of `a`, and then those of `b`. */
HEDDLE_C_API heddle_status heddle_tensor_tensordot(heddle_tensor a, heddle_tensor b, const int64_t* a_axes,
                                                   const int64_t* b_axes, int32_t axis_count,
                                                   heddle_tensor* result);
/** The sums of `conj(a) * b` along an axis of each, broadcast over the others. */
HEDDLE_C_API heddle_status heddle_tensor_vecdot(heddle_tensor a, heddle_tensor b, int64_t axis,
                                                heddle_tensor* result);
/** Exponentials that sum to one along an axis. */
HEDDLE_C_API heddle_status heddle_tensor_softmax(heddle_tensor x, int64_t axis, heddle_tensor* result);

/* ---- Tensors: rearranging ---- */

/** What a subscript is. */
typedef int32_t heddle_subscript_kind;
enum {
  HEDDLE_SUBSCRIPT_KIND_INTEGER = 0,  /**< `start`. */
  HEDDLE_SUBSCRIPT_KIND_SLICE = 1,    /**< `start`, `stop` and `step`, as in Python. */
  HEDDLE_SUBSCRIPT_KIND_NEW_AXIS = 2, /**< An axis of length one. */
  HEDDLE_SUBSCRIPT_KIND_ELLIPSIS = 3, /**< All the axes that no other subscript takes. */
  HEDDLE_SUBSCRIPT_KIND_TENSOR = 4    /**< `tensor`: integers, or a mask. */
};

/** One entry between the brackets. Bounds are clamped, so INT64_MIN and INT64_MAX stand for the two ends. */
typedef struct heddle_subscript {
  heddle_subscript_kind kind;
  int64_t start;
  int64_t stop;
  int64_t step;
  heddle_tensor tensor;
} heddle_subscript;

/** `x[subscripts]`, as in NumPy: a view, unless one of them is a tensor. */
HEDDLE_C_API heddle_status heddle_tensor_index(heddle_tensor x, const heddle_subscript* subscripts,
                                               int32_t count, heddle_tensor* result);
/** `x[subscripts] = value`, as if the value were copied first. With none, it sets all of `x`. */
HEDDLE_C_API heddle_status heddle_tensor_assign(heddle_tensor x, const heddle_subscript* subscripts,
                                                int32_t count, const heddle_operand* value);
/** A view where the strides allow one, and else a copy. One extent may be -1. */
HEDDLE_C_API heddle_status heddle_tensor_reshape(heddle_tensor x, const int64_t* shape, int32_t rank,
                                                 heddle_tensor* result);
/** A view with the axes in this order, or reversed for HEDDLE_ALL_AXES. */
HEDDLE_C_API heddle_status heddle_tensor_permute_dims(heddle_tensor x, const int64_t* axes,
                                                      int32_t axis_count, heddle_tensor* result);
/** A view with some axes in new places, and the others in their old order. */
HEDDLE_C_API heddle_status heddle_tensor_moveaxis(heddle_tensor x, const int64_t* source,
                                                  const int64_t* destination, int32_t axis_count,
                                                  heddle_tensor* result);
/** A view that repeats elements, and can't be written. */
HEDDLE_C_API heddle_status heddle_tensor_broadcast_to(heddle_tensor x, const int64_t* shape, int32_t rank,
                                                      heddle_tensor* result);
/** A view with a new axis of length one. */
HEDDLE_C_API heddle_status heddle_tensor_expand_dims(heddle_tensor x, int64_t axis, heddle_tensor* result);
/** A view without these axes of length one, or without all such for HEDDLE_ALL_AXES. */
HEDDLE_C_API heddle_status heddle_tensor_squeeze(heddle_tensor x, const int64_t* axes, int32_t axis_count,
                                                 heddle_tensor* result);
/** A view with these axes reversed. */
HEDDLE_C_API heddle_status heddle_tensor_flip(heddle_tensor x, const int64_t* axes, int32_t axis_count,
                                              heddle_tensor* result);
/** Joins tensors along an axis that they have. */
HEDDLE_C_API heddle_status heddle_tensor_concat(const heddle_tensor* tensors, size_t count, int64_t axis,
                                                heddle_tensor* result);
/** Joins tensors of one shape along a new axis. */
HEDDLE_C_API heddle_status heddle_tensor_stack(const heddle_tensor* tensors, size_t count, int64_t axis,
                                               heddle_tensor* result);
/** The slices at these indices along an axis. */
HEDDLE_C_API heddle_status heddle_tensor_take(heddle_tensor x, heddle_tensor indices, int64_t axis,
                                              heddle_tensor* result);
/** For each position of `indices`, the element that it names along an axis. */
HEDDLE_C_API heddle_status heddle_tensor_take_along_axis(heddle_tensor x, heddle_tensor indices, int64_t axis,
                                                         heddle_tensor* result);
/** The indices of the elements that aren't zero, in index order, as a row for each axis. */
HEDDLE_C_API heddle_status heddle_tensor_nonzero(heddle_tensor x, heddle_tensor* result);
/** The elements moved `shift` places up an axis. Those that pass its end come round to its start. */
HEDDLE_C_API heddle_status heddle_tensor_roll(heddle_tensor x, int64_t shift, int64_t axis,
                                              heddle_tensor* result);
/** Each slice along an axis, several times in a row. `counts` is a number, or a vector with one for each
 * slice, whose total it waits for. */
HEDDLE_C_API heddle_status heddle_tensor_repeat(heddle_tensor x, const heddle_operand* counts, int64_t axis,
                                                heddle_tensor* result);
/** Copies of the whole, side by side. The counts line up with the last axes, and any more add axes in front.
 */
HEDDLE_C_API heddle_status heddle_tensor_tile(heddle_tensor x, const int64_t* counts, int32_t rank,
                                              heddle_tensor* result);
/** Each matrix, with zeros above the diagonal that is `k` above the main one. */
HEDDLE_C_API heddle_status heddle_tensor_tril(heddle_tensor x, int64_t k, heddle_tensor* result);
/** Each matrix, with zeros below the diagonal that is `k` above the main one. */
HEDDLE_C_API heddle_status heddle_tensor_triu(heddle_tensor x, int64_t k, heddle_tensor* result);

/* ---- Tensors: searching and counting ---- */

/** Where each value belongs in a sorted vector: before the elements that equal it, or else `after_ties`. */
HEDDLE_C_API heddle_status heddle_tensor_searchsorted(heddle_tensor sorted, heddle_tensor values,
                                                      int32_t after_ties, heddle_tensor* result);
/** Whether each element of `x` equals some element of `among`. */
HEDDLE_C_API heddle_status heddle_tensor_isin(heddle_tensor x, heddle_tensor among, heddle_tensor* result);
/** The distinct elements in order, whose number it waits for. No two NaNs are equal. It also gives where each
 * first occurs unless `indices` is null, the position of each element's value unless `inverse_indices` is
 * null, and how often each occurs unless `counts` is null. */
HEDDLE_C_API heddle_status heddle_tensor_unique(heddle_tensor x, heddle_tensor* indices,
                                                heddle_tensor* inverse_indices, heddle_tensor* counts,
                                                heddle_tensor* values);
/** `x[subscripts] += value`, where an element that is picked several times gets all its values. */
HEDDLE_C_API heddle_status heddle_tensor_add_at(heddle_tensor x, const heddle_subscript* subscripts,
                                                int32_t count, const heddle_operand* value);
/** How often each integer from zero up occurs in a vector, or the sum of its `weights`, which may be null. It
 * waits for the greatest, since the result has one more element than that, or `min_length`. */
HEDDLE_C_API heddle_status heddle_tensor_bincount(heddle_tensor x, heddle_tensor weights, int64_t min_length,
                                                  heddle_tensor* result);
/** How many elements lie between each two neighbours of `edges`, or the sum of their `weights`, which may be
 * null. The edges never fall, and the last bin has both of its own. Set `evenly_spaced` only for those of
 * linspace. */
HEDDLE_C_API heddle_status heddle_tensor_histogram(heddle_tensor x, heddle_tensor edges,
                                                   heddle_tensor weights, int32_t evenly_spaced,
                                                   heddle_tensor* result);

/* ---- Kernels from text ---- */

/** What is passed for a kernel's parameter. */
typedef int32_t heddle_argument_kind;
enum {
  HEDDLE_ARGUMENT_KIND_VALUE = 0,         /**< `data` points to a value of `bytes` bytes, which is copied. */
  HEDDLE_ARGUMENT_KIND_POINTER = 1,       /**< `data` is the address of `bytes` bytes of elements. */
  HEDDLE_ARGUMENT_KIND_CONST_POINTER = 2, /**< The same, but only for a parameter that points to const. */
  HEDDLE_ARGUMENT_KIND_OUT_POINTER = 3,   /**< The same, but a pipeline doesn't upload the old elements. */
  HEDDLE_ARGUMENT_KIND_TENSOR = 4, /**< `data` is a heddle_tensor, which may have gaps if it is for a view. */
  HEDDLE_ARGUMENT_KIND_LAYOUT = 5  /**< `data` is a heddle_layout of elements that have `bytes` bytes each. */
};

/** One argument of a launch. */
typedef struct heddle_argument {
  heddle_argument_kind kind;
  heddle_dtype dtype; /**< Of the value or the elements. HEDDLE_DTYPE_NONE stands for a struct. */
  const void* data;
  size_t bytes;
} heddle_argument;

/** How a kernel's parameter was declared. Its texts last as long as the kernel. */
typedef struct heddle_parameter {
  const char* name;
  const char* declaration;
  heddle_dtype dtype; /**< HEDDLE_DTYPE_NONE for a struct, and for `auto`. */
  int32_t is_pointer; /**< It is declared as a pointer or a view. */
  int32_t is_const;
} heddle_parameter;

/** The indices of a loop: in each of one to four dimensions, those from `lower` up to, but not including,
 * `upper`. An upper bound below its lower one is refused. */
typedef struct heddle_box {
  int32_t rank;
  int64_t lower[4];
  int64_t upper[4];
} heddle_box;

/** The threads of a whole CUDA kernel. */
typedef struct heddle_grid {
  int64_t blocks[3];
  int32_t threads[3];
  size_t shared_bytes;
} heddle_grid;

/** A loop from C++ text. `parameters` is as in "float a, const float* x, float* y". `body` runs once for each
 * index `i`, of `n`. `preamble`, which may be null, declares the structs and HEDDLE_FUNCTIONs that they use.
 * It is compiled when a device first needs it. */
HEDDLE_C_API heddle_status heddle_kernel_create(const char* name, const char* parameters, const char* body,
                                                const char* preamble, heddle_kernel* kernel);
/** The kernel function of this name in CUDA source, for heddle_kernel_launch_grid. */
HEDDLE_C_API heddle_status heddle_kernel_create_cuda(const char* name, const char* source,
                                                     heddle_kernel* kernel);
/** The same loop, without the checks of its subscripts. */
HEDDLE_C_API heddle_status heddle_kernel_unchecked(heddle_kernel kernel, heddle_kernel* unchecked);
/** Ends this handle. Launches that are under way, and graphs, go on working. */
HEDDLE_C_API heddle_status heddle_kernel_release(heddle_kernel kernel);
/** Counts the parameters, and gives the first `capacity`. */
HEDDLE_C_API heddle_status heddle_kernel_get_parameters(heddle_kernel kernel, size_t capacity,
                                                        heddle_parameter* parameters, size_t* count);
/** Compiles for a device now, so that the first launch needn't. */
HEDDLE_C_API heddle_status heddle_kernel_compile(heddle_kernel kernel, heddle_device device);
/** Runs a loop for the indices [0, n), in the queue's order. */
HEDDLE_C_API heddle_status heddle_kernel_launch(heddle_kernel kernel, heddle_queue queue, int64_t n,
                                                const heddle_argument* arguments, size_t count);
/** Runs a loop over a range, whose indices the body knows as `i`, `j`, `k` and `l`. */
HEDDLE_C_API heddle_status heddle_kernel_launch_box(heddle_kernel kernel, heddle_queue queue,
                                                    const heddle_box* range, const heddle_argument* arguments,
                                                    size_t count);
/** Runs the body once for each team of a range. The body has `team`. A `block_size` of zero lets Heddle
 * choose. */
HEDDLE_C_API heddle_status heddle_kernel_launch_teams(heddle_kernel kernel, heddle_queue queue,
                                                      const heddle_box* teams, int32_t block_size,
                                                      size_t scratch_bytes, const heddle_argument* arguments,
                                                      size_t count);
/** Combines what the body returns for each index, in the same order on every device, into a tensor of no
 * dimensions. The values are converted to `dtype`, if that is a type. */
HEDDLE_C_API heddle_status heddle_kernel_reduce(heddle_kernel kernel, heddle_queue queue,
                                                const heddle_box* range, heddle_reduction reduction,
                                                heddle_dtype dtype, const heddle_argument* arguments,
                                                size_t count, heddle_tensor* result);
/** Adds into the cells, which are the last argument, what the body adds to its last parameter. The sums don't
 * depend on the order or the device. No real term is larger than `largest_term`, which is NaN for none. */
HEDDLE_C_API heddle_status heddle_kernel_scatter_sum(heddle_kernel kernel, heddle_queue queue,
                                                     const heddle_box* range, double largest_term,
                                                     const heddle_argument* arguments, size_t count);
/** Runs a whole CUDA kernel, in the queue's order. */
HEDDLE_C_API heddle_status heddle_kernel_launch_grid(heddle_kernel kernel, heddle_queue queue,
                                                     const heddle_grid* grid,
                                                     const heddle_argument* arguments, size_t count);

/* ---- Pipelines: host arrays through a device and back ---- */

/** Runs a loop whose pointer arguments are host arrays of `n` elements, of which index `i` uses only element
 * `i`. Pieces are uploaded, computed and downloaded at the same time. It has finished on return. */
HEDDLE_C_API heddle_status heddle_kernel_pipeline(heddle_kernel kernel, heddle_queue queue, int64_t n,
                                                  const heddle_argument* arguments, size_t count);
/** The same for an element-wise operation. The arguments are its operands, as values or host arrays, and then
 * the array for the result. A value is a plain number, which takes on the type of the operands' arrays. */
HEDDLE_C_API heddle_status heddle_op_pipeline(heddle_op op, heddle_queue queue, int64_t n,
                                              const heddle_argument* arguments, size_t count);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
