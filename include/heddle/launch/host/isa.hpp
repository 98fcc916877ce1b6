// Compiling a host loop once for each width of vector, and choosing among them at run time.
#pragma once

#include <cstdint>

#include "heddle/config.hpp"
#include "heddle/detail/task.hpp"

namespace heddle::detail {

enum class isa : std::uint8_t { baseline, avx2, avx512 };

/// The widest that the processor has, capped by HEDDLE_CPU_ISA.
HEDDLE_API isa host_isa();

inline namespace HEDDLE_DETAIL_BUILD {
namespace host {

/// `best()` is `Function`, with everything that it calls inlined, for this processor's vectors.
template <auto Function>
struct vectorised;

template <class... Args, void (*Function)(Args...)>
struct vectorised<Function> {
  using pointer = void (*)(Args...);

  // Checked views don't vectorise, and a file built for the widest vectors has nothing to gain. The library's
  // own files opt out where more copies would only be slow to compile.
#if defined(__x86_64__) && defined(__OPTIMIZE__) && !defined(HEDDLE_CHECKED) && !defined(__AVX512F__) && \
    !defined(__SANITIZE_ADDRESS__) && !defined(HEDDLE_DETAIL_ONE_ISA)
  // Few processors lack AVX2, so their copy is built for size, which is quick to compile.
  __attribute__((flatten, cold)) static void baseline(Args... args) { Function(args...); }

  __attribute__((flatten, target("avx2,fma,bmi2"))) static void avx2(Args... args) { Function(args...); }

  __attribute__((flatten, target("avx512f,avx512vl,avx512bw,avx512dq,fma,bmi2"))) static void avx512(
      Args... args) {
    Function(args...);
  }

  static pointer best() {
    const isa widest = host_isa();
    if (widest == isa::avx512) return avx512;
    return widest == isa::avx2 ? avx2 : baseline;
  }
#else
  static pointer best() { return Function; }
#endif
};

/// This kernel's slot for `host_task::cost`.
template <class Closure>
inline loop_cost cost_of;

}  // namespace host
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
