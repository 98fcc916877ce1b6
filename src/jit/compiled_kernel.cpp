#include "jit/compiled_kernel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "core/device_state.hpp"
#include "core/internals.hpp"
#include "heddle/detail/task.hpp"
#include "jit/host_code.hpp"
#include "jit/made_once.hpp"

namespace heddle::detail::jit {
namespace {

using tensors::dtype;

// text/facts.inc spells these as numbers.
static_assert(static_cast<int>(dtype::boolean) == 1 && static_cast<int>(dtype::int8) == 2 &&
              static_cast<int>(dtype::uint8) == 6 && static_cast<int>(dtype::float32) == 11 &&
              static_cast<int>(dtype::float64) == 12);

std::vector<type_facts> read_facts(const definition& kernel, const kernel_source& source,
                                   std::string_view code, source_location where) {
  const std::string_view marker{reinterpret_cast<const char*>(facts_marker), sizeof facts_marker};
  const std::uint64_t count = source.leading + kernel.parameters.size();
  const std::string wanted = std::string{marker}.append(reinterpret_cast<const char*>(&count), sizeof count);
  const std::size_t at = code.find(wanted);
  if (at == std::string_view::npos || code.size() - at < wanted.size() + count * sizeof(type_facts)) {
    throw kernel.failure(
        errc::compile_failed,
        fmt::format("seems to have {} parameters, and its compiler disagrees", kernel.parameters.size()),
        "Write each parameter out, with no macro or pack that stands for several.", where);
  }
  std::vector<type_facts> facts(kernel.parameters.size());
  std::size_t bytes = 0;
  for (std::size_t k = 0; k < facts.size(); ++k) {
    type_facts& own = facts[k];
    std::memcpy(&own, &code[at + wanted.size() + (source.leading + k) * sizeof own], sizeof own);
    // To a compiler, each vendor's half-precision type is only a struct.
    if (own.dtype == 0 && own.size == 2 && kernel.parameters[k].dtype == dtype::float16) {
      own.dtype = static_cast<std::uint64_t>(dtype::float16);
    }
    const std::size_t alignment = own.is_pointer != 0 ? alignof(void*) : own.alignment;
    bytes =
        (bytes + alignment - 1) / alignment * alignment + (own.is_pointer != 0 ? sizeof(void*) : own.size);
    if (bytes > most_argument_bytes || alignment > closure_alignment) {
      throw kernel.failure(
          errc::invalid_argument,
          fmt::format("can't take `{}`: its arguments may have {} bytes in all, aligned to {} at most",
                      kernel.parameters[k].declaration, most_argument_bytes, closure_alignment),
          "Keep large data in an array, and pass a pointer.", where);
    }
  }
  return facts;
}

template <class Compile>
auto with_own_lines(const definition& kernel, std::string_view target, const Compile& compile) {
  try {
    return compile();
  } catch (const error& failure) {
    if (failure.code() != errc::compile_failed) throw;
    throw locate_failure(kernel, target, failure);
  }
}

void report_check(const char* condition, const char* file, int line) {
  host_check_failed(condition, {file, line});
}

void require_runnable(const definition& kernel, const device_state& state, source_location where) {
  if (state.table.compile != nullptr || (kernel.is_loop && state.runs_host_code())) return;
  if (!kernel.is_loop) {
    throw kernel.failure(errc::unsupported, fmt::format("is CUDA source, which can't run on {}", state.name),
                         "Use a CUDA or HIP device, or write the kernel as a loop.", where);
  }
  throw kernel.failure(
      errc::unsupported,
      fmt::format("can't run on {}: SYCL devices don't compile kernels from text", state.name),
      "Use another device, or tensors, or a loop that is compiled with the program.", where);
}

}  // namespace

const compiled_kernel& compile_kernel(const definition& kernel, const device& on, bool overlapping,
                                      source_location where) {
  static auto& known = *new made_once<compiled_kernel>;
  const device_state& state = state_of(on, where);
  require_runnable(kernel, state, where);
  const kernel_source source = source_for(kernel, !state.runs_host_code(), overlapping, where);
  const std::string subject = kernel.subject();
  return known.get(fmt::format("{}\n{}", state.name, source.text), [&] {
    auto made = std::make_unique<compiled_kernel>();
    made->has_checks = source.has_checks;
    const std::string code = with_own_lines(kernel, state.name, [&] {
      if (!state.runs_host_code()) {
        made->on_gpu = &compile_for_gpu(on, source.text, source.entry, {subject, where});
        return made->on_gpu->image.code;
      }
      const host_library library =
          compile_for_host(source.text, "heddle_exports", state.policy == policy::sim, {subject, where});
      auto* exports = static_cast<host_exports*>(library.symbol);
      exports->fail = report_check;
      made->on_host = exports;
      return library.code;
    });
    made->parameters = read_facts(kernel, source, code, where);
    return made;
  });
}

std::vector<type_facts> compile_without_device(const definition& kernel, policy vendor,
                                               std::string_view architecture) {
  const kernel_source source = source_for(kernel, true, false, {});
  const gpu_image image = with_own_lines(
      kernel, architecture, [&] { return compile_image(vendor, architecture, source.text, source.entry); });
  return read_facts(kernel, source, image.code, {});
}

}  // namespace heddle::detail::jit
