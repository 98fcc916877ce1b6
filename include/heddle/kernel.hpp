// Writing the body of a loop.
#pragma once

#include <string_view>
#include <type_traits>

#include "heddle/config.hpp"
#include "heddle/detail/failure.hpp"
#include "heddle/error.hpp"
#include "heddle/launch/plain_lambda.hpp"

#ifdef HEDDLE_DETAIL_NATIVE_HEADER
#include HEDDLE_DETAIL_NATIVE_HEADER(intrinsics)
#endif

/// A lambda that captures by value and runs on any device: `HEDDLE_KERNEL((hd::index_t i) { ys[i] = 0; })`.
#ifdef __CUDACC__
// nvcc calls a __host__ __device__ lambda through a function pointer on the host, so each side gets its own.
#define HEDDLE_KERNEL(...) ::heddle::detail::pair_kernels([=] __VA_ARGS__, [=] __device__ __VA_ARGS__)
#else
#define HEDDLE_KERNEL(...) [=] __VA_ARGS__
#endif

/// If the condition is false, the queue's next wait throws `errc::check_failed`. The kernel goes on, and the
/// macro gives the condition's value: `if (!HEDDLE_CHECK(j < n)) return;`. Outside a kernel it throws at
/// once.
#define HEDDLE_CHECK(...) \
  ::heddle::detail::check(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, {__FILE__, __LINE__})

namespace heddle {

struct launch_options {
  std::string_view name{};  ///< Shown in errors.
  int block_size = 0;       ///< Threads in a GPU block. Zero lets Heddle choose. It never changes a result.
};

namespace detail {

HEDDLE_FUNCTION HEDDLE_INLINE bool check(bool holds, const char* condition, source_location where) {
  if (holds) [[likely]] {
    return true;
  }
#ifdef HEDDLE_DETAIL_GPU_PASS
  gpu::report_failure(gpu::current_context(), condition, nullptr, where);
#else
  host_check_failed(condition, where);
#endif
  return false;
}

template <class Host, class Device>
struct kernel_pair {
  Host host;
  Device device;
};

template <class Host, class Device>
kernel_pair<Host, Device> pair_kernels(Host host, Device device) {
  return {host, device};
}

/// The callable to run on the host: half of a pair, or a functor as it is.
template <class Kernel>
const Kernel& on_host(const Kernel& kernel) {
  static_assert(std::is_trivially_copyable_v<Kernel>,
                "heddle: a kernel is copied byte for byte, so it can hold only trivially copyable values. "
                "Capture a view from heddle::in, out or inout, not the container.");
  return kernel;
}

template <class Host, class Device>
const Host& on_host(const kernel_pair<Host, Device>& kernel) {
  return detail::on_host(kernel.host);
}

/// The callable to run on a vendor's device.
template <class Kernel>
const Kernel& on_device(const Kernel& kernel) {
  static_assert(!is_plain_lambda<Kernel>(),
                "heddle: nvcc can't launch a plain lambda. Write HEDDLE_KERNEL((parameters) { body }).");
  return kernel;
}

template <class Host, class Device>
const Device& on_device(const kernel_pair<Host, Device>& kernel) {
  return kernel.device;
}

template <class Kernel>
using host_half = std::remove_cvref_t<decltype(detail::on_host(std::declval<const Kernel&>()))>;

template <class F, int Rank, class... Index>
consteval bool takes_indices() {
  if constexpr (sizeof...(Index) == Rank) {
    return std::is_invocable_v<const F&, Index...>;
  } else {
    return takes_indices<F, Rank, index_t, Index...>();
  }
}

}  // namespace detail

/// A `HEDDLE_KERNEL`, or a struct with a `HEDDLE_FUNCTION operator() const`, that takes `Rank` indices.
template <class Kernel, int Rank>
concept kernel_of_rank = detail::takes_indices<detail::host_half<Kernel>, Rank>();

}  // namespace heddle
