// Compiling code for this processor at run time, or finding it compiled.
#pragma once

#include <string>
#include <string_view>

#include "jit/gpu_code.hpp"

namespace heddle::detail::jit {

struct host_library {
  std::string code;
  void* symbol;  ///< It lasts as long as the process.
};

struct host_options {
  /// For `sim`, which names the line of a fault.
  bool with_lines = false;
  /// For a text whose integers wrap. g++ vectorises its subscripts only if a view's arithmetic wraps too.
  bool wraps = false;
  /// It has `#pragma omp simd`, which needs no library.
  bool has_simd_marks = false;
};

/// Loads a new copy of the library that `source` compiles to, from the shipped kernels, the disk cache or the
/// compiler. It fails as `compile_for_gpu` does.
host_library compile_for_host(std::string_view source, const char* symbol, host_options options,
                              const origin& from);

}  // namespace heddle::detail::jit
