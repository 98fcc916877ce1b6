// Generated from include/heddle/heddle.h by scripts/generate-bindings. Don't edit.

use std::ffi::{c_char, c_void};

/// Goes up when a release adds to this file.
pub const HEDDLE_ABI_VERSION: i32 = 2;

/// The most dimensions that a tensor can have.
pub const HEDDLE_TENSOR_MAX_RANK: i32 = 8;

/// As a count of axes: every axis.
pub const HEDDLE_ALL_AXES: i32 = -1;

/// What went wrong. Zero means that nothing did.
pub type heddle_status = i32;
pub const HEDDLE_STATUS_OK: heddle_status = 0;
pub const HEDDLE_STATUS_INVALID_ARGUMENT: heddle_status = 1;
pub const HEDDLE_STATUS_DEVICE_UNAVAILABLE: heddle_status = 2;
pub const HEDDLE_STATUS_OUT_OF_MEMORY: heddle_status = 3;
pub const HEDDLE_STATUS_NOT_ACCESSIBLE: heddle_status = 4;
pub const HEDDLE_STATUS_SHAPE_MISMATCH: heddle_status = 5;
pub const HEDDLE_STATUS_OUT_OF_BOUNDS: heddle_status = 6;
pub const HEDDLE_STATUS_CHECK_FAILED: heddle_status = 7;
pub const HEDDLE_STATUS_NO_KERNEL_IMAGE: heddle_status = 8;
pub const HEDDLE_STATUS_DEVICE_LOST: heddle_status = 9;
pub const HEDDLE_STATUS_FORKED: heddle_status = 10;
pub const HEDDLE_STATUS_CAPTURING: heddle_status = 11;
pub const HEDDLE_STATUS_UNSUPPORTED: heddle_status = 12;
pub const HEDDLE_STATUS_VENDOR: heddle_status = 13;
pub const HEDDLE_STATUS_USE_AFTER_FREE: heddle_status = 14;
pub const HEDDLE_STATUS_UNINITIALISED_READ: heddle_status = 15;
pub const HEDDLE_STATUS_DATA_RACE: heddle_status = 16;
pub const HEDDLE_STATUS_TYPE_MISMATCH: heddle_status = 17;
pub const HEDDLE_STATUS_COMPILE_FAILED: heddle_status = 18;
pub const HEDDLE_STATUS_FILE: heddle_status = 19;
pub const HEDDLE_STATUS_OVERFLOW: heddle_status = 20;
pub const HEDDLE_STATUS_INTERRUPTED: heddle_status = 21;
pub const HEDDLE_STATUS_UNKNOWN: heddle_status = 255;

/// A way of running loops.
pub type heddle_policy = i32;
pub const HEDDLE_POLICY_NONE: heddle_policy = 0;
pub const HEDDLE_POLICY_SEQUENTIAL: heddle_policy = 1;
pub const HEDDLE_POLICY_THREADS: heddle_policy = 2;
pub const HEDDLE_POLICY_CUDA: heddle_policy = 3;
pub const HEDDLE_POLICY_HIP: heddle_policy = 4;
pub const HEDDLE_POLICY_SYCL: heddle_policy = 5;
pub const HEDDLE_POLICY_SIM: heddle_policy = 6;

/// A hint for choosing among queues that all have work ready.
pub type heddle_priority = i32;
pub const HEDDLE_PRIORITY_NORMAL: heddle_priority = 0;
pub const HEDDLE_PRIORITY_HIGH: heddle_priority = 1;
pub const HEDDLE_PRIORITY_LOW: heddle_priority = 2;

/// A kind of memory. On a CPU device, all four are ordinary host memory.
pub type heddle_memory = i32;
pub const HEDDLE_MEMORY_HOST: heddle_memory = 0;
pub const HEDDLE_MEMORY_PINNED: heddle_memory = 1;
pub const HEDDLE_MEMORY_DEVICE: heddle_memory = 2;
pub const HEDDLE_MEMORY_UNIFIED: heddle_memory = 3;

/// How unified memory will be used.
pub type heddle_advice = i32;
pub const HEDDLE_ADVICE_NORMAL: heddle_advice = 0;
pub const HEDDLE_ADVICE_READ_MOSTLY: heddle_advice = 1;
pub const HEDDLE_ADVICE_PREFER_DEVICE: heddle_advice = 2;
pub const HEDDLE_ADVICE_PREFER_HOST: heddle_advice = 3;

/// Whether a device's kernels can use a pointer.
pub type heddle_accessible = i32;
pub const HEDDLE_ACCESSIBLE_YES: heddle_accessible = 0;
pub const HEDDLE_ACCESSIBLE_NO: heddle_accessible = 1;
pub const HEDDLE_ACCESSIBLE_UNKNOWN: heddle_accessible = 2;

/// An element type. Where an argument allows it, HEDDLE_DTYPE_NONE asks for the default.
pub type heddle_dtype = i32;
pub const HEDDLE_DTYPE_NONE: heddle_dtype = 0;
pub const HEDDLE_DTYPE_BOOL: heddle_dtype = 1;
pub const HEDDLE_DTYPE_INT8: heddle_dtype = 2;
pub const HEDDLE_DTYPE_INT16: heddle_dtype = 3;
pub const HEDDLE_DTYPE_INT32: heddle_dtype = 4;
pub const HEDDLE_DTYPE_INT64: heddle_dtype = 5;
pub const HEDDLE_DTYPE_UINT8: heddle_dtype = 6;
pub const HEDDLE_DTYPE_UINT16: heddle_dtype = 7;
pub const HEDDLE_DTYPE_UINT32: heddle_dtype = 8;
pub const HEDDLE_DTYPE_UINT64: heddle_dtype = 9;
pub const HEDDLE_DTYPE_FLOAT16: heddle_dtype = 10;
pub const HEDDLE_DTYPE_FLOAT32: heddle_dtype = 11;
pub const HEDDLE_DTYPE_FLOAT64: heddle_dtype = 12;
pub const HEDDLE_DTYPE_BFLOAT16: heddle_dtype = 13;
pub const HEDDLE_DTYPE_COMPLEX64: heddle_dtype = 14;
pub const HEDDLE_DTYPE_COMPLEX128: heddle_dtype = 15;

/// A distribution of random numbers.
pub type heddle_distribution = i32;
/// In [a, b), of a float or an integer type.
pub const HEDDLE_DISTRIBUTION_UNIFORM: heddle_distribution = 0;
/// With mean a and deviation b, of a float type.
pub const HEDDLE_DISTRIBUTION_NORMAL: heddle_distribution = 1;

