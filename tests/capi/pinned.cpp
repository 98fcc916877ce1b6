// What released programs rely on. Add lines for what a release adds, and never change one.
#include <heddle/heddle.h>

#include <type_traits>

#define PIN_TYPE(name, ...) static_assert(std::is_same_v<name, __VA_ARGS__>)
#define PIN_FUNCTION(name, ...) PIN_TYPE(decltype(name), __VA_ARGS__)
#define PIN_VALUE(name, value) static_assert((name) == (value))
#define PIN_STRUCT(name, size) static_assert(sizeof(name) == (size))
#define PIN_FIELD(name, field, offset, type) \
  static_assert(offsetof(name, field) == (offset) && std::is_same_v<decltype(name::field), type>)

static_assert(HEDDLE_ABI_VERSION >= 1);

PIN_TYPE(heddle_status, int32_t);
PIN_TYPE(heddle_policy, int32_t);
PIN_TYPE(heddle_priority, int32_t);
PIN_TYPE(heddle_memory, int32_t);
PIN_TYPE(heddle_advice, int32_t);
PIN_TYPE(heddle_accessible, int32_t);
PIN_TYPE(heddle_dtype, int32_t);
PIN_TYPE(heddle_distribution, int32_t);
PIN_TYPE(heddle_op, int32_t);
PIN_TYPE(heddle_reduction, int32_t);
PIN_TYPE(heddle_subscript_kind, int32_t);
PIN_TYPE(heddle_argument_kind, int32_t);
PIN_TYPE(heddle_body, int32_t (*)(void*));
PIN_TYPE(heddle_deleter, void (*)(void*));

PIN_STRUCT(heddle_device_info, 256);
PIN_FIELD(heddle_device_info, name, 0, const char*);
PIN_FIELD(heddle_device_info, uuid, 8, const char*);
PIN_FIELD(heddle_device_info, architecture, 16, const char*);
PIN_FIELD(heddle_device_info, total_memory, 24, size_t);
PIN_FIELD(heddle_device_info, free_memory, 32, size_t);
PIN_FIELD(heddle_device_info, shared_memory_per_block, 40, size_t);
PIN_FIELD(heddle_device_info, max_shared_memory_per_block, 48, size_t);
PIN_FIELD(heddle_device_info, max_grid_size, 56, int64_t[3]);
PIN_FIELD(heddle_device_info, compute_capability_major, 80, int32_t);
PIN_FIELD(heddle_device_info, compute_capability_minor, 84, int32_t);
PIN_FIELD(heddle_device_info, multiprocessors, 88, int32_t);
PIN_FIELD(heddle_device_info, warp_size, 92, int32_t);
PIN_FIELD(heddle_device_info, max_block_size, 96, int32_t);
PIN_FIELD(heddle_device_info, unified_memory, 100, int32_t);
PIN_FIELD(heddle_device_info, concurrent_unified_access, 104, int32_t);
PIN_FIELD(heddle_device_info, pageable_memory_access, 108, int32_t);
PIN_FIELD(heddle_device_info, pci_address, 112, const char*);
PIN_FIELD(heddle_device_info, constant_memory, 120, size_t);
PIN_FIELD(heddle_device_info, peak_bandwidth, 128, double);

PIN_STRUCT(heddle_pointer_attributes, 32);
PIN_FIELD(heddle_pointer_attributes, device, 0, heddle_device);
PIN_FIELD(heddle_pointer_attributes, host_alias, 8, void*);
PIN_FIELD(heddle_pointer_attributes, device_alias, 16, void*);
PIN_FIELD(heddle_pointer_attributes, kind, 24, heddle_memory);

PIN_STRUCT(heddle_tool_info, 24);
PIN_FIELD(heddle_tool_info, name, 0, const char*);
PIN_FIELD(heddle_tool_info, detail, 8, const char*);
PIN_FIELD(heddle_tool_info, available, 16, int32_t);

PIN_STRUCT(heddle_pool_statistics, 64);
PIN_FIELD(heddle_pool_statistics, in_use, 0, size_t);
PIN_FIELD(heddle_pool_statistics, peak, 8, size_t);
PIN_FIELD(heddle_pool_statistics, cached, 16, size_t);
PIN_FIELD(heddle_pool_statistics, upstream_calls, 24, size_t);

