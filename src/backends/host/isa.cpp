#include <algorithm>

#include "heddle/error.hpp"
#include "heddle/launch/host/isa.hpp"
#include "os/process.hpp"

namespace heddle::detail {
namespace {

isa supported() {
#ifdef __x86_64__
  const bool avx2 =
      __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
  if (avx2) return avx512 ? isa::avx512 : isa::avx2;
#endif
  return isa::baseline;
}

isa allowed() {
  const std::string_view cap = os::environment("HEDDLE_CPU_ISA");
  if (cap == "baseline") return isa::baseline;
  if (cap == "avx2") return isa::avx2;
  if (cap.empty() || cap == "avx512") return isa::avx512;
  raise(errc::invalid_argument, "HEDDLE_CPU_ISA has an unknown value", "Use baseline, avx2 or avx512.", {});
}

}  // namespace

isa host_isa() {
  static const isa widest = std::min(supported(), allowed());
  return widest;
}

}  // namespace heddle::detail