/// An element-wise operation, named as in the Python array API standard.
pub type heddle_op = i32;
pub const HEDDLE_OP_ABS: heddle_op = 0;
pub const HEDDLE_OP_ACOS: heddle_op = 1;
pub const HEDDLE_OP_ACOSH: heddle_op = 2;
pub const HEDDLE_OP_ASIN: heddle_op = 3;
pub const HEDDLE_OP_ASINH: heddle_op = 4;
pub const HEDDLE_OP_ATAN: heddle_op = 5;
pub const HEDDLE_OP_ATANH: heddle_op = 6;
pub const HEDDLE_OP_BITWISE_INVERT: heddle_op = 7;
pub const HEDDLE_OP_CBRT: heddle_op = 8;
pub const HEDDLE_OP_CEIL: heddle_op = 9;
pub const HEDDLE_OP_COS: heddle_op = 10;
pub const HEDDLE_OP_COSH: heddle_op = 11;
pub const HEDDLE_OP_ERF: heddle_op = 12;
pub const HEDDLE_OP_EXP: heddle_op = 13;
pub const HEDDLE_OP_EXP2: heddle_op = 14;
pub const HEDDLE_OP_EXPM1: heddle_op = 15;
pub const HEDDLE_OP_FLOOR: heddle_op = 16;
pub const HEDDLE_OP_ISFINITE: heddle_op = 17;
pub const HEDDLE_OP_ISINF: heddle_op = 18;
pub const HEDDLE_OP_ISNAN: heddle_op = 19;
pub const HEDDLE_OP_LOG: heddle_op = 20;
pub const HEDDLE_OP_LOG10: heddle_op = 21;
pub const HEDDLE_OP_LOG1P: heddle_op = 22;
pub const HEDDLE_OP_LOG2: heddle_op = 23;
pub const HEDDLE_OP_LOGICAL_NOT: heddle_op = 24;
pub const HEDDLE_OP_NEGATIVE: heddle_op = 25;
pub const HEDDLE_OP_POSITIVE: heddle_op = 26;
pub const HEDDLE_OP_RECIPROCAL: heddle_op = 27;
pub const HEDDLE_OP_ROUND: heddle_op = 28;
pub const HEDDLE_OP_SIGN: heddle_op = 29;
pub const HEDDLE_OP_SIGNBIT: heddle_op = 30;
pub const HEDDLE_OP_SIN: heddle_op = 31;
pub const HEDDLE_OP_SINH: heddle_op = 32;
pub const HEDDLE_OP_SQRT: heddle_op = 33;
pub const HEDDLE_OP_SQUARE: heddle_op = 34;
pub const HEDDLE_OP_TAN: heddle_op = 35;
pub const HEDDLE_OP_TANH: heddle_op = 36;
pub const HEDDLE_OP_TRUNC: heddle_op = 37;
pub const HEDDLE_OP_ADD: heddle_op = 38;
pub const HEDDLE_OP_ATAN2: heddle_op = 39;
pub const HEDDLE_OP_BITWISE_AND: heddle_op = 40;
pub const HEDDLE_OP_BITWISE_LEFT_SHIFT: heddle_op = 41;
pub const HEDDLE_OP_BITWISE_OR: heddle_op = 42;
pub const HEDDLE_OP_BITWISE_RIGHT_SHIFT: heddle_op = 43;
pub const HEDDLE_OP_BITWISE_XOR: heddle_op = 44;
pub const HEDDLE_OP_COPYSIGN: heddle_op = 45;
pub const HEDDLE_OP_DIVIDE: heddle_op = 46;
pub const HEDDLE_OP_EQUAL: heddle_op = 47;
pub const HEDDLE_OP_FLOOR_DIVIDE: heddle_op = 48;
pub const HEDDLE_OP_GREATER: heddle_op = 49;
pub const HEDDLE_OP_GREATER_EQUAL: heddle_op = 50;
pub const HEDDLE_OP_HYPOT: heddle_op = 51;
pub const HEDDLE_OP_LESS: heddle_op = 52;
pub const HEDDLE_OP_LESS_EQUAL: heddle_op = 53;
pub const HEDDLE_OP_LOGADDEXP: heddle_op = 54;
pub const HEDDLE_OP_LOGICAL_AND: heddle_op = 55;
pub const HEDDLE_OP_LOGICAL_OR: heddle_op = 56;
pub const HEDDLE_OP_LOGICAL_XOR: heddle_op = 57;
pub const HEDDLE_OP_MAXIMUM: heddle_op = 58;
pub const HEDDLE_OP_MINIMUM: heddle_op = 59;
pub const HEDDLE_OP_MULTIPLY: heddle_op = 60;
pub const HEDDLE_OP_NOT_EQUAL: heddle_op = 61;
pub const HEDDLE_OP_POW: heddle_op = 62;
pub const HEDDLE_OP_REMAINDER: heddle_op = 63;
pub const HEDDLE_OP_SUBTRACT: heddle_op = 64;
pub const HEDDLE_OP_CLIP: heddle_op = 65;
pub const HEDDLE_OP_WHERE: heddle_op = 66;
pub const HEDDLE_OP_CONJ: heddle_op = 67;
pub const HEDDLE_OP_IMAG: heddle_op = 68;
pub const HEDDLE_OP_REAL: heddle_op = 69;
pub const HEDDLE_OP_NEXTAFTER: heddle_op = 70;

/// A way of combining the elements along axes.
pub type heddle_reduction = i32;
pub const HEDDLE_REDUCTION_SUM: heddle_reduction = 0;
pub const HEDDLE_REDUCTION_PROD: heddle_reduction = 1;
pub const HEDDLE_REDUCTION_MEAN: heddle_reduction = 2;
pub const HEDDLE_REDUCTION_VAR: heddle_reduction = 3;
pub const HEDDLE_REDUCTION_STD: heddle_reduction = 4;
pub const HEDDLE_REDUCTION_MIN: heddle_reduction = 5;
pub const HEDDLE_REDUCTION_MAX: heddle_reduction = 6;
pub const HEDDLE_REDUCTION_ARGMIN: heddle_reduction = 7;
pub const HEDDLE_REDUCTION_ARGMAX: heddle_reduction = 8;
pub const HEDDLE_REDUCTION_ANY: heddle_reduction = 9;
pub const HEDDLE_REDUCTION_ALL: heddle_reduction = 10;

