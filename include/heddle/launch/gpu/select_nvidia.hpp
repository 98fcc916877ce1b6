// Selection in one pass, by CUB.
#pragma once

#include <thrust/iterator/counting_iterator.h>

#include <cstddef>
#include <type_traits>

#include "heddle/algorithm/algorithm_call.hpp"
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

/// The test sees no memory that this writes.
template <class Source, class T, class Test>
void library_select(const algorithm_call& call, const Source& source, index_t size, T* to, index_t* count,
                    const Test& test) {
  native::call_library(call, [=](void* scratch, std::size_t& bytes, const native_context& context) {
    return gpu::from_cub(cub::DeviceSelect::If(scratch, bytes, native::elements_of(source), to, count, size,
                                               in_context<Test>{test, context.kernel}, stream_of(context)));
  });
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
