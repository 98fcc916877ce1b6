// Writing the body of a loop.
#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>

#include "heddle/config.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel/check.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/launch/plain_lambda.hpp"

/// A lambda that captures by value and runs on any device: `HEDDLE_KERNEL((hd::index_t i) { ys[i] = 0; })`.
#ifdef __CUDACC__
// nvcc calls a __host__ __device__ lambda through a function pointer on the host, so each side gets its own.
#define HEDDLE_KERNEL(...) ::heddle::detail::pair_kernels([=] __VA_ARGS__, [=] __device__ __VA_ARGS__)
#else
#define HEDDLE_KERNEL(...) [=] __VA_ARGS__
#endif

namespace heddle {

struct launch_options {
  std::string_view name{};  ///< Shown in errors.
  int block_size = 0;       ///< Threads in a GPU block. Zero lets Heddle choose. It never changes a result.
};

namespace detail {

template <class Host, class Device>
struct kernel_pair {
  Host host;
  Device device;
};

template <class Host, class Device>
kernel_pair<Host, Device> pair_kernels(Host host, Device device) {
  return {host, device};  // NOLINT(*-value-param)
}

/// Throws if two copies of a kernel each hold an address inside themselves, at the same place.
HEDDLE_API void refuse_self_reference(const void* one, const void* other, std::size_t size);

template <class Kernel>
HEDDLE_INLINE void require_copying_bytes([[maybe_unused]] const Kernel& kernel) {
  if constexpr (!copies_as_bytes<Kernel>) {
    // With no destructor it owns nothing, so only its own address can tell a copy of its bytes from a true
    // one.
    static_assert(std::is_trivially_destructible_v<Kernel>,
                  "heddle: a kernel is copied byte for byte, so it can't hold a value that has a destructor. "
                  "Capture a view from heddle::in, out or inout, not the container.");
    alignas(Kernel) unsigned char copies[2][sizeof(Kernel)]{};
    refuse_self_reference(new (in_place{copies[0]}) Kernel(kernel), new (in_place{copies[1]}) Kernel(kernel),
                          sizeof(Kernel));
  }
}

/// The callable to run on the host: half of a pair, or a functor as it is.
template <class Kernel>
const Kernel& on_host(const Kernel& kernel) {
  detail::require_copying_bytes(kernel);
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
  detail::require_copying_bytes(kernel);
  return kernel;
}

template <class Host, class Device>
const Device& on_device(const kernel_pair<Host, Device>& kernel) {
  detail::require_copying_bytes(kernel.host);
  return kernel.device;
}

template <class Kernel>
using host_half = std::remove_cvref_t<decltype(detail::on_host(std::declval<const Kernel&>()))>;

}  // namespace detail

/// A `HEDDLE_KERNEL`, or a struct with a `HEDDLE_FUNCTION operator() const`, that takes `Rank` indices.
template <class Kernel, int Rank>
concept kernel_of_rank = detail::takes_indices<detail::host_half<Kernel>, Rank>();

}  // namespace heddle
