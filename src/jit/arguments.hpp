// Checking a launch's arguments against a kernel's parameters.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "heddle/queue.hpp"
#include "heddle/tensor/tensor.hpp"
#include "jit/kernel.hpp"

namespace heddle::detail::jit {

/// One call of a kernel, with as many arguments as it has parameters.
class call {
 public:
  call(const kernel& called, const queue& q, argument_span arguments, source_location where);

  argument_span arguments() const { return arguments_; }

  /// Puts the memory of each tensor in its place.
  void borrow_tensors();
  /// Compiles the kernel if need be, and checks each argument's kind, type, size and constness.
  const compiled_kernel& checked_code() const;
  /// Checks that the device can reach each array.
  void bind_arrays(const compiled_kernel& code) const;

  /// These bracket the launch, and order it with the queues of its tensors.
  void follow_tensors() const;
  void lead_tensors();

  /// `problem` goes after "kernel "k" can't take argument 2 as `float* y`: ".
  [[noreturn]] void refuse(errc code, std::size_t k, std::string_view problem,
                           std::string_view remedy = {}) const;

 private:
  bool overlapping() const;
  void check_value(std::size_t k, const type_facts& wanted) const;
  void check_elements(std::size_t k, const type_facts& wanted) const;

  const kernel& kernel_;
  const queue& queue_;
  argument_span arguments_;
  source_location where_;
  std::vector<argument> replaced_;
  std::vector<tensors::loan> loans_;
  std::vector<queue> other_queues_;
};

}  // namespace heddle::detail::jit
