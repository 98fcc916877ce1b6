// Memory that a program owns.
#pragma once

#include <concepts>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/copy.hpp"
#include "heddle/detail/buffer.hpp"
#include "heddle/detail/storage.hpp"
#include "heddle/detail/tables.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel/hint.hpp"
#include "heddle/queue.hpp"
#include "heddle/view.hpp"

namespace heddle {

/// Elements for every index of a box, stored without gaps. Destroying an array while queued work still uses
/// it is safe: the memory is reused only afterwards. The layout is `row_major` or `column_major`.
template <class T, int Rank = 1, detail::arrangement Layout = row_major>
class array {
  using bounds_type = detail::box_in<Rank, Layout>;

  static_assert(detail::can_be_element<T>());
  static_assert(!std::is_const_v<T>, "heddle: an array's elements can't be const");
  static_assert(alignof(T) <= detail::buffer_alignment, "heddle: elements are aligned to 256 bytes at most");

 public:
  using value_type = T;
  static constexpr int rank = Rank;

  array() = default;

  /// Uninitialised memory on `q`'s device.
  array(const queue& q, const box<Rank>& bounds, const array_options& options = {},
        source_location where = source_location::current())
      : buffer_{q,     detail::checked_size(bounds, where), sizeof(T), options,
                where, detail::may_hold_addresses<T>},
        bounds_{bounds} {}

  /// An array over memory that the caller owns, and keeps alive until queued work has finished with it.
  static array adopt(const queue& q, T* data, const box<Rank>& bounds, std::string_view name = {},
                     source_location where = source_location::current()) {
    array result;
    result.buffer_ = detail::buffer::adopt(q, data, detail::checked_size(bounds, where), name, where);
    result.bounds_ = bounds_type{bounds};
    detail::note_if_table(q, data);
    return result;
  }

  array(const array&, detail::hint::capture_a_view_or_call_clone = {}) = delete;
  array(array&& other) noexcept { swap(other); }
  array& operator=(array&& other) noexcept {
    array{std::move(other)}.swap(*this);
    return *this;
  }
  ~array() = default;

  void swap(array& other) noexcept {
    buffer_.swap(other.buffer_);
    std::swap(bounds_, other.bounds_);
  }
  friend void swap(array& a, array& b) noexcept { a.swap(b); }

  /// A copy on `q`'s device, with the same name and kind.
  array clone(const queue& q, source_location where = source_location::current()) const {
    return reshaped(q, bounds_, where);
  }

  /// Moves to new storage on `q`'s device, which ends all views. Elements whose index is in both boxes keep
  /// their values. If this throws, the array is unchanged.
  void resize(const queue& q, const box<Rank>& bounds, source_location where = source_location::current()) {
    if (bounds == bounds_ && q.device() == device()) return;
    // The storage would change now, and the elements follow only when the graph runs.
    if (!empty()) detail::require_not_capturing(q, "resize an array that has elements", where);
    *this = reshaped(q, bounds, where);
  }

  /// The address of the element at the lower corner, or null if there is none.
  T* data() noexcept { return static_cast<T*>(buffer_.data()); }
  const T* data() const noexcept { return static_cast<const T*>(buffer_.data()); }

  /// The elements, for the host to use once queued work has finished. Throws if it can't reach them.
  std::span<T> span(source_location where = source_location::current()) & {
    return {static_cast<T*>(buffer_.host_data(where)), static_cast<std::size_t>(size())};
  }
  std::span<const T> span(source_location where = source_location::current()) const& {
    return {static_cast<const T*>(buffer_.host_data(where)), static_cast<std::size_t>(size())};
  }
  void span(source_location where = {}) const&& = delete;

  template <class Hint = detail::hint::index_a_view_from_in_out_or_inout>
  T& operator[](index_t) const = delete;
  template <class Hint = detail::hint::index_a_view_from_in_out_or_inout, std::integral... I>
  T& operator()(I...) const = delete;

  const bounds_type& bounds() const noexcept { return bounds_; }
  index_t extent(int dim, source_location where = source_location::current()) const {
    return detail::checked_extent(bounds_, dim, where);
  }
  index_t size() const noexcept { return bounds_.size(); }
  bool empty() const noexcept { return bounds_.empty(); }

  const heddle::device& device() const noexcept { return buffer_.device(); }
  memory kind() const noexcept { return buffer_.kind(); }
  const std::string& name() const noexcept { return buffer_.name(); }

 private:
  array reshaped(const queue& q, const box<Rank>& bounds, source_location where) const {
    array result{q, bounds, {.name = name(), .kind = kind()}, where};
    const box<Rank> shared = intersection(bounds_, bounds);
    if (!shared.empty()) {
      detail::copy(q, part(shared), result.part(shared), detail::completion::on_return, where);
    }
    return result;
  }

  detail::region part(const box<Rank>& inside) const {
    const indices<Rank> strides = detail::packed_strides(bounds_);
    const T* first = data();
    for (int d = 0; d < Rank; ++d) first += (inside.lower(d) - bounds_.lower(d)) * strides[d];
    return detail::region_of(first, inside, strides, name());
  }

  detail::buffer buffer_;
  bounds_type bounds_;
};

}  // namespace heddle
