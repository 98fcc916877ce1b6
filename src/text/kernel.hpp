// What the copies of a kernel from text share.
#pragma once

#include <atomic>
#include <span>
#include <utility>

#include "heddle/runtime_kernel.hpp"
#include "text/compiled_kernel.hpp"
#include "text/definition.hpp"

namespace heddle::detail::texts {

/// Arguments, which a subscript gives with their insides showing.
struct argument_span : std::span<const argument> {
  argument_span(const span& all) : span{all} {}  // NOLINT(google-explicit-constructor)

  const erased_argument& operator[](std::size_t k) const { return data()[k].erased_; }
};

class kernel : public definition {
 public:
  explicit kernel(definition defined) : definition{std::move(defined)} {}
  kernel(const kernel&) = delete;
  kernel& operator=(const kernel&) = delete;
  ~kernel();

  /// `compile_kernel`, which after the first call takes no lock.
  const compiled_kernel& on(const device& where_to, const form& wanted, source_location where) const;

 private:
  struct version {
    device place;
    std::string key;
    const compiled_kernel& code;
    const version* next;
  };

  mutable std::atomic<const version*> versions_{nullptr};
};

/// Throws if `n` is negative.
void require_count(const definition& loop, index_t n, source_location where);

}  // namespace heddle::detail::texts