PIN_STRUCT(heddle_number, 24);
PIN_FIELD(heddle_number, dtype, 0, heddle_dtype);
PIN_FIELD(heddle_number, integer, 8, int64_t);
PIN_FIELD(heddle_number, real, 16, double);

PIN_STRUCT(heddle_operand, 32);
PIN_FIELD(heddle_operand, tensor, 0, heddle_tensor);
PIN_FIELD(heddle_operand, number, 8, heddle_number);

PIN_STRUCT(heddle_tensor_info, 88);
PIN_FIELD(heddle_tensor_info, device, 0, heddle_device);
PIN_FIELD(heddle_tensor_info, dtype, 8, heddle_dtype);
PIN_FIELD(heddle_tensor_info, rank, 12, int32_t);
PIN_FIELD(heddle_tensor_info, size, 16, int64_t);
PIN_FIELD(heddle_tensor_info, shape, 24, int64_t[8]);

PIN_STRUCT(heddle_layout, 152);
PIN_FIELD(heddle_layout, data, 0, void*);
PIN_FIELD(heddle_layout, dtype, 8, heddle_dtype);
PIN_FIELD(heddle_layout, rank, 12, int32_t);
PIN_FIELD(heddle_layout, shape, 16, int64_t[8]);
PIN_FIELD(heddle_layout, strides, 80, int64_t[8]);
PIN_FIELD(heddle_layout, kind, 144, heddle_memory);
PIN_FIELD(heddle_layout, read_only, 148, int32_t);

PIN_STRUCT(heddle_subscript, 40);
PIN_FIELD(heddle_subscript, kind, 0, heddle_subscript_kind);
PIN_FIELD(heddle_subscript, start, 8, int64_t);
PIN_FIELD(heddle_subscript, stop, 16, int64_t);
PIN_FIELD(heddle_subscript, step, 24, int64_t);
PIN_FIELD(heddle_subscript, tensor, 32, heddle_tensor);

PIN_STRUCT(heddle_argument, 24);
PIN_FIELD(heddle_argument, kind, 0, heddle_argument_kind);
PIN_FIELD(heddle_argument, dtype, 4, heddle_dtype);
PIN_FIELD(heddle_argument, data, 8, const void*);
PIN_FIELD(heddle_argument, bytes, 16, size_t);

PIN_STRUCT(heddle_parameter, 32);
PIN_FIELD(heddle_parameter, name, 0, const char*);
PIN_FIELD(heddle_parameter, declaration, 8, const char*);
PIN_FIELD(heddle_parameter, dtype, 16, heddle_dtype);
PIN_FIELD(heddle_parameter, is_pointer, 20, int32_t);
PIN_FIELD(heddle_parameter, is_const, 24, int32_t);

PIN_STRUCT(heddle_box, 72);
PIN_FIELD(heddle_box, rank, 0, int32_t);
PIN_FIELD(heddle_box, lower, 8, int64_t[4]);
PIN_FIELD(heddle_box, upper, 40, int64_t[4]);

PIN_STRUCT(heddle_grid, 48);
PIN_FIELD(heddle_grid, blocks, 0, int64_t[3]);
PIN_FIELD(heddle_grid, threads, 24, int32_t[3]);
PIN_FIELD(heddle_grid, shared_bytes, 40, size_t);

