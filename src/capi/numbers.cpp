// The numbers of heddle.h are those of the C++ enumerations, so a cast converts them. Those of element
// types and operations are generated from the same tables.
#include "heddle/copy.hpp"
#include "heddle/heddle.h"
#include "heddle/pointer.hpp"
#include "heddle/tensor/compute.hpp"

#define HEDDLE_SAME(c_name, value) static_assert(HEDDLE_##c_name == static_cast<int>(heddle::value))

HEDDLE_SAME(STATUS_INVALID_ARGUMENT, errc::invalid_argument);
HEDDLE_SAME(STATUS_DEVICE_UNAVAILABLE, errc::device_unavailable);
HEDDLE_SAME(STATUS_OUT_OF_MEMORY, errc::out_of_memory);
HEDDLE_SAME(STATUS_NOT_ACCESSIBLE, errc::not_accessible);
HEDDLE_SAME(STATUS_SHAPE_MISMATCH, errc::shape_mismatch);
HEDDLE_SAME(STATUS_OUT_OF_BOUNDS, errc::out_of_bounds);
HEDDLE_SAME(STATUS_CHECK_FAILED, errc::check_failed);
HEDDLE_SAME(STATUS_NO_KERNEL_IMAGE, errc::no_kernel_image);
HEDDLE_SAME(STATUS_DEVICE_LOST, errc::device_lost);
HEDDLE_SAME(STATUS_FORKED, errc::forked);
HEDDLE_SAME(STATUS_CAPTURING, errc::capturing);
HEDDLE_SAME(STATUS_UNSUPPORTED, errc::unsupported);
HEDDLE_SAME(STATUS_VENDOR, errc::vendor);
HEDDLE_SAME(STATUS_USE_AFTER_FREE, errc::use_after_free);
HEDDLE_SAME(STATUS_UNINITIALISED_READ, errc::uninitialised_read);
HEDDLE_SAME(STATUS_DATA_RACE, errc::data_race);
HEDDLE_SAME(STATUS_TYPE_MISMATCH, errc::type_mismatch);
HEDDLE_SAME(STATUS_COMPILE_FAILED, errc::compile_failed);
HEDDLE_SAME(STATUS_FILE, errc::file);
HEDDLE_SAME(STATUS_OVERFLOW, errc::overflow);
HEDDLE_SAME(STATUS_INTERRUPTED, errc::interrupted);

HEDDLE_SAME(POLICY_NONE, policy::none);
HEDDLE_SAME(POLICY_SEQUENTIAL, policy::sequential);
HEDDLE_SAME(POLICY_THREADS, policy::threads);
HEDDLE_SAME(POLICY_CUDA, policy::cuda);
HEDDLE_SAME(POLICY_HIP, policy::hip);
HEDDLE_SAME(POLICY_SYCL, policy::sycl);
HEDDLE_SAME(POLICY_SIM, policy::sim);

HEDDLE_SAME(PRIORITY_NORMAL, priority::normal);
HEDDLE_SAME(PRIORITY_HIGH, priority::high);
HEDDLE_SAME(PRIORITY_LOW, priority::low);

HEDDLE_SAME(MEMORY_HOST, memory::host);
HEDDLE_SAME(MEMORY_PINNED, memory::pinned);
HEDDLE_SAME(MEMORY_DEVICE, memory::device);
HEDDLE_SAME(MEMORY_UNIFIED, memory::unified);

HEDDLE_SAME(ADVICE_NORMAL, advice::normal);
HEDDLE_SAME(ADVICE_READ_MOSTLY, advice::read_mostly);
HEDDLE_SAME(ADVICE_PREFER_DEVICE, advice::prefer_device);
HEDDLE_SAME(ADVICE_PREFER_HOST, advice::prefer_host);

HEDDLE_SAME(ACCESSIBLE_YES, accessible::yes);
HEDDLE_SAME(ACCESSIBLE_NO, accessible::no);
HEDDLE_SAME(ACCESSIBLE_UNKNOWN, accessible::unknown);

HEDDLE_SAME(REDUCTION_SUM, tensors::reduction::sum);
HEDDLE_SAME(REDUCTION_PROD, tensors::reduction::prod);
HEDDLE_SAME(REDUCTION_MEAN, tensors::reduction::mean);
HEDDLE_SAME(REDUCTION_VAR, tensors::reduction::var);
HEDDLE_SAME(REDUCTION_STD, tensors::reduction::std);
HEDDLE_SAME(REDUCTION_MIN, tensors::reduction::min);
HEDDLE_SAME(REDUCTION_MAX, tensors::reduction::max);
HEDDLE_SAME(REDUCTION_ARGMIN, tensors::reduction::argmin);
HEDDLE_SAME(REDUCTION_ARGMAX, tensors::reduction::argmax);
HEDDLE_SAME(REDUCTION_ANY, tensors::reduction::any);
HEDDLE_SAME(REDUCTION_ALL, tensors::reduction::all);

HEDDLE_SAME(TENSOR_MAX_RANK, tensors::max_rank);
