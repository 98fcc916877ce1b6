// Copying and filling memory. None of this needs a GPU compiler.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "heddle/config.hpp"
#include "heddle/detail/storage.hpp"
#include "heddle/device.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel/view_checks.hpp"
#include "heddle/queue.hpp"

namespace heddle {

/// How unified memory will be used.
enum class advice : std::uint8_t {
  normal,         ///< Takes back earlier advice.
  read_mostly,    ///< Each side may keep its own copy.
  prefer_device,  ///< Keep it on the queue's device.
  prefer_host,    ///< Keep it on the host, where the device reads it in place.
};

namespace detail {

enum class completion : std::uint8_t { on_return, in_queue_order };

HEDDLE_API void copy(const queue& q, const region& from, const region& to, completion done,
                     source_location where);
HEDDLE_API void fill(const queue& q, const region& to, const void* value, source_location where);
HEDDLE_API void prefetch(const queue& q, const region& what, const device& to, source_location where);
HEDDLE_API void advise(const queue& q, const region& what, advice how, source_location where);

/// The region of something that is about to be written. A mirror may refuse that.
template <storage To>
region target_of(const To& to, source_location where) {
  mirror_access::require_access(to, access::out, where);
  return region_of(to);
}

template <class From, class To>
concept same_elements = std::same_as<value_of<From>, value_of<To>>;

}  // namespace detail

/// Copies between arrays, scalars, views, spans and vectors, on any devices, in `q`'s order. The two have the
/// same extents, or one is flat and has as many elements. They may overlap. If either is memory that the host
/// can reach, the copy has finished with it on return.
///
/// Copies of 2 MiB or more of ordinary memory go through three pinned buffers of 8 MiB, which all threads
/// fill.
template <detail::storage From, detail::writable_storage To>
  requires detail::same_elements<From, To> && detail::not_a_temporary<To>
void copy(const queue& q, const From& from, To&& to, source_location where = source_location::current()) {
  detail::copy(q, detail::region_of(from), detail::target_of(to, where), detail::completion::on_return,
               where);
}

/// As `copy`, but it may finish later: wait before the host touches either side. Takes only Heddle's memory.
template <detail::bounded From, detail::writable_storage To>
  requires detail::bounded<To> && detail::same_elements<From, To> && detail::not_a_temporary<To>
void copy_async(const queue& q, const From& from, To&& to,
                source_location where = source_location::current()) {
  detail::copy(q, detail::region_of(from), detail::target_of(to, where), detail::completion::in_queue_order,
               where);
}

/// Sets every element to `value`, in `q`'s order.
template <detail::writable_storage To>
  requires detail::not_a_temporary<To>
void fill(const queue& q, To&& to, const detail::value_of<To>& value,
          source_location where = source_location::current()) {
  detail::fill(q, detail::target_of(to, where), &value, where);
}

/// The elements in index order, or by columns if they are `column_major`, after `q`'s earlier work.
template <detail::storage From>
std::vector<detail::value_of<From>> to_vector(const queue& q, const From& from,
                                              source_location where = source_location::current()) {
  const auto size = static_cast<std::size_t>(detail::bounds_of(from).size());
  if constexpr (std::same_as<detail::value_of<From>, bool>) {
    std::vector<unsigned char> bytes(size);  // std::vector<bool> has no elements to copy into.
    detail::copy(q, detail::region_of(from), detail::region_of(bytes), detail::completion::on_return, where);
    return {bytes.begin(), bytes.end()};
  } else {
    std::vector<detail::value_of<From>> result(size);
    heddle::copy(q, from, result, where);
    return result;
  }
}

/// Starts moving unified memory to `to`, in `q`'s order. A CPU device means the host. Other kinds stay put.
template <detail::storage S>
void prefetch(const queue& q, const S& what, const device& to,
              source_location where = source_location::current()) {
  detail::prefetch(q, detail::region_of(what), to, where);
}

/// To `q`'s own device.
template <detail::storage S>
void prefetch(const queue& q, const S& what, source_location where = source_location::current()) {
  heddle::prefetch(q, what, q.device(), where);
}

/// A hint about unified memory, which never changes a result. It does nothing to other kinds.
template <detail::storage S>
void advise(const queue& q, const S& what, advice how, source_location where = source_location::current()) {
  detail::advise(q, detail::region_of(what), how, where);
}

}  // namespace heddle
