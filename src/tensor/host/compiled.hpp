// Compiling the steps of a program that the host runs often. The code has the interpreter's bits, and no call
// waits for it.
#pragma once

#include <atomic>
#include <cstddef>

#include "tensor/program.hpp"

namespace heddle::detail::fusion {

/// Computes one pass's results for `count` positions. `values` says where each of those goes, and where each
/// step lies that reads memory or belongs to the row.
using compiled_pass = void (*)(std::byte* const* values, const access* accesses, index_t count);

/// What is known of the programs with one set of steps. It lasts as long as the process.
class program_record {
 public:
  /// Null if this one isn't worth compiling.
  static program_record* of(const program& work);

  /// One for each pass, or null while the interpreter is to run.
  const compiled_pass* passes() const { return passes_.load(std::memory_order_acquire); }
  /// Tells it how long a run took, with `passes` or without. Enough such time starts the compiler.
  void note_run(const program& work, bool was_compiled, double seconds);
  /// For a program that a graph will repeat.
  void start_compiler(const program& work);

 private:
  std::atomic<const compiled_pass*> passes_{nullptr};
  bool was_started_ = false;
  int runs_[2]{};
  double seconds_ = 0;
  /// The least time for a position, in the interpreter and in the compiled code.
  double quickest_[2]{1e9, 1e9};
};

}  // namespace heddle::detail::fusion