/// What a subscript is.
pub type heddle_subscript_kind = i32;
/// `start`.
pub const HEDDLE_SUBSCRIPT_KIND_INTEGER: heddle_subscript_kind = 0;
/// `start`, `stop` and `step`, as in Python.
pub const HEDDLE_SUBSCRIPT_KIND_SLICE: heddle_subscript_kind = 1;
/// An axis of length one.
pub const HEDDLE_SUBSCRIPT_KIND_NEW_AXIS: heddle_subscript_kind = 2;
/// All the axes that no other subscript takes.
pub const HEDDLE_SUBSCRIPT_KIND_ELLIPSIS: heddle_subscript_kind = 3;
/// `tensor`: integers, or a mask.
pub const HEDDLE_SUBSCRIPT_KIND_TENSOR: heddle_subscript_kind = 4;

/// What is passed for a kernel's parameter.
pub type heddle_argument_kind = i32;
/// `data` points to a value of `bytes` bytes, which is copied.
pub const HEDDLE_ARGUMENT_KIND_VALUE: heddle_argument_kind = 0;
/// `data` is the address of `bytes` bytes of elements.
pub const HEDDLE_ARGUMENT_KIND_POINTER: heddle_argument_kind = 1;
/// The same, but only for a parameter that points to const.
pub const HEDDLE_ARGUMENT_KIND_CONST_POINTER: heddle_argument_kind = 2;
/// The same, but a pipeline doesn't upload the old elements.
pub const HEDDLE_ARGUMENT_KIND_OUT_POINTER: heddle_argument_kind = 3;
/// `data` is a heddle_tensor, which may have gaps if it is for a view.
pub const HEDDLE_ARGUMENT_KIND_TENSOR: heddle_argument_kind = 4;
/// `data` is a heddle_layout of elements that have `bytes` bytes each.
pub const HEDDLE_ARGUMENT_KIND_LAYOUT: heddle_argument_kind = 5;

/// Valid for the life of the process, and never released. One device always has one handle.
pub type heddle_device = *mut heddle_device_s;
opaque!(heddle_device_s);

/// Work on a queue runs in order, and may finish after the call that added it returns.
pub type heddle_queue = *mut heddle_queue_s;
opaque!(heddle_queue_s);

/// A point in a queue's work.
pub type heddle_event = *mut heddle_event_s;
opaque!(heddle_event_s);

/// Bytes from a device's pool.
pub type heddle_buffer = *mut heddle_buffer_s;
opaque!(heddle_buffer_s);

/// Recorded work.
pub type heddle_graph = *mut heddle_graph_s;
opaque!(heddle_graph_s);

/// Elements whose dtype, shape and strides are known at run time.
pub type heddle_tensor = *mut heddle_tensor_s;
opaque!(heddle_tensor_s);

/// Access to a tensor's memory from outside Heddle's tensors.
pub type heddle_loan = *mut heddle_loan_s;
opaque!(heddle_loan_s);

/// Code that was given as text.
pub type heddle_kernel = *mut heddle_kernel_s;
opaque!(heddle_kernel_s);

/// Adds work to a queue. Any status but zero abandons the recording, and is what the outer call returns. It
/// must return: don't end or cancel a thread that is inside any call of Heddle's.
pub type heddle_body = Option<unsafe extern "C" fn(state: *mut c_void) -> heddle_status>;

/// Gives 1 if the call that is under way on this thread should end. It is called on any thread.
pub type heddle_interrupt_check = Option<unsafe extern "C" fn() -> i32>;

/// Called once, on any thread, when Heddle has finished with memory that it was given.
pub type heddle_deleter = Option<unsafe extern "C" fn(state: *mut c_void)>;

/// What a device is and what it can do. Its texts last as long as the process.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct heddle_device_info {
    /// The product.
    pub name: *const c_char,
    /// Empty where the device has none.
    pub uuid: *const c_char,
    /// What kernels are compiled for, such as "sm_90".
    pub architecture: *const c_char,
    pub total_memory: usize,
    /// At the time of the call.
    pub free_memory: usize,
    pub shared_memory_per_block: usize,
    /// For a kernel that opts in.
    pub max_shared_memory_per_block: usize,
    pub max_grid_size: [i64; 3],
    pub compute_capability_major: i32,
    pub compute_capability_minor: i32,
    /// Threads, on a CPU.
    pub multiprocessors: i32,
    pub warp_size: i32,
    pub max_block_size: i32,
    pub unified_memory: i32,
    /// The host may use unified memory while kernels run.
    pub concurrent_unified_access: i32,
    /// Kernels can reach ordinary host memory.
    pub pageable_memory_access: i32,
    /// Such as "0000:3b:00.0". Empty where the device has none.
    pub pci_address: *const c_char,
    pub constant_memory: usize,
    /// Of its memory, in bytes a second. Zero where it doesn't say.
    pub peak_bandwidth: f64,
    pub reserved: [i64; 15],
}

/// A compiler or a library that Heddle looks for as it runs. The texts last as long as the process.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct heddle_tool_info {
    /// Such as "compiler", "blas" or "nvrtc".
    pub name: *const c_char,
    /// What was found, or else why nothing was and how to get it.
    pub detail: *const c_char,
    pub available: i32,
}

/// What a pointer points to.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct heddle_pointer_attributes {
    /// The owner, or null for memory that no back end knows.
    pub device: heddle_device,
    /// The address to use on the host, or null.
    pub host_alias: *mut c_void,
    /// The address to use in the owner's kernels, or null.
    pub device_alias: *mut c_void,
    pub kind: heddle_memory,
}

/// The state of one device's pool for one kind of memory. Sizes are in bytes.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct heddle_pool_statistics {
    pub in_use: usize,
    /// The most that has been in use.
    pub peak: usize,
    /// Held for reuse.
    pub cached: usize,
    /// Allocations asked of the system or the vendor.
    pub upstream_calls: usize,
    pub reserved: [i64; 4],
}

/// A plain number, which takes on the type of the tensors beside it. A COMPLEX128 has its real part in
/// `real`, and the bytes of its imaginary part, a double, in `integer`: copy them with memcpy.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct heddle_number {
    /// BOOL, INT64 or UINT64, for the bits in `integer`; FLOAT64; or COMPLEX128.
    pub dtype: heddle_dtype,
    pub integer: i64,
    pub real: f64,
}

