// What a view carries and does to check its accesses. Without CHECKED, it does nothing.
#pragma once

#include "heddle/kernel/box.hpp"
#include "heddle/kernel/check.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/host/core.hpp"
#include "heddle/kernel/traits.hpp"

namespace heddle {

/// What a kernel may do with memory.
enum class access : uint8_t {
  in,     ///< Read it.
  out,    ///< Write it. Elements that aren't written keep their values.
  inout,  ///< Both.
};

namespace detail {

/// The name of the memory at `data`, in storage that lives as long as the process.
HEDDLE_API const char* lasting_name(const void* data, const char* name, size_t length);

template <class T>
inline constexpr element_traits traits_of{sizeof(T), alignof(T),
                                          detail::meta::is_floating_point<T>
                                              ? element_traits::family::floating
                                          : detail::meta::is_scalar<T> ? element_traits::family::integer
                                                                       : element_traits::family::compound,
                                          detail::meta::is_const<T>};

/// The word that follows a view's strides, where there would otherwise be padding. By it the core recognises
/// the views among a kernel's bytes, and so knows which elements the kernel may read or write.
namespace view_mark {
inline constexpr uint64_t signature = 0xc5ed'd1e5;  ///< The upper half.
inline constexpr uint64_t rank_mask = 7;
inline constexpr uint64_t read_only = 8;
inline constexpr uint64_t checked = 16;    ///< The next word is the view's name.
inline constexpr uint64_t watched = 32;    ///< The view tells `sim` of each access.
inline constexpr uint64_t of_views = 64;   ///< Its elements are views.
inline constexpr uint64_t real = 128;      ///< They are floats or doubles.
inline constexpr uint64_t compound = 256;  ///< They aren't plain numbers.
/// For the profile: it was made by `in`, `out` or `inout` for one use, and by `inout`.
inline constexpr uint64_t for_one_use = 512;
inline constexpr uint64_t read_too = 1024;
inline constexpr uint64_t of_use = for_one_use | read_too;
inline constexpr unsigned size_shift = 11;
inline constexpr uint64_t size_mask = 0x1f'ffff;

template <class T>
concept is_view = requires(const T& v) {
  typename T::element_type;
  v.bounds();
};

template <class T, int Rank>
inline constexpr uint64_t of =
    signature << 32U | (sizeof(T) & size_mask) << size_shift | (detail::meta::is_const<T> ? read_only : 0) |
    (is_view<T> ? of_views : 0) | (meta::is_floating_point<T> ? real : 0) |
    (meta::is_arithmetic<T> ? 0 : compound) | uint64_t{Rank};
}  // namespace view_mark

/// Tells `sim` that the program has checked views, so that it follows copies and fills too.
HEDDLE_API void start_watching();
/// Tells `sim` that the running kernel, if there is one, may read through `const` views what it writes.
HEDDLE_API void note_plain_loads();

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
#ifdef HEDDLE_DETAIL_RUN_TIME
  bad.array = nullptr;  // The name is in the device's memory, so it travels as a condition's text would.
  gpu::report_failure(gpu::current_context(), array != nullptr ? array : "", &bad, where);
#else
  gpu::report_failure(gpu::current_context(), "", &bad, where);
#endif
#else
  HEDDLE_DETAIL_CORE(host_index_failed)(bad, where);
  __builtin_unreachable();
#endif
}

inline namespace HEDDLE_DETAIL_CHECKING {

HEDDLE_FUNCTION HEDDLE_INLINE void expect_reading_own_writes() {
#if defined(__CUDA_ARCH__)
  gpu::require_plain_loads();
#elif defined(HEDDLE_DETAIL_TELLS_SIM) && !defined(HEDDLE_DETAIL_RUN_TIME)
  note_plain_loads();
#endif
}

#ifdef HEDDLE_CHECKED

/// A view's first index. Operators can't have default arguments, so the conversion notes the user's line.
struct subscript {
  template <detail::meta::integral I>
  HEDDLE_FUNCTION subscript(I i, source_location at = source_location::current())
      : value{static_cast<index_t>(i)}, where{at} {}

  index_t value;
  source_location where;
};

/// An index for an operator that can't see the user's line.
HEDDLE_FUNCTION inline subscript unlocated(index_t i) { return {i, source_location{}}; }

#ifndef HEDDLE_DETAIL_RUN_TIME
class view_checks {
 public:
  view_checks() = default;
  template <class Text>
  view_checks(const void* data, const Text& name, bool on_sim, uint64_t use)
      : mark_{use | (on_sim ? view_mark::watched : 0)}, name_{lasting_name(data, name.data(), name.size())} {
    if (on_sim) start_watching();
  }

  /// The same checks, for a view of this type.
  template <class T, int Rank>
  HEDDLE_FUNCTION view_checks marked() const {
    view_checks result = *this;
    result.mark_ =
        view_mark::of<T, Rank> | view_mark::checked | (mark_ & (view_mark::watched | view_mark::of_use));
    return result;
  }

  HEDDLE_FUNCTION const char* name() const { return name_; }

  /// The element to use for `index`, which lies at `data[offset]` if it is within `bounds`.
  template <class T, int Rank>
  HEDDLE_FUNCTION T* element(T* data, index_t offset, const indices<Rank>& index, const box<Rank>& bounds,
                             const subscript& first) const {
    if (!bounds.contains(index)) [[unlikely]] {
      index_failed(name_, index, bounds, first.where);
#ifdef HEDDLE_DETAIL_GPU_PASS
      return gpu::spare_element<detail::meta::remove_const<T>>();
#endif
    }
#ifndef HEDDLE_DETAIL_GPU_PASS
    if ((mark_ & view_mark::watched) != 0) note_access(data + offset, traits_of<T>, first.where);
#endif
    return data + offset;
  }

 private:
  uint64_t mark_ = 0;
  const char* name_ = nullptr;
};
#endif

#else

struct subscript {
  template <detail::meta::integral I>
  HEDDLE_FUNCTION subscript(I i) : value{static_cast<index_t>(i)} {}

  index_t value;
};

HEDDLE_FUNCTION inline subscript unlocated(index_t i) { return i; }

class view_checks {
 public:
  view_checks() = default;
  template <class Text>
  view_checks(const void* /*data*/, const Text& /*name*/, bool /*on_sim*/, uint64_t use) : mark_{use} {}

  template <class T, int Rank>
  HEDDLE_FUNCTION view_checks marked() const {
    view_checks result;
    result.mark_ = view_mark::of<T, Rank> | (mark_ & view_mark::of_use);
    return result;
  }

  HEDDLE_FUNCTION static const char* name() { return nullptr; }

  template <class T, int Rank>
  HEDDLE_FUNCTION static T* element(T* data, index_t offset, const indices<Rank>& /*index*/,
                                    const box<Rank>& /*bounds*/, const subscript& /*first*/) {
    return data + offset;
  }

 private:
  uint64_t mark_ = 0;
};

#endif

}  // namespace HEDDLE_DETAIL_CHECKING
}  // namespace detail
}  // namespace heddle
