// One owner for many arrays.
#pragma once

#include <memory>
#include <vector>

#include "heddle/access.hpp"
#include "heddle/array.hpp"
#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/error.hpp"
#include "heddle/queue.hpp"
#include "heddle/view.hpp"

namespace heddle {
inline namespace HEDDLE_DETAIL_CHECKING {

/// Owns arrays, and hands out views of them. A program's fields can then be a plain struct of views, which it
/// copies and captures. Destroying the arena ends the views, and is safe while queued work still uses them.
class arena {
 public:
  explicit arena(const queue& q) : q_{q} {}

  arena(const arena&, detail::hint::capture_a_view_that_the_arena_made = {}) = delete;
  arena(arena&&) = default;
  arena& operator=(arena&&) = default;
  ~arena() = default;

  /// New uninitialised elements on the queue's device. They stay where they are until the arena ends.
  ///
  /// Moving the arena doesn't move the elements. A `column_major_box` gives them that layout.
  template <class T, index_range R>
  [[nodiscard]] view<T, detail::range_rank<R>, detail::layout_for<R>> make(
      const R& range, const array_options& options = {},
      source_location where = source_location::current()) & {
    const auto made =
        std::make_shared<array<T, detail::range_rank<R>, detail::layout_for<R>>>(q_, range, options, where);
    arrays_.push_back(made);
    return detail::view_storage<T>(q_, *made, access::inout, where, true);
  }

  template <class T, class R, class Hint = detail::hint::a_view_cannot_outlive_a_temporary>
  void make(const R&, const array_options& = {}) && = delete;

 private:
  queue q_;
  std::vector<std::shared_ptr<void>> arrays_;
};

}  // namespace HEDDLE_DETAIL_CHECKING
}  // namespace heddle