/// A tensor, or if that is null, a number.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct heddle_operand {
    pub tensor: heddle_tensor,
    pub number: heddle_number,
}

/// What can be known of a tensor without computing it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct heddle_tensor_info {
    pub device: heddle_device,
    pub dtype: heddle_dtype,
    pub rank: i32,
    pub size: i64,
    pub shape: [i64; HEDDLE_TENSOR_MAX_RANK as usize],
}

/// Where elements lie.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct heddle_layout {
    /// The element whose indices are all zero.
    pub data: *mut c_void,
    pub dtype: heddle_dtype,
    pub rank: i32,
    pub shape: [i64; HEDDLE_TENSOR_MAX_RANK as usize],
    /// In elements. May be negative, or zero if `read_only`.
    pub strides: [i64; HEDDLE_TENSOR_MAX_RANK as usize],
    /// Heddle fills this in, and never reads it.
    pub kind: heddle_memory,
    pub read_only: i32,
}

/// One entry between the brackets. Bounds are clamped, so INT64_MIN and INT64_MAX stand for the two ends.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct heddle_subscript {
    pub kind: heddle_subscript_kind,
    pub start: i64,
    pub stop: i64,
    pub step: i64,
    pub tensor: heddle_tensor,
}

/// One argument of a launch.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct heddle_argument {
    pub kind: heddle_argument_kind,
    /// Of the value or the elements. HEDDLE_DTYPE_NONE stands for a struct.
    pub dtype: heddle_dtype,
    pub data: *const c_void,
    pub bytes: usize,
}

/// How a kernel's parameter was declared. Its texts last as long as the kernel.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct heddle_parameter {
    pub name: *const c_char,
    pub declaration: *const c_char,
    /// HEDDLE_DTYPE_NONE for a struct, and for `auto`.
    pub dtype: heddle_dtype,
    /// It is declared as a pointer or a view.
    pub is_pointer: i32,
    pub is_const: i32,
}

/// The indices of a loop: in each of one to four dimensions, those from `lower` up to, but not including,
/// `upper`. An upper bound below its lower one is refused.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct heddle_box {
    pub rank: i32,
    pub lower: [i64; 4],
    pub upper: [i64; 4],
}

/// The threads of a whole CUDA kernel.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct heddle_grid {
    pub blocks: [i64; 3],
    pub threads: [i32; 3],
    pub shared_bytes: usize,
}

