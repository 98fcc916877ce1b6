// Selections, partitions and runs of keys in one pass, by CUB.
#pragma once

#include <thrust/iterator/counting_iterator.h>

#include <cstddef>
#include <type_traits>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/scatter_plan.hpp"
#include "heddle/algorithm/selection.hpp"
#include "heddle/config.hpp"
#include "heddle/launch/gpu/library.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace native {

/// A user's test, which first leaves the context where a failed check looks for it.
template <class Test>
struct in_context {
  Test test;
  kernel_context context;

  template <class T>
  __device__ HEDDLE_INLINE bool operator()(const T& element) const {
    gpu::assume_grid_depth(1);
    *gpu::current_context() = context;
    return test(element);
  }
};

template <class T>
inline constexpr bool library_selects =
    std::is_trivially_default_constructible_v<T> && sizeof(T) >= 2 && sizeof(T) <= 32;

template <class T>
const T* elements_of(const view<const T>& source) {
  return source.data();
}

template <class T>
auto elements_of(const counting_from<T>& source) {
  return thrust::counting_iterator<T, thrust::use_default, thrust::use_default, index_t>{source[0]};
}

template <class Predicate>
auto test_for_library(const Predicate& predicate) {
  return detail::on_device(detail::build_around<bool>(predicate, [](const auto& side) { return side; }));
}

/// Whether this is the library's device, and the test can't see that the results are written as it goes.
template <class Source, class Test, class... Results>
bool library_may_test(const algorithm_call& call, const Source& source, index_t size, const Test& test,
                      Results&... results) {
  return call.q.policy() == native_policy && size > 0 &&
         !native::needs_plain_loads(test_elements<Source, Test>{source, test, nullptr}) &&
         !(may_reach(&test, sizeof test,
                     detail::region_of(detail::writing(results.data(), results.size()))) ||
           ...);
}

template <class Source, class T, class Test>
void library_select(const algorithm_call& call, const Source& source, index_t size, T* to, index_t* count,
                    const Test& test) {
  native::call_library(call, [=](void* scratch, std::size_t& bytes, const native_context& context) {
    return gpu::from_cub(cub::DeviceSelect::If(scratch, bytes, native::elements_of(source), to, count, size,
                                               in_context<Test>{test, context.kernel}, stream_of(context)));
  });
}

/// Leaves the sizes of the first two parts in `counts`.
template <class Source, class T, class First, class Second>
void library_partition(const algorithm_call& call, const Source& source, index_t size, three_parts<T> to,
                       index_t* counts, const First& is_first, const Second& is_second) {
  native::call_library(call, [=](void* scratch, std::size_t& bytes, const native_context& context) {
    return gpu::from_cub(
        cub::DevicePartition::If(scratch, bytes, native::elements_of(source), to.first, to.second, to.rest,
                                 counts, size, in_context<First>{is_first, context.kernel},
                                 in_context<Second>{is_second, context.kernel}, stream_of(context)));
  });
}

template <class T>
void library_unique(const algorithm_call& call, const T* from, index_t size, T* to, index_t* count) {
  native::call_library(call, [=](void* scratch, std::size_t& bytes, const native_context& context) {
    return gpu::from_cub(
        cub::DeviceSelect::Unique(scratch, bytes, from, to, count, size, stream_of(context)));
  });
}

/// The library is tuned only for the operations that it knows.
template <class Op, class T = typename Op::value_type>
using library_op = std::conditional_t<
    std::is_same_v<Op, op::sum<T>>, cuda::std::plus<T>,
    std::conditional_t<std::is_same_v<Op, op::min<T>>, cuda::minimum<T>, cuda::maximum<T>>>;

/// The library's order of combination varies, so this is for integers.
template <class Key, class Op, class T>
void library_reduce_by_key(const algorithm_call& call, const Key* keys, const T* values, index_t size,
                           Key* unique_keys, T* totals, index_t* count, const Op& /*op*/) {
  native::call_library(call, [=](void* scratch, std::size_t& bytes, const native_context& context) {
    // It counts in the type of the size, and is slower with 64 bits.
    return gpu::from_cub(cub::DeviceReduce::ReduceByKey(scratch, bytes, keys, unique_keys, values, totals,
                                                        count, library_op<Op>{}, static_cast<int>(size),
                                                        stream_of(context)));
  });
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
