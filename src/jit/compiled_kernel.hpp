// A kernel from text, compiled for one device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "heddle/device.hpp"
#include "heddle/runtime_kernel.hpp"
#include "jit/definition.hpp"
#include "jit/gpu_code.hpp"
#include "jit/kernel_source.hpp"

namespace heddle::detail::jit {

/// What the compiler says of a parameter. The first three are of the value, or of what it points to.
struct type_facts {
  std::uint64_t size;  ///< Zero for void.
  std::uint64_t alignment;
  std::uint64_t dtype;
  std::uint64_t is_pointer;
  std::uint64_t is_const;
};

/// The most that every GPU takes, less a loop's own.
inline constexpr std::size_t most_argument_bytes = 4000;

/// Lives as long as the process, since graphs and queued work refer to it.
struct compiled_kernel {
  std::vector<type_facts> parameters;
  const gpu_function* on_gpu = nullptr;
  const host_exports* on_host = nullptr;
  bool has_checks = false;
  mutable float cost = 0;  ///< For `host_task::cost`.
};

/// Throws `errc::unsupported` unless the device can run this kind of kernel.
const compiled_kernel& compile_kernel(const definition& kernel, const device& on, bool overlapping,
                                      source_location where);

/// For tests on a machine with no GPU: compiles for an architecture, and loads nothing.
HEDDLE_API std::vector<type_facts> compile_without_device(const definition& kernel, policy vendor,
                                                          std::string_view architecture);

}  // namespace heddle::detail::jit