PIN_FUNCTION(heddle_abi_version, int32_t());
PIN_FUNCTION(heddle_version, const char*());
PIN_FUNCTION(heddle_get_last_error, int32_t());
PIN_FUNCTION(heddle_peek_last_error, int32_t());
PIN_FUNCTION(heddle_last_error_message, const char*());
PIN_FUNCTION(heddle_status_name, const char*(int32_t));
PIN_FUNCTION(heddle_status_text, const char*(int32_t));
PIN_FUNCTION(heddle_policy_name, const char*(int32_t));
PIN_FUNCTION(heddle_backend_available, int32_t(int32_t, int32_t*, const char**));
PIN_FUNCTION(heddle_tools, int32_t(size_t, heddle_tool_info*, size_t*));
PIN_FUNCTION(heddle_devices, int32_t(int32_t, size_t, heddle_device*, size_t*));
PIN_FUNCTION(heddle_device_select, int32_t(const char*, heddle_device*));
PIN_FUNCTION(heddle_device_get_name, int32_t(heddle_device, const char**));
PIN_FUNCTION(heddle_device_get_policy, int32_t(heddle_device, int32_t*));
PIN_FUNCTION(heddle_device_get_index, int32_t(heddle_device, int32_t*));
PIN_FUNCTION(heddle_device_get_info, int32_t(heddle_device, heddle_device_info*));
PIN_FUNCTION(heddle_device_default_queue, int32_t(heddle_device, heddle_queue*));
PIN_FUNCTION(heddle_device_wait, int32_t(heddle_device));
PIN_FUNCTION(heddle_queue_create, int32_t(heddle_device, int32_t, heddle_queue*));
PIN_FUNCTION(heddle_queue_adopt, int32_t(heddle_device, void*, heddle_queue*));
PIN_FUNCTION(heddle_queue_release, int32_t(heddle_queue));
PIN_FUNCTION(heddle_queue_get_device, int32_t(heddle_queue, heddle_device*));
PIN_FUNCTION(heddle_queue_get_native, int32_t(heddle_queue, void**));
PIN_FUNCTION(heddle_queue_equal, int32_t(heddle_queue, heddle_queue, int32_t*));
PIN_FUNCTION(heddle_queue_wait, int32_t(heddle_queue));
PIN_FUNCTION(heddle_queue_record, int32_t(heddle_queue, heddle_event*));
PIN_FUNCTION(heddle_queue_wait_for, int32_t(heddle_queue, heddle_event));
PIN_FUNCTION(heddle_queue_wait_for_all_streams, int32_t(heddle_queue));
PIN_FUNCTION(heddle_queue_is_body_input, int32_t(heddle_queue, const void*, int32_t*));
PIN_FUNCTION(heddle_set_interrupt_check, void(int32_t (*)()));
PIN_FUNCTION(heddle_queue_wait_for_stream, int32_t(heddle_queue, void*));
PIN_FUNCTION(heddle_queue_hold_stream, int32_t(heddle_queue, void*));
PIN_FUNCTION(heddle_event_release, int32_t(heddle_event));
PIN_FUNCTION(heddle_event_ready, int32_t(heddle_event, int32_t*));
PIN_FUNCTION(heddle_event_wait, int32_t(heddle_event));
PIN_FUNCTION(heddle_event_elapsed_seconds, int32_t(heddle_event, heddle_event, double*));
PIN_FUNCTION(heddle_buffer_create,
             int32_t(heddle_queue, size_t, size_t, int32_t, const char*, heddle_buffer*));
