// A kernel from text, compiled for one device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "heddle/detail/task.hpp"
#include "heddle/device.hpp"
#include "heddle/kernel/text/facts.hpp"
#include "heddle/runtime_kernel.hpp"
#include "jit/gpu_code.hpp"
#include "text/definition.hpp"
#include "text/source.hpp"

namespace heddle::detail::texts {

/// The most that every GPU takes, less a loop's own.
inline constexpr std::size_t most_argument_bytes = 4000;

/// Lives as long as the process, since graphs and queued work refer to it.
struct compiled_kernel {
  std::vector<type_facts> parameters;
  type_facts result{};  ///< Of a reduction's value.
  /// For each of the entry's own arguments, where it lies in a closure's bytes: see launch.cpp.
  std::vector<std::size_t> offsets;
  std::size_t arrays_end = 0;
  std::size_t values_end = 0;
  const jit::gpu_function* on_gpu = nullptr;
  const compiled_functions* on_host = nullptr;
  mutable loop_cost cost;  ///< For `host_task::cost`.
};

/// Throws `errc::unsupported` unless the device can run this kind of kernel.
const compiled_kernel& compile_kernel(const definition& kernel, const device& on, const form& wanted,
                                      source_location where);

/// For tests on a machine with no GPU: compiles for an architecture, and loads nothing.
HEDDLE_API std::vector<type_facts> compile_without_device(const definition& kernel, const form& wanted,
                                                          policy vendor, std::string_view architecture);

}  // namespace heddle::detail::texts
