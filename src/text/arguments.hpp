// Checking a launch's arguments against a kernel's parameters.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "core/memory/transfers.hpp"
#include "heddle/queue.hpp"
#include "heddle/tensor/tensor.hpp"
#include "text/kernel.hpp"
#include "text/reach.hpp"

namespace heddle::detail::texts {

inline tensors::dtype type_of(const type_facts& facts) { return static_cast<tensors::dtype>(facts.dtype); }

/// For an array that has a shape.
region shaped_region_of(const erased_argument& given);
/// The bytes from the lowest element to the highest, of an argument whose size is known.
byte_range span_of(const erased_argument& given);

/// One call of a kernel, with as many arguments as it has parameters.
class call {
 public:
  call(const kernel& called, const queue& q, argument_span arguments, source_location where);

  argument_span arguments() const { return arguments_; }

  /// Puts the memory of each tensor in its place.
  void borrow_tensors();
  /// Completes the form, compiles it if need be, and checks each argument's kind, type, size and constness.
  const compiled_kernel& checked_code(form& chosen, const any_box& range) const;
  /// Checks that the device can reach each array.
  void bind_arrays(const compiled_kernel& code) const;

  /// These bracket the launch, and order it with the queues of its tensors.
  void follow_tensors() const;
  void lead_tensors();

  /// `problem` goes after "kernel "k" can't take argument 2 as `float* y`: ".
  [[noreturn]] void refuse(errc code, std::size_t k, std::string_view problem,
                           std::string_view remedy = {}) const;

 private:
  void require_rank(std::size_t k, int rank) const;
  bool overlapping() const;
  std::optional<overrun> choose_form(form& wanted, const any_box& range,
                                     std::span<const type_facts> parameters) const;
  void check_arguments(const compiled_kernel& code) const;
  void check_shape(std::size_t k, const type_facts& wanted) const;
  [[noreturn]] void refuse_overrun(const overrun& found, const type_facts& wanted, index_t count) const;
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

}  // namespace heddle::detail::texts
