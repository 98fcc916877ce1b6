// What a view carries and does to check its accesses. Without CHECKED, that is nothing.
#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/failure.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel.hpp"

namespace heddle {

/// What a kernel may do with memory.
enum class access : std::uint8_t {
  in,     ///< Read it.
  out,    ///< Write it. Elements that aren't written keep their values.
  inout,  ///< Both.
};

namespace detail {

/// The name of the memory at `data`, in storage that lives as long as the process.
HEDDLE_API const char* lasting_name(const void* data, std::string_view name);

/// Tells `sim` that the element which a checked view has just handed out is used atomically at `address`.
HEDDLE_API void note_atomic(const void* address);

/// Reports an index that is out of bounds. Returns only on a GPU.
template <int Rank>
HEDDLE_FUNCTION void index_failed(const char* array, const indices<Rank>& index, const box<Rank>& bounds,
                                  source_location where) {
  bad_index bad{.array = array, .rank = Rank, .index = {}, .lower = {}, .upper = {}};
  for (int d = 0; d < Rank; ++d) {
    bad.index[d] = index[d];
    bad.lower[d] = bounds.lower(d);
    bad.upper[d] = bounds.upper(d);
  }
#ifdef HEDDLE_DETAIL_GPU_PASS
  gpu::report_failure(gpu::current_context(), "", &bad, where);
#else
  host_index_failed(bad, where);
#endif
}

inline namespace HEDDLE_DETAIL_CHECKING {

#ifdef HEDDLE_CHECKED

/// A view's first index. Operators can't have default arguments, so the conversion notes the user's line.
struct subscript {
  template <std::integral I>
  HEDDLE_FUNCTION subscript(I i, source_location at = source_location::current())
      : value{static_cast<index_t>(i)}, where{at} {}

  index_t value;
  source_location where;
};

/// An index for an operator that can't see the user's line.
HEDDLE_FUNCTION inline subscript unlocated(index_t i) { return {i, source_location{}}; }

class view_checks {
 public:
  view_checks() = default;
  view_checks(const void* data, std::string_view name, access /*mode*/, source_location /*where*/)
      : name_{lasting_name(data, name)} {}

  HEDDLE_FUNCTION const char* name() const { return name_; }

  /// The element to use for `index`, which lies at `data[offset]` if it is within `bounds`.
  template <class T, int Rank>
  HEDDLE_FUNCTION T* element(T* data, index_t offset, const indices<Rank>& index, const box<Rank>& bounds,
                             const subscript& first) const {
    if (!bounds.contains(index)) [[unlikely]] {
      index_failed(name_, index, bounds, first.where);
#ifdef HEDDLE_DETAIL_GPU_PASS
      return gpu::spare_element<std::remove_const_t<T>>();
#endif
    }
    return data + offset;
  }

 private:
  const char* name_ = nullptr;
};

#else

struct subscript {
  template <std::integral I>
  HEDDLE_FUNCTION subscript(I i) : value{static_cast<index_t>(i)} {}

  index_t value;
};

HEDDLE_FUNCTION inline subscript unlocated(index_t i) { return i; }

class view_checks {
 public:
  view_checks() = default;
  view_checks(const void* /*data*/, std::string_view /*name*/, access /*mode*/, source_location /*where*/) {}

  HEDDLE_FUNCTION static const char* name() { return nullptr; }

  template <class T, int Rank>
  HEDDLE_FUNCTION static T* element(T* data, index_t offset, const indices<Rank>& /*index*/,
                                    const box<Rank>& /*bounds*/, const subscript& /*first*/) {
    return data + offset;
  }
};

#endif

}  // namespace HEDDLE_DETAIL_CHECKING
}  // namespace detail
}  // namespace heddle
