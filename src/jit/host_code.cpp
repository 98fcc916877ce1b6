#include "jit/host_code.hpp"

#include <algorithm>

#include "heddle/launch/host/isa.hpp"
#include "jit/host_compiler.hpp"
#include "jit/shipped.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "support/formatted.hpp"
#include "support/split.hpp"

namespace heddle::detail::jit {
namespace {

/// A kind of processor. It names features and not -march=native, so that a key says what the code suits.
struct target {
  isa vectors;
  const char* name;
  const char* options;
};

// `oldest` overrides what the compiler or CXX assumes of the build machine.
#ifdef __x86_64__
constexpr const char* oldest = " -march=x86-64";
constexpr target targets[] = {
    {isa::avx512, "avx512", " -mavx512f -mavx512vl -mavx512bw -mavx512dq -mfma -mbmi2 -mf16c"},
    {isa::avx2, "avx2", " -mavx2 -mfma -mbmi2 -mf16c"},
    {isa::baseline, "baseline", ""}};
#elif defined(__aarch64__)
// For later processors, g++ fuses complex products whatever -ffp-contract says.
constexpr const char* oldest = "";
constexpr target targets[] = {{isa::baseline, "baseline", " -march=armv8-a"}};
#else
constexpr const char* oldest = "";
constexpr target targets[] = {{isa::baseline, "baseline", ""}};
#endif

std::string options_for(host_options wanted) {
  // Without -fno-finite-loops, a loop that never converges may be left out, as if it had.
  std::string options =
      "-std=c++20 -DHEDDLE_DETAIL_RUN_TIME -O3 -falign-loops=64 -fno-fast-math -ffp-contract=off "
      "-fno-finite-loops "
      "-fno-math-errno -fno-trapping-math -fno-exceptions -fno-rtti -fvisibility=hidden -fPIC -pipe";
  if (wanted.with_lines) options += " -g1";
  if (wanted.wraps) options += " -fwrapv";
  if (wanted.has_simd_marks) options += " -fopenmp-simd";
  return options;
}

std::string code_for(std::string_view source, const std::string& options, const origin& from) {
  shippable kernel{formatted("{} {} {}", os::processor_architecture(), joined(users_options()), options),
                   source};
  for (const target& each : targets) {
    if (each.vectors <= host_isa()) kernel.suitable.emplace_back(each.name);
    kernel.saved.emplace_back(each.name);
  }
  return shipped_or_compiled(kernel, [&](const std::string& name) {
    const target& chosen = *std::ranges::find(targets, name, &target::name);
    return compile_library(source, split(options + (saves_kernels() ? oldest : "") + chosen.options), from);
  });
}

}  // namespace

host_library compile_for_host(std::string_view source, const char* symbol, host_options options,
                              const origin& from) {
  host_library library{code_for(source, options_for(options), from), nullptr};
  std::string complaint;
  library.symbol = os::load_symbol_from(library.code, symbol, options.with_lines, complaint);
  if (library.symbol != nullptr) return library;
  throw error{errc::file, formatted("can't load {}: {}", from.subject, complaint), {}, {.where = from.where}};
}

}  // namespace heddle::detail::jit