functions! {
    /// The HEDDLE_ABI_VERSION of the library that is loaded. It serves programs built with that or less.
    fn heddle_abi_version() -> i32;
    /// The library's version, such as "0.1.0".
    fn heddle_version() -> *const c_char;
    /// The status of this thread's latest failed call, which it then clears.
    fn heddle_get_last_error() -> heddle_status;
    /// The same, without clearing it.
    fn heddle_peek_last_error() -> heddle_status;
    /// The whole message of this thread's latest failed call, cleared or not. It lasts until the next fails.
    fn heddle_last_error_message() -> *const c_char;
    /// A status's name, such as "out_of_memory". Never null, even for a number that is no status.
    fn heddle_status_name(status: heddle_status) -> *const c_char;
    /// What a status means, in a sentence. Never null.
    fn heddle_status_text(status: heddle_status) -> *const c_char;
    /// A policy's name, such as "cuda". Never null.
    fn heddle_policy_name(policy: heddle_policy) -> *const c_char;
    /// Whether a back end works here, and if not, why. The reason lasts as long as the process.
    fn heddle_backend_available(
        policy: heddle_policy,
        available: *mut i32,
        reason: *mut *const c_char) -> heddle_status;
    /// Counts the tools that this build can use, and gives the first `capacity`. It loads those that it
    /// finds.
    fn heddle_tools(capacity: usize, tools: *mut heddle_tool_info, count: *mut usize) -> heddle_status;
    /// Counts a back end's devices, and gives the first `capacity`. HEDDLE_POLICY_NONE lists every real one.
    fn heddle_devices(
        policy: heddle_policy,
        capacity: usize,
        devices: *mut heddle_device,
        count: *mut usize) -> heddle_status;
    /// The device with this name, such as "threads" or "cuda:1". Null, "" and "auto" mean the one in
    /// HEDDLE_DEVICE, else the best there is.
    fn heddle_device_select(name: *const c_char, device: *mut heddle_device) -> heddle_status;
    /// The name that selects the device. It lasts as long as the process.
    fn heddle_device_get_name(device: heddle_device, name: *mut *const c_char) -> heddle_status;
    /// The device's back end.
    fn heddle_device_get_policy(device: heddle_device, policy: *mut heddle_policy) -> heddle_status;
    /// The device's position among its back end's.
    fn heddle_device_get_index(device: heddle_device, index: *mut i32) -> heddle_status;
    /// The device's properties.
    fn heddle_device_get_info(device: heddle_device, info: *mut heddle_device_info) -> heddle_status;
    /// A new handle to the device's default queue, which all languages in the process share.
    fn heddle_device_default_queue(device: heddle_device, queue: *mut heddle_queue) -> heddle_status;
    /// Waits for all of Heddle's queues on the device.
    fn heddle_device_wait(device: heddle_device) -> heddle_status;
    /// A new queue.
    fn heddle_queue_create(
        device: heddle_device,
        priority: heddle_priority,
        queue: *mut heddle_queue) -> heddle_status;
    /// A queue on the vendor's `stream`, which belongs to `device` and must outlive the queue.
    fn heddle_queue_adopt(
        device: heddle_device,
        stream: *mut c_void,
        queue: *mut heddle_queue) -> heddle_status;
    /// Ends this handle. The last use of a queue waits for its work.
    fn heddle_queue_release(queue: heddle_queue) -> heddle_status;
    /// The queue's device.
    fn heddle_queue_get_device(queue: heddle_queue, device: *mut heddle_device) -> heddle_status;
    /// The vendor's stream, or null on a CPU device.
    fn heddle_queue_get_native(queue: heddle_queue, stream: *mut *mut c_void) -> heddle_status;
    /// Whether two handles are to one queue.
    fn heddle_queue_equal(a: heddle_queue, b: heddle_queue, equal: *mut i32) -> heddle_status;
    /// Blocks until all work so far has finished, and returns the first failure among it.
    fn heddle_queue_wait(queue: heddle_queue) -> heddle_status;
    /// A new event, reached when all work so far has finished.
    fn heddle_queue_record(queue: heddle_queue, event: *mut heddle_event) -> heddle_status;
    /// Holds later work back until `event`, which may belong to any device.
    fn heddle_queue_wait_for(queue: heddle_queue, event: heddle_event) -> heddle_status;
    /// Holds later work back until the work so far on a vendor's `stream` of its device, without blocking.
    fn heddle_queue_wait_for_stream(queue: heddle_queue, stream: *mut c_void) -> heddle_status;
    /// For a stream that may no longer exist: blocks until every stream of the device is idle.
    fn heddle_queue_wait_for_all_streams(queue: heddle_queue) -> heddle_status;
    /// Holds the later work on a vendor's `stream` back until the queue's work so far.
    fn heddle_queue_hold_stream(queue: heddle_queue, stream: *mut c_void) -> heddle_status;
    /// Ends this handle.
    fn heddle_event_release(event: heddle_event) -> heddle_status;
    /// Whether the event has been reached.
    fn heddle_event_ready(event: heddle_event, ready: *mut i32) -> heddle_status;
    /// Blocks until the event is reached, and returns the first failure on its queue.
    fn heddle_event_wait(event: heddle_event) -> heddle_status;
    /// The device's time between two of its events. Waits for both.
    fn heddle_event_elapsed_seconds(
        start: heddle_event,
        stop: heddle_event,
        seconds: *mut f64) -> heddle_status;
    /// Uninitialised memory for `count` elements, aligned to 256 bytes. `name` shows in errors, and may be
    /// null.
    fn heddle_buffer_create(
        queue: heddle_queue,
        count: usize,
        element_size: usize,
        kind: heddle_memory,
        name: *const c_char,
        buffer: *mut heddle_buffer) -> heddle_status;
    /// Frees the memory, which is reused only after queued work and graphs have finished with it.
    fn heddle_buffer_release(buffer: heddle_buffer) -> heddle_status;
    /// The buffer's address, or null if it is empty.
    fn heddle_buffer_get_data(buffer: heddle_buffer, data: *mut *mut c_void) -> heddle_status;
    /// The buffer's size in bytes.
    fn heddle_buffer_get_size(buffer: heddle_buffer, bytes: *mut usize) -> heddle_status;
    /// Copies between any two places, in the queue's order, and has finished on return. They may overlap.
    fn heddle_copy(queue: heddle_queue, from: *const c_void, to: *mut c_void, bytes: usize) -> heddle_status;
    /// The same, but it may finish later. It refuses the caller's own ordinary host memory.
    fn heddle_copy_async(
        queue: heddle_queue,
        from: *const c_void,
        to: *mut c_void,
        bytes: usize) -> heddle_status;
    /// Repeats a pattern over `bytes`, a multiple of its size, and has finished on return.
    fn heddle_fill(
        queue: heddle_queue,
        to: *mut c_void,
        bytes: usize,
        pattern: *const c_void,
        pattern_size: usize) -> heddle_status;
    /// The same, but it may finish later. It refuses the caller's own ordinary host memory as `to`.
    fn heddle_fill_async(
        queue: heddle_queue,
        to: *mut c_void,
        bytes: usize,
        pattern: *const c_void,
        pattern_size: usize) -> heddle_status;
    /// Starts moving unified memory to a device. A CPU device means the host. Other kinds stay put.
    fn heddle_prefetch(
        queue: heddle_queue,
        data: *const c_void,
        bytes: usize,
        to: heddle_device) -> heddle_status;
    /// A hint about unified memory, which never changes a result.
    fn heddle_advise(
        queue: heddle_queue,
        data: *const c_void,
        bytes: usize,
        advice: heddle_advice) -> heddle_status;
    /// Works on any address, also inside an allocation or from another library.
    fn heddle_pointer_info(
        pointer: *const c_void,
        attributes: *mut heddle_pointer_attributes) -> heddle_status;
    /// Whether kernels on `device` can use `pointer`. Null is always accessible.
    fn heddle_accessibility(
        device: heddle_device,
        pointer: *const c_void,
        answer: *mut heddle_accessible) -> heddle_status;
    /// The state of a pool.
    fn heddle_statistics(
        device: heddle_device,
        kind: heddle_memory,
        statistics: *mut heddle_pool_statistics) -> heddle_status;
    /// Gives cached memory back to the system or the vendor.
    fn heddle_trim(device: heddle_device) -> heddle_status;
    /// Calls `body` once, and records the work that it adds to `queue` without running any.
    fn heddle_capture(
        queue: heddle_queue,
        body: heddle_body,
        state: *mut c_void,
        graph: *mut heddle_graph) -> heddle_status;
    /// Records `body` as heddle_capture does, and runs it while the byte at `condition` is 1, at most `limit`
    /// times. That byte, which is 0 or 1, is read before each round, on the device where it can be. It waits
    /// to give the rounds run, unless `rounds` is null.
    fn heddle_repeat_while(
        queue: heddle_queue,
        condition: *const c_void,
        limit: i64,
        body: heddle_body,
        state: *mut c_void,
        rounds: *mut i64) -> heddle_status;
    /// Called in a body: whether the work recorded so far uses the memory at `data`, which is older than the
    /// body. A binding refuses a body that leaves other memory in a variable which held such memory.
    fn heddle_queue_is_body_input(
        queue: heddle_queue,
        data: *const c_void,
        is_input: *mut i32) -> heddle_status;
    /// Makes heddle_repeat_while and long reductions ask `check` about 20 times a second, and fail with
    /// HEDDLE_STATUS_INTERRUPTED once it gives 1. Null, the default, asks nothing.
    fn heddle_set_interrupt_check(check: heddle_interrupt_check);
    /// Adds the recorded work to a queue of the device that it was captured on.
    fn heddle_graph_launch(graph: heddle_graph, queue: heddle_queue) -> heddle_status;
    /// Ends this handle. Launches that are under way go on.
    fn heddle_graph_release(graph: heddle_graph) -> heddle_status;
    /// A dtype's name, such as "float32". Never null.
    fn heddle_dtype_name(dtype: heddle_dtype) -> *const c_char;
    /// A dtype's size in bytes, or zero for a number that is no dtype.
    fn heddle_dtype_size(dtype: heddle_dtype) -> usize;
    /// The dtype that two promote to.
    fn heddle_result_type(a: heddle_dtype, b: heddle_dtype, result: *mut heddle_dtype) -> heddle_status;
    /// Uninitialised elements. A tensor belongs to its queue, on which all work on it runs.
    fn heddle_tensor_empty(
        queue: heddle_queue,
        shape: *const i64,
        rank: i32,
        dtype: heddle_dtype,
        result: *mut heddle_tensor) -> heddle_status;
    /// Every element is `value`.
    fn heddle_tensor_full(
        queue: heddle_queue,
        shape: *const i64,
        rank: i32,
        value: *const heddle_number,
        dtype: heddle_dtype,
        result: *mut heddle_tensor) -> heddle_status;
    /// From `start` up to, but without, `stop`.
    fn heddle_tensor_arange(
        queue: heddle_queue,
        start: *const heddle_number,
        stop: *const heddle_number,
        step: *const heddle_number,
        dtype: heddle_dtype,
        result: *mut heddle_tensor) -> heddle_status;
    /// `count` evenly spaced values, of which the last is `stop` if `endpoint` is set.
    fn heddle_tensor_linspace(
        queue: heddle_queue,
        start: f64,
        stop: f64,
        count: i64,
        endpoint: i32,
        dtype: heddle_dtype,
        result: *mut heddle_tensor) -> heddle_status;
    /// Ones on the diagonal that is `k` above the main one, and zeros elsewhere.
    fn heddle_tensor_eye(
        queue: heddle_queue,
        rows: i64,
        columns: i64,
        k: i64,
        dtype: heddle_dtype,
        result: *mut heddle_tensor) -> heddle_status;
    /// Random numbers, by default FLOAT64, that depend on the seed and the position alone. For all of UINT64,
    /// `b` is 2^64 as a FLOAT64.
    fn heddle_tensor_random(
        queue: heddle_queue,
        shape: *const i64,
        rank: i32,
        distribution: heddle_distribution,
        a: *const heddle_number,
        b: *const heddle_number,
        seed: u64,
        dtype: heddle_dtype,
        result: *mut heddle_tensor) -> heddle_status;
    /// The same with no seed: each call gives new numbers, and so does each round of a graph.
    fn heddle_tensor_random_unseeded(
        queue: heddle_queue,
        shape: *const i64,
        rank: i32,
        distribution: heddle_distribution,
        a: *const heddle_number,
        b: *const heddle_number,
        dtype: heddle_dtype,
        result: *mut heddle_tensor) -> heddle_status;
    /// A copy of elements that lie anywhere. It has finished with host memory on return.
    fn heddle_tensor_copy_from(
        queue: heddle_queue,
        from: *const heddle_layout,
        result: *mut heddle_tensor) -> heddle_status;
    /// A tensor over the caller's memory, which the queue's device can reach and whose elements are aligned.
    /// `deleter` may be null, and isn't called if this fails.
    fn heddle_tensor_adopt(
        queue: heddle_queue,
        memory: *const heddle_layout,
        deleter: heddle_deleter,
        state: *mut c_void,
        result: *mut heddle_tensor) -> heddle_status;
    /// Reads a .npy file.
    fn heddle_tensor_load(
        queue: heddle_queue,
        path: *const c_char,
        result: *mut heddle_tensor) -> heddle_status;
    /// Writes a .npy file, whole or not at all.
    fn heddle_tensor_save(x: heddle_tensor, path: *const c_char) -> heddle_status;
    /// Another handle to the same tensor.
    fn heddle_tensor_retain(x: heddle_tensor, result: *mut heddle_tensor) -> heddle_status;
    /// Ends this handle.
    fn heddle_tensor_release(x: heddle_tensor) -> heddle_status;
    /// The device, dtype and shape.
    fn heddle_tensor_get_info(x: heddle_tensor, info: *mut heddle_tensor_info) -> heddle_status;
    /// A new handle to the tensor's queue.
    fn heddle_tensor_get_queue(x: heddle_tensor, queue: *mut heddle_queue) -> heddle_status;
    /// Adds the steps that are waiting to be fused to the queue now. No result depends on this.
    fn heddle_tensor_evaluate(x: heddle_tensor) -> heddle_status;
    /// Copies the elements, in index order, to exactly as many `bytes` anywhere. It has finished on return.
    fn heddle_tensor_copy_to(x: heddle_tensor, to: *mut c_void, bytes: usize) -> heddle_status;
    /// The value of a tensor of one element. `real` is set for every type.
    fn heddle_tensor_item(x: heddle_tensor, value: *mut heddle_number) -> heddle_status;
    /// A copy that belongs to `queue`, on any device.
    fn heddle_tensor_clone(
        x: heddle_tensor,
        queue: heddle_queue,
        result: *mut heddle_tensor) -> heddle_status;
    /// Gives the tensor's memory, which the loan keeps alive. Order its use after the tensor's queue.
    fn heddle_tensor_lend(
        x: heddle_tensor,
        memory: *mut heddle_layout,
        loan: *mut heddle_loan) -> heddle_status;
    /// Says that the memory is no longer used, so that steps which read it can be fused again.
    fn heddle_loan_release(loan: heddle_loan) -> heddle_status;
    /// Applies an operation to its one, two or three operands, with broadcasting and promotion.
    fn heddle_tensor_apply(
        op: heddle_op,
        operands: *const heddle_operand,
        count: i32,
        result: *mut heddle_tensor) -> heddle_status;
    /// The same, into `target`, as for `x += y`. The result's type must be of the target's kind, or a lower
    /// one.
    fn heddle_tensor_apply_into(
        op: heddle_op,
        operands: *const heddle_operand,
        count: i32,
        target: heddle_tensor) -> heddle_status;
    /// The elements converted to another type, as a new tensor.
    fn heddle_tensor_astype(
        x: heddle_tensor,
        dtype: heddle_dtype,
        result: *mut heddle_tensor) -> heddle_status;
    /// Reduces over axes, which count from the end if negative. `dtype` is for sum and prod, and `correction`
    /// for var and std.
    fn heddle_tensor_reduce(
        reduction: heddle_reduction,
        x: heddle_tensor,
        axes: *const i64,
        axis_count: i32,
        keepdims: i32,
        dtype: heddle_dtype,
        correction: f64,
        result: *mut heddle_tensor) -> heddle_status;
    /// Running totals along an axis.
    fn heddle_tensor_cumulative_sum(
        x: heddle_tensor,
        axis: i64,
        dtype: heddle_dtype,
        include_initial: i32,
        result: *mut heddle_tensor) -> heddle_status;
    /// Running products along an axis.
    fn heddle_tensor_cumulative_prod(
        x: heddle_tensor,
        axis: i64,
        dtype: heddle_dtype,
        include_initial: i32,
        result: *mut heddle_tensor) -> heddle_status;
    /// Each element less the one before it along an axis, `n` times over.
    fn heddle_tensor_diff(x: heddle_tensor, axis: i64, n: i64, result: *mut heddle_tensor) -> heddle_status;
    /// A stable sort along an axis. NaNs come last.
    fn heddle_tensor_sort(
        x: heddle_tensor,
        axis: i64,
        descending: i32,
        result: *mut heddle_tensor) -> heddle_status;
    /// The indices that sort an axis.
    fn heddle_tensor_argsort(
        x: heddle_tensor,
        axis: i64,
        descending: i32,
        result: *mut heddle_tensor) -> heddle_status;
    /// The product of matrices or vectors, broadcast over the leading axes.
    fn heddle_tensor_matmul(a: heddle_tensor, b: heddle_tensor, result: *mut heddle_tensor) -> heddle_status;
    /// The sums of products over pairs of axes. The result has the other axes of `a`, and then those of `b`.
    fn heddle_tensor_tensordot(
        a: heddle_tensor,
        b: heddle_tensor,
        a_axes: *const i64,
        b_axes: *const i64,
        axis_count: i32,
        result: *mut heddle_tensor) -> heddle_status;
    /// The sums of `conj(a) * b` along an axis of each, broadcast over the others.
    fn heddle_tensor_vecdot(
        a: heddle_tensor,
        b: heddle_tensor,
        axis: i64,
        result: *mut heddle_tensor) -> heddle_status;
    /// Exponentials that sum to one along an axis.
    fn heddle_tensor_softmax(x: heddle_tensor, axis: i64, result: *mut heddle_tensor) -> heddle_status;
    /// `x[subscripts]`, as in NumPy: a view, unless one of them is a tensor.
    fn heddle_tensor_index(
        x: heddle_tensor,
        subscripts: *const heddle_subscript,
        count: i32,
        result: *mut heddle_tensor) -> heddle_status;
    /// `x[subscripts] = value`, as if the value were copied first. With none, it sets all of `x`.
    fn heddle_tensor_assign(
        x: heddle_tensor,
        subscripts: *const heddle_subscript,
        count: i32,
        value: *const heddle_operand) -> heddle_status;
    /// A view where the strides allow one, and else a copy. One extent may be -1.
    fn heddle_tensor_reshape(
        x: heddle_tensor,
        shape: *const i64,
        rank: i32,
        result: *mut heddle_tensor) -> heddle_status;
    /// A view with the axes in this order, or reversed for HEDDLE_ALL_AXES.
    fn heddle_tensor_permute_dims(
        x: heddle_tensor,
        axes: *const i64,
        axis_count: i32,
        result: *mut heddle_tensor) -> heddle_status;
    /// A view with some axes in new places, and the others in their old order.
    fn heddle_tensor_moveaxis(
        x: heddle_tensor,
        source: *const i64,
        destination: *const i64,
        axis_count: i32,
        result: *mut heddle_tensor) -> heddle_status;
    /// A view that repeats elements, and can't be written.
    fn heddle_tensor_broadcast_to(
        x: heddle_tensor,
        shape: *const i64,
        rank: i32,
        result: *mut heddle_tensor) -> heddle_status;
    /// A view with a new axis of length one.
    fn heddle_tensor_expand_dims(x: heddle_tensor, axis: i64, result: *mut heddle_tensor) -> heddle_status;
    /// A view without these axes of length one, or without all such for HEDDLE_ALL_AXES.
    fn heddle_tensor_squeeze(
        x: heddle_tensor,
        axes: *const i64,
        axis_count: i32,
        result: *mut heddle_tensor) -> heddle_status;
    /// A view with these axes reversed.
    fn heddle_tensor_flip(
        x: heddle_tensor,
        axes: *const i64,
        axis_count: i32,
        result: *mut heddle_tensor) -> heddle_status;
    /// Joins tensors along an axis that they have.
    fn heddle_tensor_concat(
        tensors: *const heddle_tensor,
        count: usize,
        axis: i64,
        result: *mut heddle_tensor) -> heddle_status;
    /// Joins tensors of one shape along a new axis.
    fn heddle_tensor_stack(
        tensors: *const heddle_tensor,
        count: usize,
        axis: i64,
        result: *mut heddle_tensor) -> heddle_status;
    /// The slices at these indices along an axis.
    fn heddle_tensor_take(
        x: heddle_tensor,
        indices: heddle_tensor,
        axis: i64,
        result: *mut heddle_tensor) -> heddle_status;
    /// For each position of `indices`, the element that it names along an axis.
    fn heddle_tensor_take_along_axis(
        x: heddle_tensor,
        indices: heddle_tensor,
        axis: i64,
        result: *mut heddle_tensor) -> heddle_status;
    /// The indices of the elements that aren't zero, in index order, as a row for each axis.
    fn heddle_tensor_nonzero(x: heddle_tensor, result: *mut heddle_tensor) -> heddle_status;
    /// The elements moved `shift` places up an axis. Those that pass its end come round to its start.
    fn heddle_tensor_roll(
        x: heddle_tensor,
        shift: i64,
        axis: i64,
        result: *mut heddle_tensor) -> heddle_status;
    /// Each slice along an axis, several times in a row. `counts` is a number, or a vector with one for each
    /// slice, whose total it waits for.
    fn heddle_tensor_repeat(
        x: heddle_tensor,
        counts: *const heddle_operand,
        axis: i64,
        result: *mut heddle_tensor) -> heddle_status;
    /// Copies of the whole, side by side. The counts line up with the last axes, and any more add axes in
    /// front.
    fn heddle_tensor_tile(
        x: heddle_tensor,
        counts: *const i64,
        rank: i32,
        result: *mut heddle_tensor) -> heddle_status;
    /// Each matrix, with zeros above the diagonal that is `k` above the main one.
    fn heddle_tensor_tril(x: heddle_tensor, k: i64, result: *mut heddle_tensor) -> heddle_status;
    /// Each matrix, with zeros below the diagonal that is `k` above the main one.
    fn heddle_tensor_triu(x: heddle_tensor, k: i64, result: *mut heddle_tensor) -> heddle_status;
    /// Where each value belongs in a sorted vector: before the elements that equal it, or else `after_ties`.
    fn heddle_tensor_searchsorted(
        sorted: heddle_tensor,
        values: heddle_tensor,
        after_ties: i32,
        result: *mut heddle_tensor) -> heddle_status;
    /// Whether each element of `x` equals some element of `among`.
    fn heddle_tensor_isin(
        x: heddle_tensor,
        among: heddle_tensor,
        result: *mut heddle_tensor) -> heddle_status;
    /// The distinct elements in order, whose number it waits for. No two NaNs are equal. It also gives where
    /// each first occurs unless `indices` is null, the position of each element's value unless
    /// `inverse_indices` is null, and how often each occurs unless `counts` is null.
    fn heddle_tensor_unique(
        x: heddle_tensor,
        indices: *mut heddle_tensor,
        inverse_indices: *mut heddle_tensor,
        counts: *mut heddle_tensor,
        values: *mut heddle_tensor) -> heddle_status;
    /// `x[subscripts] += value`, where an element that is picked several times gets all its values.
    fn heddle_tensor_add_at(
        x: heddle_tensor,
        subscripts: *const heddle_subscript,
        count: i32,
        value: *const heddle_operand) -> heddle_status;
    /// How often each integer from zero up occurs in a vector, or the sum of its `weights`, which may be
    /// null. It waits for the greatest, since the result has one more element than that, or `min_length`.
    fn heddle_tensor_bincount(
        x: heddle_tensor,
        weights: heddle_tensor,
        min_length: i64,
        result: *mut heddle_tensor) -> heddle_status;
    /// How many elements lie between each two neighbours of `edges`, or the sum of their `weights`, which may
    /// be null. The edges never fall, and the last bin has both of its own. Set `evenly_spaced` only for
    /// those of linspace.
    fn heddle_tensor_histogram(
        x: heddle_tensor,
        edges: heddle_tensor,
        weights: heddle_tensor,
        evenly_spaced: i32,
        result: *mut heddle_tensor) -> heddle_status;
    /// A loop from C++ text. `parameters` is as in "float a, const float* x, float* y". `body` runs once for
    /// each index `i`, of `n`. `preamble`, which may be null, declares the structs and HEDDLE_FUNCTIONs that
    /// they use. It is compiled when a device first needs it.
    fn heddle_kernel_create(
        name: *const c_char,
        parameters: *const c_char,
        body: *const c_char,
        preamble: *const c_char,
        kernel: *mut heddle_kernel) -> heddle_status;
    /// The kernel function of this name in CUDA source, for heddle_kernel_launch_grid.
    fn heddle_kernel_create_cuda(
        name: *const c_char,
        source: *const c_char,
        kernel: *mut heddle_kernel) -> heddle_status;
    /// The same loop, without the checks of its subscripts.
    fn heddle_kernel_unchecked(kernel: heddle_kernel, unchecked: *mut heddle_kernel) -> heddle_status;
    /// Ends this handle. Launches that are under way, and graphs, go on working.
    fn heddle_kernel_release(kernel: heddle_kernel) -> heddle_status;
    /// Counts the parameters, and gives the first `capacity`.
    fn heddle_kernel_get_parameters(
        kernel: heddle_kernel,
        capacity: usize,
        parameters: *mut heddle_parameter,
        count: *mut usize) -> heddle_status;
    /// Compiles for a device now, so that the first launch needn't.
    fn heddle_kernel_compile(kernel: heddle_kernel, device: heddle_device) -> heddle_status;
    /// Runs a loop for the indices [0, n), in the queue's order.
    fn heddle_kernel_launch(
        kernel: heddle_kernel,
        queue: heddle_queue,
        n: i64,
        arguments: *const heddle_argument,
        count: usize) -> heddle_status;
    /// Runs a loop over a range, whose indices the body knows as `i`, `j`, `k` and `l`.
    fn heddle_kernel_launch_box(
        kernel: heddle_kernel,
        queue: heddle_queue,
        range: *const heddle_box,
        arguments: *const heddle_argument,
        count: usize) -> heddle_status;
    /// Runs the body once for each team of a range. The body has `team`. A `block_size` of zero lets Heddle
    /// choose.
    fn heddle_kernel_launch_teams(
        kernel: heddle_kernel,
        queue: heddle_queue,
        teams: *const heddle_box,
        block_size: i32,
        scratch_bytes: usize,
        arguments: *const heddle_argument,
        count: usize) -> heddle_status;
    /// Combines what the body returns for each index, in the same order on every device, into a tensor of no
    /// dimensions. The values are converted to `dtype`, if that is a type.
    fn heddle_kernel_reduce(
        kernel: heddle_kernel,
        queue: heddle_queue,
        range: *const heddle_box,
        reduction: heddle_reduction,
        dtype: heddle_dtype,
        arguments: *const heddle_argument,
        count: usize,
        result: *mut heddle_tensor) -> heddle_status;
    /// Adds into the cells, which are the last argument, what the body adds to its last parameter. The sums
    /// don't depend on the order or the device. No real term is larger than `largest_term`, which is NaN for
    /// none.
    fn heddle_kernel_scatter_sum(
        kernel: heddle_kernel,
        queue: heddle_queue,
        range: *const heddle_box,
        largest_term: f64,
        arguments: *const heddle_argument,
        count: usize) -> heddle_status;
    /// Runs a whole CUDA kernel, in the queue's order.
    fn heddle_kernel_launch_grid(
        kernel: heddle_kernel,
        queue: heddle_queue,
        grid: *const heddle_grid,
        arguments: *const heddle_argument,
        count: usize) -> heddle_status;
    /// Runs a loop whose pointer arguments are host arrays of `n` elements, of which index `i` uses only
    /// element `i`. Pieces are uploaded, computed and downloaded at the same time. It has finished on return.
    fn heddle_kernel_pipeline(
        kernel: heddle_kernel,
        queue: heddle_queue,
        n: i64,
        arguments: *const heddle_argument,
        count: usize) -> heddle_status;
    /// The same for an element-wise operation. The arguments are its operands, as values or host arrays, and
    /// then the array for the result. A value is a plain number, which takes on the type of the operands'
    /// arrays.
    fn heddle_op_pipeline(
        op: heddle_op,
        queue: heddle_queue,
        n: i64,
        arguments: *const heddle_argument,
        count: usize) -> heddle_status;
}
