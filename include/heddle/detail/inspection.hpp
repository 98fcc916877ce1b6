// Looking at what each launch wrote, for HEDDLE_DIGEST and HEDDLE_TRAP_NAN.
#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>

#include "heddle/config.hpp"
#include "heddle/detail/fields.hpp"
#include "heddle/detail/storage.hpp"
#include "heddle/error.hpp"
#include "heddle/queue.hpp"

namespace heddle::detail {

/// Set as the library loads, or never.
HEDDLE_API extern const bool is_inspecting;

/// Remembers how to mark the fields of these elements.
HEDDLE_API void note_fields(const region& elements, void (*mark)(unsigned char*));

template <class T, int Rank>
void note_if_compound(const T* data, const box<Rank>& bounds, const indices<Rank>& strides) {
  if constexpr (!std::is_arithmetic_v<T>) {
    if (is_inspecting) note_fields(detail::region_of(data, bounds, strides, {}), &mark_fields<T>);
  }
}

/// One launch as the user sees it, which may take other steps on each device. It looks at each array as that
/// is added, and at those that may be written again when it ends. While a thread has one, any others that it
/// makes do nothing.
class inspection {
 public:
  inspection(const queue& q, std::string_view name, source_location where) {
    if (is_inspecting) [[unlikely]] {
      begin(q, name, where);
    }
  }
  inspection(const inspection&) = delete;
  inspection& operator=(const inspection&) = delete;
  /// Throws for a NaN, unless an exception is already on its way.
  ~inspection() noexcept(false) {
    if (open_ != nullptr) end();
  }

  bool is_open() const { return open_ != nullptr; }

  /// The views that a kernel holds, and the arrays that its other words point into.
  template <class Kernel>
  void add_all_in(const Kernel& kernel) const {
    if (is_open()) add_all_in(&kernel, sizeof kernel);
  }
  HEDDLE_API void add_all_in(const void* kernel, std::size_t size) const;

  /// Elements that are numbers or plain bytes. `lower` is null if their indices start at zero.
  HEDDLE_API void add(const region& elements, bool writes, const index_t* lower = nullptr) const;

  /// Elements whose fields have been noted.
  HEDDLE_API void add_compound(const region& elements, bool writes) const;

  /// A value that the launch replaces.
  template <class T>
  void add_result(T* value) const {
    if (!is_open()) return;
    detail::note_if_compound(value, box{1}, indices<1>{1});
    add_result(detail::region_of(value, box{1}, indices<1>{1}, {}), !std::is_arithmetic_v<T>);
  }
  HEDDLE_API void add_result(const region& value, bool is_compound) const;

  struct state;

 private:
  HEDDLE_API void begin(const queue& q, std::string_view name, source_location where);
  HEDDLE_API void end();

  state* open_ = nullptr;
};

}  // namespace heddle::detail
