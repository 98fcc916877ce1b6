// An argument of a kernel from text, with its type erased.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <type_traits>

#include "heddle/detail/storage.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel/view_checks.hpp"
#include "heddle/tensor/types.hpp"

namespace heddle {

/// A count or a box, with its rank known only at run time.
struct any_box {
  any_box() = default;
  template <index_range R>
  any_box(const R& range) : rank{detail::range_rank<R>} {  // NOLINT(google-explicit-constructor)
    const detail::box_for<R> bounds{range};
    for (int d = 0; d < rank; ++d) {
      lower[d] = bounds.lower(d);
      upper[d] = bounds.upper(d);
    }
  }

  index_t size() const {
    index_t product = 1;
    for (int d = 0; d < rank; ++d) product *= upper[d] - lower[d];
    return product;
  }

  int rank = 0;
  index_t lower[max_rank]{};
  index_t upper[max_rank]{};
};

}  // namespace heddle

namespace heddle::detail::texts {

struct erased_argument {
  enum class role : std::uint8_t { value, in, out, inout, tensor };
  static constexpr std::size_t unknown_size = ~std::size_t{0};

  role kind = role::value;
  tensors::dtype type = tensors::dtype::none;
  bool untyped = false;  ///< A pointer to void, which suits any elements.
  bool has_gaps = false;
  const void* data = nullptr;  ///< The elements, the tensor, or the value. Null for a value in `small`.
  std::size_t bytes = 0;
  std::size_t element_size = 0;  ///< Zero where the caller can't tell.
  std::byte small[8]{};
  /// Of elements that have a shape. Its rank is zero for those that are only so many bytes.
  any_box bounds{};
  index_t strides[max_rank]{};
  /// For storage that knows only at run time whether it may be written.
  const void* owner = nullptr;
  void (*require_writable)(const void* owner, source_location where) = nullptr;

  template <class T>
  void hold(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>, "heddle: a kernel's argument must be trivially copyable");
    type = tensors::dtype_of<T>;
    bytes = sizeof(T);
    if constexpr (sizeof(T) <= sizeof small) {
      std::memcpy(small, &value, sizeof(T));
    } else {
      data = &value;
    }
  }

  template <class T>
  void refer_to(T* first, std::size_t size) {
    kind = std::is_const_v<T> ? role::in : role::inout;
    data = first;
    bytes = size;
    if constexpr (std::is_void_v<T>) {
      untyped = true;
    } else {
      static_assert(can_be_element<T>());
      type = tensors::dtype_of<std::remove_const_t<T>>;
      element_size = sizeof(T);
    }
  }

  template <class S>
  void refer_to_storage(S& elements) {
    const auto count = static_cast<std::size_t>(detail::bounds_of(elements).size());
    refer_to(std::data(elements), count * sizeof(element_of<S>));
    bounds = detail::bounds_of(elements);
    for (int d = 0; d < bounds.rank; ++d) strides[d] = detail::strides_of(elements)[d];
    if constexpr (is_view<S>) has_gaps = !elements.contiguous();
    if constexpr (is_mirror<std::remove_const_t<S>>) {
      owner = &elements;
      require_writable = [](const void* self, source_location where) {
        mirror_access::require_access(*static_cast<const S*>(self), access::inout, where);
      };
    }
  }
};

}  // namespace heddle::detail::texts