PIN_FUNCTION(heddle_buffer_release, int32_t(heddle_buffer));
PIN_FUNCTION(heddle_buffer_get_data, int32_t(heddle_buffer, void**));
PIN_FUNCTION(heddle_buffer_get_size, int32_t(heddle_buffer, size_t*));
PIN_FUNCTION(heddle_copy, int32_t(heddle_queue, const void*, void*, size_t));
PIN_FUNCTION(heddle_copy_async, int32_t(heddle_queue, const void*, void*, size_t));
PIN_FUNCTION(heddle_fill, int32_t(heddle_queue, void*, size_t, const void*, size_t));
PIN_FUNCTION(heddle_fill_async, int32_t(heddle_queue, void*, size_t, const void*, size_t));
PIN_FUNCTION(heddle_prefetch, int32_t(heddle_queue, const void*, size_t, heddle_device));
PIN_FUNCTION(heddle_advise, int32_t(heddle_queue, const void*, size_t, int32_t));
PIN_FUNCTION(heddle_pointer_info, int32_t(const void*, heddle_pointer_attributes*));
PIN_FUNCTION(heddle_accessibility, int32_t(heddle_device, const void*, int32_t*));
PIN_FUNCTION(heddle_statistics, int32_t(heddle_device, int32_t, heddle_pool_statistics*));
PIN_FUNCTION(heddle_trim, int32_t(heddle_device));
PIN_FUNCTION(heddle_capture, int32_t(heddle_queue, heddle_body, void*, heddle_graph*));
PIN_FUNCTION(heddle_repeat_while, int32_t(heddle_queue, const void*, int64_t, heddle_body, void*, int64_t*));
PIN_FUNCTION(heddle_graph_launch, int32_t(heddle_graph, heddle_queue));
PIN_FUNCTION(heddle_graph_release, int32_t(heddle_graph));
PIN_FUNCTION(heddle_dtype_name, const char*(int32_t));
PIN_FUNCTION(heddle_dtype_size, size_t(int32_t));
PIN_FUNCTION(heddle_result_type, int32_t(int32_t, int32_t, int32_t*));
PIN_FUNCTION(heddle_tensor_empty, int32_t(heddle_queue, const int64_t*, int32_t, int32_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_full,
             int32_t(heddle_queue, const int64_t*, int32_t, const heddle_number*, int32_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_arange, int32_t(heddle_queue, const heddle_number*, const heddle_number*,
                                           const heddle_number*, int32_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_linspace,
             int32_t(heddle_queue, double, double, int64_t, int32_t, int32_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_eye, int32_t(heddle_queue, int64_t, int64_t, int64_t, int32_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_random_unseeded,
             int32_t(heddle_queue, const int64_t*, int32_t, int32_t, const heddle_number*,
                     const heddle_number*, int32_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_random,
             int32_t(heddle_queue, const int64_t*, int32_t, int32_t, const heddle_number*,
                     const heddle_number*, uint64_t, int32_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_copy_from, int32_t(heddle_queue, const heddle_layout*, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_adopt,
             int32_t(heddle_queue, const heddle_layout*, heddle_deleter, void*, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_load, int32_t(heddle_queue, const char*, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_save, int32_t(heddle_tensor, const char*));
PIN_FUNCTION(heddle_tensor_retain, int32_t(heddle_tensor, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_release, int32_t(heddle_tensor));
PIN_FUNCTION(heddle_tensor_get_info, int32_t(heddle_tensor, heddle_tensor_info*));
PIN_FUNCTION(heddle_tensor_get_queue, int32_t(heddle_tensor, heddle_queue*));
PIN_FUNCTION(heddle_tensor_evaluate, int32_t(heddle_tensor));
PIN_FUNCTION(heddle_tensor_copy_to, int32_t(heddle_tensor, void*, size_t));
PIN_FUNCTION(heddle_tensor_item, int32_t(heddle_tensor, heddle_number*));
PIN_FUNCTION(heddle_tensor_clone, int32_t(heddle_tensor, heddle_queue, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_lend, int32_t(heddle_tensor, heddle_layout*, heddle_loan*));
PIN_FUNCTION(heddle_loan_release, int32_t(heddle_loan));
PIN_FUNCTION(heddle_tensor_apply, int32_t(int32_t, const heddle_operand*, int32_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_apply_into, int32_t(int32_t, const heddle_operand*, int32_t, heddle_tensor));
PIN_FUNCTION(heddle_tensor_astype, int32_t(heddle_tensor, int32_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_reduce, int32_t(int32_t, heddle_tensor, const int64_t*, int32_t, int32_t, int32_t,
                                           double, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_cumulative_sum, int32_t(heddle_tensor, int64_t, int32_t, int32_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_sort, int32_t(heddle_tensor, int64_t, int32_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_argsort, int32_t(heddle_tensor, int64_t, int32_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_matmul, int32_t(heddle_tensor, heddle_tensor, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_softmax, int32_t(heddle_tensor, int64_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_index, int32_t(heddle_tensor, const heddle_subscript*, int32_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_assign,
             int32_t(heddle_tensor, const heddle_subscript*, int32_t, const heddle_operand*));
PIN_FUNCTION(heddle_tensor_reshape, int32_t(heddle_tensor, const int64_t*, int32_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_permute_dims, int32_t(heddle_tensor, const int64_t*, int32_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_broadcast_to, int32_t(heddle_tensor, const int64_t*, int32_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_expand_dims, int32_t(heddle_tensor, int64_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_squeeze, int32_t(heddle_tensor, const int64_t*, int32_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_flip, int32_t(heddle_tensor, const int64_t*, int32_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_concat, int32_t(const heddle_tensor*, size_t, int64_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_stack, int32_t(const heddle_tensor*, size_t, int64_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_take, int32_t(heddle_tensor, heddle_tensor, int64_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_take_along_axis, int32_t(heddle_tensor, heddle_tensor, int64_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_nonzero, int32_t(heddle_tensor, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_cumulative_prod,
             int32_t(heddle_tensor, int64_t, int32_t, int32_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_diff, int32_t(heddle_tensor, int64_t, int64_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_tensordot,
             int32_t(heddle_tensor, heddle_tensor, const int64_t*, const int64_t*, int32_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_vecdot, int32_t(heddle_tensor, heddle_tensor, int64_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_moveaxis,
             int32_t(heddle_tensor, const int64_t*, const int64_t*, int32_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_roll, int32_t(heddle_tensor, int64_t, int64_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_repeat, int32_t(heddle_tensor, const heddle_operand*, int64_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_tile, int32_t(heddle_tensor, const int64_t*, int32_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_tril, int32_t(heddle_tensor, int64_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_triu, int32_t(heddle_tensor, int64_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_searchsorted, int32_t(heddle_tensor, heddle_tensor, int32_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_isin, int32_t(heddle_tensor, heddle_tensor, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_unique,
             int32_t(heddle_tensor, heddle_tensor*, heddle_tensor*, heddle_tensor*, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_add_at,
             int32_t(heddle_tensor, const heddle_subscript*, int32_t, const heddle_operand*));
PIN_FUNCTION(heddle_tensor_bincount, int32_t(heddle_tensor, heddle_tensor, int64_t, heddle_tensor*));
PIN_FUNCTION(heddle_tensor_histogram,
             int32_t(heddle_tensor, heddle_tensor, heddle_tensor, int32_t, heddle_tensor*));
PIN_FUNCTION(heddle_kernel_create,
             int32_t(const char*, const char*, const char*, const char*, heddle_kernel*));
PIN_FUNCTION(heddle_kernel_create_cuda, int32_t(const char*, const char*, heddle_kernel*));
PIN_FUNCTION(heddle_kernel_release, int32_t(heddle_kernel));
PIN_FUNCTION(heddle_kernel_get_parameters, int32_t(heddle_kernel, size_t, heddle_parameter*, size_t*));
PIN_FUNCTION(heddle_kernel_compile, int32_t(heddle_kernel, heddle_device));
PIN_FUNCTION(heddle_kernel_launch,
             int32_t(heddle_kernel, heddle_queue, int64_t, const heddle_argument*, size_t));
PIN_FUNCTION(heddle_kernel_unchecked, int32_t(heddle_kernel, heddle_kernel*));
PIN_FUNCTION(heddle_kernel_launch_box,
             int32_t(heddle_kernel, heddle_queue, const heddle_box*, const heddle_argument*, size_t));
PIN_FUNCTION(heddle_kernel_launch_teams, int32_t(heddle_kernel, heddle_queue, const heddle_box*, int32_t,
                                                 size_t, const heddle_argument*, size_t));
PIN_FUNCTION(heddle_kernel_scatter_sum,
             int32_t(heddle_kernel, heddle_queue, const heddle_box*, double, const heddle_argument*, size_t));
PIN_FUNCTION(heddle_kernel_reduce, int32_t(heddle_kernel, heddle_queue, const heddle_box*, int32_t, int32_t,
                                           const heddle_argument*, size_t, heddle_tensor*));
PIN_FUNCTION(heddle_kernel_launch_grid,
             int32_t(heddle_kernel, heddle_queue, const heddle_grid*, const heddle_argument*, size_t));
PIN_FUNCTION(heddle_kernel_pipeline,
             int32_t(heddle_kernel, heddle_queue, int64_t, const heddle_argument*, size_t));
PIN_FUNCTION(heddle_op_pipeline, int32_t(int32_t, heddle_queue, int64_t, const heddle_argument*, size_t));

PIN_VALUE(HEDDLE_TENSOR_MAX_RANK, 8);
PIN_VALUE(HEDDLE_ALL_AXES, -1);
PIN_VALUE(HEDDLE_STATUS_OK, 0);
PIN_VALUE(HEDDLE_STATUS_INVALID_ARGUMENT, 1);
PIN_VALUE(HEDDLE_STATUS_DEVICE_UNAVAILABLE, 2);
PIN_VALUE(HEDDLE_STATUS_OUT_OF_MEMORY, 3);
PIN_VALUE(HEDDLE_STATUS_NOT_ACCESSIBLE, 4);
PIN_VALUE(HEDDLE_STATUS_SHAPE_MISMATCH, 5);
PIN_VALUE(HEDDLE_STATUS_OUT_OF_BOUNDS, 6);
PIN_VALUE(HEDDLE_STATUS_CHECK_FAILED, 7);
PIN_VALUE(HEDDLE_STATUS_NO_KERNEL_IMAGE, 8);
PIN_VALUE(HEDDLE_STATUS_DEVICE_LOST, 9);
PIN_VALUE(HEDDLE_STATUS_FORKED, 10);
PIN_VALUE(HEDDLE_STATUS_CAPTURING, 11);
PIN_VALUE(HEDDLE_STATUS_UNSUPPORTED, 12);
PIN_VALUE(HEDDLE_STATUS_VENDOR, 13);
PIN_VALUE(HEDDLE_STATUS_USE_AFTER_FREE, 14);
PIN_VALUE(HEDDLE_STATUS_UNINITIALISED_READ, 15);
PIN_VALUE(HEDDLE_STATUS_DATA_RACE, 16);
PIN_VALUE(HEDDLE_STATUS_TYPE_MISMATCH, 17);
PIN_VALUE(HEDDLE_STATUS_COMPILE_FAILED, 18);
PIN_VALUE(HEDDLE_STATUS_FILE, 19);
PIN_VALUE(HEDDLE_STATUS_OVERFLOW, 20);
PIN_VALUE(HEDDLE_STATUS_INTERRUPTED, 21);
PIN_VALUE(HEDDLE_STATUS_UNKNOWN, 255);
PIN_VALUE(HEDDLE_POLICY_NONE, 0);
PIN_VALUE(HEDDLE_POLICY_SEQUENTIAL, 1);
PIN_VALUE(HEDDLE_POLICY_THREADS, 2);
PIN_VALUE(HEDDLE_POLICY_CUDA, 3);
PIN_VALUE(HEDDLE_POLICY_HIP, 4);
PIN_VALUE(HEDDLE_POLICY_SYCL, 5);
PIN_VALUE(HEDDLE_POLICY_SIM, 6);
PIN_VALUE(HEDDLE_PRIORITY_NORMAL, 0);
PIN_VALUE(HEDDLE_PRIORITY_HIGH, 1);
PIN_VALUE(HEDDLE_PRIORITY_LOW, 2);
PIN_VALUE(HEDDLE_MEMORY_HOST, 0);
PIN_VALUE(HEDDLE_MEMORY_PINNED, 1);
PIN_VALUE(HEDDLE_MEMORY_DEVICE, 2);
PIN_VALUE(HEDDLE_MEMORY_UNIFIED, 3);
PIN_VALUE(HEDDLE_ADVICE_NORMAL, 0);
PIN_VALUE(HEDDLE_ADVICE_READ_MOSTLY, 1);
PIN_VALUE(HEDDLE_ADVICE_PREFER_DEVICE, 2);
PIN_VALUE(HEDDLE_ADVICE_PREFER_HOST, 3);
PIN_VALUE(HEDDLE_ACCESSIBLE_YES, 0);
PIN_VALUE(HEDDLE_ACCESSIBLE_NO, 1);
PIN_VALUE(HEDDLE_ACCESSIBLE_UNKNOWN, 2);
PIN_VALUE(HEDDLE_DTYPE_NONE, 0);
PIN_VALUE(HEDDLE_DTYPE_BOOL, 1);
PIN_VALUE(HEDDLE_DTYPE_INT8, 2);
PIN_VALUE(HEDDLE_DTYPE_INT16, 3);
PIN_VALUE(HEDDLE_DTYPE_INT32, 4);
PIN_VALUE(HEDDLE_DTYPE_INT64, 5);
PIN_VALUE(HEDDLE_DTYPE_UINT8, 6);
PIN_VALUE(HEDDLE_DTYPE_UINT16, 7);
PIN_VALUE(HEDDLE_DTYPE_UINT32, 8);
PIN_VALUE(HEDDLE_DTYPE_UINT64, 9);
PIN_VALUE(HEDDLE_DTYPE_FLOAT16, 10);
PIN_VALUE(HEDDLE_DTYPE_FLOAT32, 11);
PIN_VALUE(HEDDLE_DTYPE_FLOAT64, 12);
PIN_VALUE(HEDDLE_DTYPE_BFLOAT16, 13);
PIN_VALUE(HEDDLE_DTYPE_COMPLEX64, 14);
PIN_VALUE(HEDDLE_DTYPE_COMPLEX128, 15);
PIN_VALUE(HEDDLE_DISTRIBUTION_UNIFORM, 0);
PIN_VALUE(HEDDLE_DISTRIBUTION_NORMAL, 1);
PIN_VALUE(HEDDLE_OP_ABS, 0);
PIN_VALUE(HEDDLE_OP_ACOS, 1);
PIN_VALUE(HEDDLE_OP_ACOSH, 2);
PIN_VALUE(HEDDLE_OP_ASIN, 3);
PIN_VALUE(HEDDLE_OP_ASINH, 4);
PIN_VALUE(HEDDLE_OP_ATAN, 5);
PIN_VALUE(HEDDLE_OP_ATANH, 6);
PIN_VALUE(HEDDLE_OP_BITWISE_INVERT, 7);
PIN_VALUE(HEDDLE_OP_CBRT, 8);
PIN_VALUE(HEDDLE_OP_CEIL, 9);
PIN_VALUE(HEDDLE_OP_COS, 10);
PIN_VALUE(HEDDLE_OP_COSH, 11);
PIN_VALUE(HEDDLE_OP_ERF, 12);
PIN_VALUE(HEDDLE_OP_EXP, 13);
PIN_VALUE(HEDDLE_OP_EXP2, 14);
PIN_VALUE(HEDDLE_OP_EXPM1, 15);
PIN_VALUE(HEDDLE_OP_FLOOR, 16);
PIN_VALUE(HEDDLE_OP_ISFINITE, 17);
PIN_VALUE(HEDDLE_OP_ISINF, 18);
PIN_VALUE(HEDDLE_OP_ISNAN, 19);
PIN_VALUE(HEDDLE_OP_LOG, 20);
PIN_VALUE(HEDDLE_OP_LOG10, 21);
PIN_VALUE(HEDDLE_OP_LOG1P, 22);
PIN_VALUE(HEDDLE_OP_LOG2, 23);
PIN_VALUE(HEDDLE_OP_LOGICAL_NOT, 24);
PIN_VALUE(HEDDLE_OP_NEGATIVE, 25);
PIN_VALUE(HEDDLE_OP_POSITIVE, 26);
PIN_VALUE(HEDDLE_OP_RECIPROCAL, 27);
PIN_VALUE(HEDDLE_OP_ROUND, 28);
PIN_VALUE(HEDDLE_OP_SIGN, 29);
PIN_VALUE(HEDDLE_OP_SIGNBIT, 30);
PIN_VALUE(HEDDLE_OP_SIN, 31);
PIN_VALUE(HEDDLE_OP_SINH, 32);
PIN_VALUE(HEDDLE_OP_SQRT, 33);
PIN_VALUE(HEDDLE_OP_SQUARE, 34);
PIN_VALUE(HEDDLE_OP_TAN, 35);
PIN_VALUE(HEDDLE_OP_TANH, 36);
PIN_VALUE(HEDDLE_OP_TRUNC, 37);
PIN_VALUE(HEDDLE_OP_ADD, 38);
PIN_VALUE(HEDDLE_OP_ATAN2, 39);
PIN_VALUE(HEDDLE_OP_BITWISE_AND, 40);
PIN_VALUE(HEDDLE_OP_BITWISE_LEFT_SHIFT, 41);
PIN_VALUE(HEDDLE_OP_BITWISE_OR, 42);
PIN_VALUE(HEDDLE_OP_BITWISE_RIGHT_SHIFT, 43);
PIN_VALUE(HEDDLE_OP_BITWISE_XOR, 44);
PIN_VALUE(HEDDLE_OP_COPYSIGN, 45);
PIN_VALUE(HEDDLE_OP_DIVIDE, 46);
PIN_VALUE(HEDDLE_OP_EQUAL, 47);
PIN_VALUE(HEDDLE_OP_FLOOR_DIVIDE, 48);
PIN_VALUE(HEDDLE_OP_GREATER, 49);
PIN_VALUE(HEDDLE_OP_GREATER_EQUAL, 50);
PIN_VALUE(HEDDLE_OP_HYPOT, 51);
PIN_VALUE(HEDDLE_OP_LESS, 52);
PIN_VALUE(HEDDLE_OP_LESS_EQUAL, 53);
PIN_VALUE(HEDDLE_OP_LOGADDEXP, 54);
PIN_VALUE(HEDDLE_OP_LOGICAL_AND, 55);
PIN_VALUE(HEDDLE_OP_LOGICAL_OR, 56);
PIN_VALUE(HEDDLE_OP_LOGICAL_XOR, 57);
PIN_VALUE(HEDDLE_OP_MAXIMUM, 58);
PIN_VALUE(HEDDLE_OP_MINIMUM, 59);
PIN_VALUE(HEDDLE_OP_MULTIPLY, 60);
PIN_VALUE(HEDDLE_OP_NOT_EQUAL, 61);
PIN_VALUE(HEDDLE_OP_POW, 62);
PIN_VALUE(HEDDLE_OP_REMAINDER, 63);
PIN_VALUE(HEDDLE_OP_SUBTRACT, 64);
PIN_VALUE(HEDDLE_OP_CLIP, 65);
PIN_VALUE(HEDDLE_OP_WHERE, 66);
PIN_VALUE(HEDDLE_OP_CONJ, 67);
PIN_VALUE(HEDDLE_OP_IMAG, 68);
PIN_VALUE(HEDDLE_OP_REAL, 69);
PIN_VALUE(HEDDLE_OP_NEXTAFTER, 70);
PIN_VALUE(HEDDLE_REDUCTION_SUM, 0);
PIN_VALUE(HEDDLE_REDUCTION_PROD, 1);
PIN_VALUE(HEDDLE_REDUCTION_MEAN, 2);
PIN_VALUE(HEDDLE_REDUCTION_VAR, 3);
PIN_VALUE(HEDDLE_REDUCTION_STD, 4);
PIN_VALUE(HEDDLE_REDUCTION_MIN, 5);
PIN_VALUE(HEDDLE_REDUCTION_MAX, 6);
PIN_VALUE(HEDDLE_REDUCTION_ARGMIN, 7);
PIN_VALUE(HEDDLE_REDUCTION_ARGMAX, 8);
PIN_VALUE(HEDDLE_REDUCTION_ANY, 9);
PIN_VALUE(HEDDLE_REDUCTION_ALL, 10);
PIN_VALUE(HEDDLE_SUBSCRIPT_KIND_INTEGER, 0);
PIN_VALUE(HEDDLE_SUBSCRIPT_KIND_SLICE, 1);
PIN_VALUE(HEDDLE_SUBSCRIPT_KIND_NEW_AXIS, 2);
PIN_VALUE(HEDDLE_SUBSCRIPT_KIND_ELLIPSIS, 3);
PIN_VALUE(HEDDLE_SUBSCRIPT_KIND_TENSOR, 4);
PIN_VALUE(HEDDLE_ARGUMENT_KIND_VALUE, 0);
PIN_VALUE(HEDDLE_ARGUMENT_KIND_POINTER, 1);
PIN_VALUE(HEDDLE_ARGUMENT_KIND_CONST_POINTER, 2);
PIN_VALUE(HEDDLE_ARGUMENT_KIND_OUT_POINTER, 3);
PIN_VALUE(HEDDLE_ARGUMENT_KIND_TENSOR, 4);
PIN_VALUE(HEDDLE_ARGUMENT_KIND_LAYOUT, 5);
