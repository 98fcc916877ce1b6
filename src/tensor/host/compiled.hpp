// Compiling the steps of a program that the host runs often. The code has the interpreter's bits, and no call
// waits for it.
#pragma once

#include <atomic>
#include <cstddef>

#include "tensor/host/source.hpp"
#include "tensor/program.hpp"

namespace heddle::detail::fusion {

/// What is known of the programs with the same steps and form. It lasts as long as the process.
class program_record {
 public:
  /// Null if this one isn't worth compiling.
  static program_record* of(const program& work);

  /// Null while the interpreter is to run.
  compiled_function code() const { return code_.load(std::memory_order_acquire); }
  /// Tells it how long a run took, with the code or without. Enough such time starts the compiler.
  void note_run(const program& work, bool was_compiled, double seconds);
  /// For a program that a graph will repeat.
  void start_compiler(const program& work);

 private:
  host_form form_{};
  std::atomic<compiled_function> code_{nullptr};
  bool was_started_ = false;
  int runs_[2]{};
  double seconds_ = 0;
  /// The least time for a position, in the interpreter and in the compiled code.
  double quickest_[2]{1e9, 1e9};
};

}  // namespace heddle::detail::fusion
