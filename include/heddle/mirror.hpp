// Lending host data to a device for a scope.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/buffer.hpp"
#include "heddle/detail/storage.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel/view_checks.hpp"
#include "heddle/queue.hpp"

namespace heddle {
namespace detail {

class HEDDLE_API untyped_mirror {
 public:
  untyped_mirror(const queue& q, const region& host, access mode, bool is_const, std::string_view name,
                 source_location where);
  untyped_mirror(const untyped_mirror&) = delete;
  untyped_mirror& operator=(const untyped_mirror&) = delete;
  ~untyped_mirror();

  void* data() const noexcept { return copy_.data(); }
  const std::string& name() const noexcept { return copy_.name(); }
  void require_access(access wanted, source_location where) const;
  void copy_back(source_location where) const;

 private:
  region on_device() const;

  queue queue_;
  region host_;
  access mode_;
  source_location where_;
  buffer copy_;
  /// On `sim`, that of the host's data as the last copy left it, if a copy back would undo a write there.
  mutable std::optional<std::size_t> host_hash_;
};

}  // namespace detail

/// A span or vector, lent to `q`'s device until the mirror is destroyed. Pass it to `in`, `out` or `inout`.
/// A GPU works on a copy, which comes back at the end unless the access is `in`. A CPU device uses the data
/// in place. Meanwhile, the host leaves the data alone.
template <class T>
class mirror {
 public:
  template <detail::storage S>
    requires(!detail::bounded<S>) && detail::not_a_temporary<S>
  mirror(const queue& q, S&& host, access mode, std::string_view name = {},
         source_location where = source_location::current())
      : untyped_{q, detail::region_of(host), mode, std::is_const_v<T>, name, where},
        bounds_{detail::bounds_of(host)} {
    static_assert(std::is_convertible_v<detail::element_of<S>(*)[], T(*)[]>,
                  "heddle: a mirror has the element type of the data that it lends");
  }

  /// Brings the host data up to date now, and throws on failure. The destructor does the same, but can only
  /// leave its failure for the queue's next wait.
  void copy_back(source_location where = source_location::current()) const { untyped_.copy_back(where); }

  T* data() const noexcept { return static_cast<T*>(untyped_.data()); }
  const box<1>& bounds() const noexcept { return bounds_; }
  index_t size() const noexcept { return bounds_.size(); }
  const std::string& name() const noexcept { return untyped_.name(); }

 private:
  friend detail::mirror_access;
  detail::untyped_mirror untyped_;
  box<1> bounds_;
};

template <class S, class... Rest>
mirror(const queue&, S&&, Rest...) -> mirror<detail::element_of<S>>;

}  // namespace heddle
