// One value that stays on a device between kernels.
#pragma once

#include <span>
#include <string>
#include <type_traits>

#include "heddle/array.hpp"
#include "heddle/box.hpp"
#include "heddle/copy.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel/hint.hpp"
#include "heddle/queue.hpp"

namespace heddle {

/// One value at a stable device address. In a kernel, `*view` is the value.
template <class T>
class scalar {
 public:
  using value_type = T;

  scalar() = default;
  scalar(const scalar&, detail::hint::capture_a_view_from_in_out_or_inout = {}) = delete;
  scalar(scalar&&) noexcept = default;
  scalar& operator=(scalar&&) noexcept = default;
  ~scalar() = default;

  /// Uninitialised.
  explicit scalar(const queue& q, const array_options& options = {},
                  source_location where = source_location::current())
      : element_{q, 1, options, where} {}

  /// Holds `value`, in `q`'s order.
  // A template, so that `{.name = "x"}` is never read as a value.
  template <class U>
    requires std::is_convertible_v<const U&, T>
  scalar(const queue& q, const U& value, const array_options& options = {},
         source_location where = source_location::current())
      : scalar{q, options, where} {
    set(q, static_cast<T>(value), where);
  }

  /// Stores `value` in `q`'s order, without waiting.
  void set(const queue& q, const T& value, source_location where = source_location::current()) {
    require_storage(where);
    heddle::fill(q, element_, value, where);
  }

  /// Waits for `q` and returns the value.
  T get(const queue& q, source_location where = source_location::current()) const {
    require_storage(where);
    union holder {  // T needs no default constructor.
      char none = 0;
      T value;
    } result{.none = 0};
    heddle::copy(q, element_, std::span<T>{&result.value, 1}, where);
    return result.value;
  }

  T* data() noexcept { return element_.data(); }
  const T* data() const noexcept { return element_.data(); }
  const box<1>& bounds() const noexcept { return element_.bounds(); }
  const heddle::device& device() const noexcept { return element_.device(); }
  memory kind() const noexcept { return element_.kind(); }
  const std::string& name() const noexcept { return element_.name(); }

 private:
  void require_storage(source_location where) const {
    if (element_.empty())
      detail::raise(errc::invalid_argument, "this scalar has no storage", "Construct it with a queue.",
                    where);
  }

  array<T> element_;
};

}  // namespace heddle
