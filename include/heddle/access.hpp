// Making views: `in`, `out` and `inout`.
#pragma once

#include <string_view>
#include <type_traits>

#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/inspection.hpp"
#include "heddle/detail/storage.hpp"
#include "heddle/detail/tables.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel/hint.hpp"
#include "heddle/queue.hpp"
#include "heddle/view.hpp"

namespace heddle {
namespace detail {

/// Throws unless kernels on `q` can reach `data`, and tells the pool that `q` uses it.
HEDDLE_API void bind(const queue& q, const void* data, std::string_view name, access mode,
                     source_location where);
/// The same, and throws if the scalar is a default or moved-from one.
HEDDLE_API void bind_scalar(const queue& q, const void* data, std::string_view name, access mode,
                            source_location where);

template <class S>
concept unwritable = storage<S> && !(writable_storage<S> && not_a_temporary<S>);

template <class S>
using why_unwritable = std::conditional_t<not_a_temporary<S>, hint::const_data_can_only_be_viewed_with_in,
                                          hint::a_view_cannot_outlive_a_temporary>;

inline namespace HEDDLE_DETAIL_CHECKING {

/// `is_kept` is for a view that serves many kernels, each of which may ignore it.
template <class T, arrangement Layout, int Rank>
view<T, Rank, Layout> make_view(const queue& q, T* data, const box<Rank>& bounds,
                                const indices<Rank>& strides, std::string_view name, access mode,
                                source_location where, bool is_kept = false) {
  static_assert(can_be_element<T>());
  if (checked_size(bounds, where) > 0) {
    if (data == nullptr)
      raise(errc::invalid_argument, "a view that isn't empty has a null pointer", "", where);
    detail::bind(q, data, name, mode, where);
    note_if_table(q, data);
    detail::note_if_compound(data, bounds, strides);
  }
  const uint64_t use = is_kept ? 0 : mode == access::inout ? view_mark::of_use : view_mark::for_one_use;
  return {trusted{}, data, bounds, strides, view_checks{data, name, q.policy() == policy::sim, use}};
}

template <class T, class S>
using view_of = view<T, rank_of<S>, layout_of<std::remove_cvref_t<S>>>;

template <class T, class S>
view_of<T, S> view_storage(const queue& q, S& source, access mode, source_location where,
                           bool is_kept = false) {
  mirror_access::require_access(source, mode, where);
  return make_view<T, layout_of<view_of<T, S>>>(q, std::data(source), bounds_of(source), strides_of(source),
                                                name_of(source), mode, where, is_kept);
}

}  // namespace HEDDLE_DETAIL_CHECKING

}  // namespace detail

inline namespace HEDDLE_DETAIL_CHECKING {

/// A read-only view, for kernels on `q`, of an array, scalar, mirror, view, span or vector. Throws if `q`'s
/// device can't reach the memory. The view binds the storage, not the variable, and doesn't own it.
template <detail::storage S>
  requires detail::not_a_temporary<S>
detail::view_of<const detail::value_of<S>, S> in(const queue& q, S&& source,
                                                 source_location where = source_location::current()) {
  return detail::view_storage<const detail::value_of<S>>(q, source, access::in, where);
}

/// A view for writing. Elements that the kernel doesn't write keep their values.
template <detail::writable_storage S>
  requires detail::not_a_temporary<S>
detail::view_of<detail::value_of<S>, S> out(const queue& q, S&& source,
                                            source_location where = source_location::current()) {
  return detail::view_storage<detail::value_of<S>>(q, source, access::out, where);
}

/// A view for reading and writing.
template <detail::writable_storage S>
  requires detail::not_a_temporary<S>
detail::view_of<detail::value_of<S>, S> inout(const queue& q, S&& source,
                                              source_location where = source_location::current()) {
  return detail::view_storage<detail::value_of<S>>(q, source, access::inout, where);
}

template <detail::storage S, class Hint = detail::hint::a_view_cannot_outlive_a_temporary>
  requires(!detail::not_a_temporary<S>)
detail::view_of<const detail::value_of<S>, S> in(const queue&, S&&) = delete;

template <detail::unwritable S, class Hint = detail::why_unwritable<S>>
detail::view_of<detail::value_of<S>, S> out(const queue&, S&&) = delete;

template <detail::unwritable S, class Hint = detail::why_unwritable<S>>
detail::view_of<detail::value_of<S>, S> inout(const queue&, S&&) = delete;

// The same three from a pointer to the element at the lower corner: packed in the order of the range,
// or with strides in elements.
//
// An output whose strides might put two indices on one element is refused.
#define HEDDLE_DETAIL_POINTER_VIEWS(mode, qualifier)                                                        \
  template <class T, index_range R>                                                                         \
    requires(!std::is_const_v<T>)                                                                           \
  view<qualifier T, detail::box_for<R>::rank, detail::layout_for<R>> mode(                                  \
      const queue& q, qualifier T* data, const R& range,                                                    \
      source_location where = source_location::current()) {                                                 \
    const detail::box_in<detail::range_rank<R>, detail::layout_for<R>> bounds{range};                       \
    detail::checked_size(bounds, where);                                                                    \
    return detail::make_view<qualifier T, detail::layout_for<R>>(                                           \
        q, data, bounds, detail::packed_strides(bounds), {}, access::mode, where);                          \
  }                                                                                                         \
  template <class T, index_range R>                                                                         \
    requires(!std::is_const_v<T>)                                                                           \
  strided_view<qualifier T, detail::box_for<R>::rank> mode(                                                 \
      const queue& q, qualifier T* data, const R& range, const indices<detail::box_for<R>::rank>& strides,  \
      source_location where = source_location::current()) {                                                 \
    return detail::make_view<qualifier T, detail::arrangement::strided>(q, data, detail::box_for<R>{range}, \
                                                                        strides, {}, access::mode, where);  \
  }

HEDDLE_DETAIL_POINTER_VIEWS(in, const)
HEDDLE_DETAIL_POINTER_VIEWS(out, )
HEDDLE_DETAIL_POINTER_VIEWS(inout, )
#undef HEDDLE_DETAIL_POINTER_VIEWS

}  // namespace HEDDLE_DETAIL_CHECKING
}  // namespace heddle
