// What is remembered about each element, to find races and reads of what nothing wrote.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <list>
#include <memory>
#include <new>

namespace heddle::detail::sim {

/// An access: the serial number of the iteration or transfer that made it, and how. Zero is none.
using stamp = std::uint64_t;

namespace how {
inline constexpr stamp through_in = 1;
inline constexpr stamp atomic = 2;
inline constexpr stamp partial = 4;  ///< It may have used only some members of a struct.
inline constexpr unsigned bits = 3;
}  // namespace how

/// Zeros that take no memory until they are used.
template <class T>
class lazy_table {
 public:
  explicit lazy_table(std::size_t count) : count_{count} {}

  T& operator[](std::size_t i) {
    if (!items_) [[unlikely]] {
      items_.reset(static_cast<T*>(std::calloc(count_, sizeof(T))));
      if (!items_) throw std::bad_alloc{};
    }
    return items_.get()[i];
  }
  T peek(std::size_t i) const { return items_ ? items_.get()[i] : T{}; }

 private:
  struct release {
    void operator()(T* items) const { std::free(items); }
  };

  std::size_t count_;
  std::unique_ptr<T, release> items_;
};

/// An array's history, as elements of one size.
struct shadow {
  /// Larger arrays get no shadow, which would take many times their own memory.
  static constexpr std::size_t most_elements = std::size_t{1} << 26U;

  shadow(std::size_t bytes, std::size_t size) : element_size{size}, count{bytes / size + 1} {}

  std::size_t index_of(std::size_t offset) const {
    return (element_size & (element_size - 1)) == 0 ? offset >> std::countr_zero(element_size)
                                                    : offset / element_size;
  }

  struct cell {
    stamp write;
    stamp read;
  };

  std::size_t element_size;
  std::size_t count;
  lazy_table<cell> cells{count};
  /// Another queue's read, which a later one has pushed out of the cell.
  lazy_table<stamp> displaced_reads{count};
  /// For a struct, which of its bytes the latest writers changed.
  lazy_table<std::uint64_t> changed_bytes{count};
  /// Where the running iteration keeps the element's old value, if it does.
  lazy_table<std::uint32_t> touch_index{count};
};

/// A list, because there is nearly always one, and none may move.
using shadow_set = std::list<shadow>;

}  // namespace heddle::detail::sim
