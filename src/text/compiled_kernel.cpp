#include "text/compiled_kernel.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

#include "core/base/internals.hpp"
#include "core/device/device_state.hpp"
#include "heddle/detail/task.hpp"
#include "jit/host_code.hpp"
#include "jit/made_once.hpp"
#include "support/formatted.hpp"
#include "text/parts.hpp"
#include "text/unfused.hpp"

namespace heddle::detail::texts {
namespace {

using tensors::dtype;

/// Those of a reduction's value come first.
std::vector<type_facts> read_facts(const definition& kernel, std::string_view code, source_location where) {
  const std::uint64_t start[] = {first_facts_marker, kernel.parameters.size() + 1, second_facts_marker};
  const std::size_t at = code.find(std::string_view{reinterpret_cast<const char*>(start), sizeof start});
  std::vector<type_facts> facts(start[1]);
  if (at == std::string_view::npos || code.size() - at < sizeof start + facts.size() * sizeof(type_facts)) {
    throw kernel.failure(
        errc::compile_failed,
        formatted("seems to have {} parameters, and its compiler disagrees", kernel.parameters.size()),
        "Write each parameter out, with no macro or pack that stands for several.", where);
  }
  std::memcpy(facts.data(), &code[at + sizeof start], facts.size() * sizeof(type_facts));
  std::size_t bytes = 0;
  for (std::size_t k = 0; k < kernel.parameters.size(); ++k) {
    type_facts& own = facts[k + 1];
    // To a compiler, each vendor's half-precision type is only a struct.
    if (own.dtype == 0 && own.size == 2 && kernel.parameters[k].dtype == dtype::float16) {
      own.dtype = static_cast<std::uint64_t>(dtype::float16);
    }
    const std::size_t alignment = own.is_array != 0 ? alignof(void*) : own.alignment;
    bytes = (bytes + alignment - 1) / alignment * alignment + (own.is_array != 0 ? sizeof(void*) : own.size);
    if (bytes > most_argument_bytes || alignment > closure_alignment) {
      throw kernel.failure(
          errc::invalid_argument,
          formatted("can't take `{}`: its arguments may have {} bytes in all, aligned to {} at most",
                    kernel.parameters[k].declaration, most_argument_bytes, closure_alignment),
          "Keep large data in an array, and pass a pointer.", where);
    }
  }
  return facts;
}

/// Calls `compile(source)`. A body that a checked pointer doesn't suit gets a second attempt.
template <class Compile>
std::string compile_text(const definition& kernel, const form& wanted, target on, std::string_view name,
                         source_location where, const Compile& compile) {
  const kernel_source first = source_for(kernel, wanted, on, false, where);
  for (const bool plain_pointers : {false, true}) {
    try {
      return compile(plain_pointers ? source_for(kernel, wanted, on, true, where) : first);
    } catch (const error& failure) {
      if (failure.code() != errc::compile_failed) throw;
      if (plain_pointers || source_for(kernel, wanted, on, true, where).text == first.text)
        throw locate_failure(kernel, name, failure);
    }
  }
  return {};
}

/// Arrays come first, since a task declares their memory. A value may hold an address, so those are scanned.
void lay_out(compiled_kernel& code, const form& wanted) {
  std::vector<std::size_t> places(code.parameters.size());
  std::size_t end = 0;
  for (const bool arrays : {true, false}) {
    for (std::size_t k = 0; k < places.size(); ++k) {
      const type_facts& own = code.parameters[k];
      if ((own.is_array != 0) != arrays) continue;
      const std::size_t alignment =
          arrays ? sizeof(void*) : std::max<std::size_t>(own.alignment, sizeof(void*));
      places[k] = (end + alignment - 1) & ~(alignment - 1);
      end = places[k] + (arrays ? sizeof(void*) : own.size) +
            std::size_t{3} * wanted.each[k].rank * sizeof(index_t);
    }
    (arrays ? code.arrays_end : code.values_end) = (end + sizeof(void*) - 1) & ~(sizeof(void*) - 1);
  }
  for (std::size_t k = 0; k < places.size(); ++k) {
    code.offsets.push_back(places[k]);
    if (wanted.each[k].rank > 0) code.offsets.push_back(places[k] + sizeof(void*));
  }
}

void require_runnable(const definition& kernel, const device_state& state, source_location where) {
  if (state.table.compile != nullptr || (kernel.is_loop && state.runs_host_code())) return;
  if (!kernel.is_loop) {
    throw kernel.failure(errc::unsupported, formatted("is CUDA source, which can't run on {}", state.name),
                         "Use a CUDA or HIP device, or write the kernel as a loop.", where);
  }
  throw kernel.failure(errc::unsupported,
                       formatted("can't run on {}: SYCL devices don't compile kernels from text", state.name),
                       "Use another device, or tensors, or a loop that is compiled with the program.", where);
}

}  // namespace

const compiled_kernel& compile_kernel(const definition& kernel, const device& on, const form& wanted,
                                      source_location where) {
  static auto& known = *new jit::made_once<compiled_kernel>;
  const device_state& state = state_of(on, where);
  require_runnable(kernel, state, where);
  const target kind = !state.runs_host_code()       ? target::gpu
                      : state.policy == policy::sim ? target::sim
                                                    : target::cpu;
  const std::string subject = kernel.subject();
  return known.get(formatted("{}\n{}", state.name, source_for(kernel, wanted, kind, false, where).text), [&] {
    auto made = std::make_unique<compiled_kernel>();
    const std::string code =
        compile_text(kernel, wanted, kind, state.name, where, [&](const kernel_source& source) {
          if (kind == target::gpu) {
            made->on_gpu =
                &jit::compile_for_gpu(on, source.text, source.entry, {subject, where, !kernel.is_loop});
            return made->on_gpu->image.code;
          }
          const jit::host_library library =
              compile_unfused(source.text, source.entry.c_str(), {kind == target::sim, kernel.is_translated},
                              {subject, where});
          made->on_host = static_cast<compiled_functions*>(library.symbol);
          *made->on_host->core = {host_check_failed, host_index_failed, note_access, note_atomic,
                                  watch_team,        host_scratch,      abandon_team};
          return library.code;
        });
    const std::vector<type_facts> facts = read_facts(kernel, code, where);
    made->result = facts.front();
    made->parameters.assign(facts.begin() + 1, facts.end());
    lay_out(*made, wanted);
    return made;
  });
}

std::vector<type_facts> compile_without_device(const definition& kernel, const form& wanted, policy vendor,
                                               std::string_view architecture) {
  const std::string code =
      compile_text(kernel, wanted, target::gpu, architecture, {}, [&](const kernel_source& source) {
        return jit::compile_image(vendor, architecture, source.text, source.entry,
                                  {.is_whole_cuda = !kernel.is_loop})
            .code;
      });
  const std::vector<type_facts> facts = read_facts(kernel, code, {});
  return {facts.begin() + 1, facts.end()};
}

}  // namespace heddle::detail::texts
