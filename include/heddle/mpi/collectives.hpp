// Calls that every rank makes together. Sizes that don't agree throw `errc::shape_mismatch` on all of them.
// Comparing the sizes takes a round of messages, which `all_reduce` of a scalar and the forms for host values
// skip. Reductions other than `op::sum` of float, double, int32_t or int64_t are combined on the host, even
// if MPI is GPU-aware.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>

#include "heddle/config.hpp"
#include "heddle/copy.hpp"
#include "heddle/detail/storage.hpp"
#include "heddle/error.hpp"
#include "heddle/exact_sum.hpp"
#include "heddle/kernel/reduction_plan.hpp"
#include "heddle/mpi/communicator.hpp"
#include "heddle/op.hpp"
#include "heddle/queue.hpp"
#include "heddle/scalar.hpp"

namespace heddle {
namespace detail {

/// An operation with its type erased.
struct combiner {
  const void* op;
  void (*combine)(const void* op, const std::byte* from, std::byte* into, int count);
  std::size_t value_size;
  /// Set if the operation is MPI's own sum of this type.
  MPI_Datatype summed;
};

template <class Op>
MPI_Datatype summed_type() {
  if constexpr (std::same_as<Op, op::sum<double>>)
    return MPI_DOUBLE;
  else if constexpr (std::same_as<Op, op::sum<float>>)
    return MPI_FLOAT;
  else if constexpr (std::same_as<Op, op::sum<std::int32_t>>)
    return MPI_INT32_T;
  else if constexpr (std::same_as<Op, op::sum<std::int64_t>>)
    return MPI_INT64_T;
  else
    return MPI_DATATYPE_NULL;
}

template <class Op>
combiner combiner_of(const Op& op) {
  using value_type = typename Op::value_type;
  const auto combine = [](const void* self, const std::byte* from, std::byte* into, int count) {
    for (std::size_t at = 0; at < count * sizeof(value_type); at += sizeof(value_type)) {
      uninitialised<value_type, 2> room;  // MPI's own buffers may not be aligned.
      value_type* pair = room.data();
      std::memcpy(static_cast<void*>(pair), from + at, sizeof(value_type));
      std::memcpy(static_cast<void*>(pair + 1), into + at, sizeof(value_type));
      const auto result = static_cast<value_type>((*static_cast<const Op*>(self))(pair[0], pair[1]));
      std::memcpy(into + at, &result, sizeof result);
    }
  };
  return {&op, combine, sizeof(value_type), detail::summed_type<Op>()};
}

/// On memory that MPI can use, with the same count on every rank.
HEDDLE_API void combine_all(const mpi::communicator& comm, const combiner& op, void* values, index_t count,
                            source_location where);
HEDDLE_API void combine_all(const queue& q, const mpi::communicator& comm, const combiner& op,
                            const region& values, bool is_scalar, source_location where);
HEDDLE_API void sum_all_exactly(const queue& q, const mpi::communicator& comm, const region& values,
                                source_location where);
HEDDLE_API void gather_all(const mpi::communicator& comm, const void* from, void* to, std::size_t size,
                           source_location where);
HEDDLE_API void gather_all(const queue& q, const mpi::communicator& comm, const region& from,
                           const region& to, source_location where);
HEDDLE_API void spread(const queue& q, const mpi::communicator& comm, const region& values, int root,
                       source_location where);

}  // namespace detail

namespace mpi {

/// Combines one value of the host's from each rank. Only an operation that doesn't round, such as
/// `op::exact_sum`, gives the same bits for any number of ranks.
template <operation Op>
[[nodiscard]] typename Op::value_type all_reduce(const communicator& comm, const Op& op,
                                                 typename Op::value_type value,
                                                 source_location where = source_location::current()) {
  detail::combine_all(comm, detail::combiner_of(op), &value, 1, where);
  return value;
}

/// Replaces each element by its combination over all ranks. With `op::exact_sum` the elements may also be
/// doubles, and each sum is then rounded once.
template <operation Op, detail::writable_storage S>
  requires detail::not_a_temporary<S>
void all_reduce(const queue& q, const communicator& comm, const Op& op, S&& values,
                source_location where = source_location::current()) {
  using element = detail::value_of<S>;
  if constexpr (std::same_as<Op, op::exact_sum<double>> && std::same_as<element, double>) {
    detail::sum_all_exactly(q, comm, detail::target_of(values, where), where);
  } else {
    static_assert(std::same_as<element, typename Op::value_type>,
                  "heddle: the elements must be of the operation's value_type");
    detail::combine_all(q, comm, detail::combiner_of(op), detail::target_of(values, where),
                        std::same_as<std::remove_cvref_t<S>, scalar<element>>, where);
  }
}

/// One value of the host's from each rank.
template <class T>
  requires std::is_trivially_copyable_v<T>
[[nodiscard]] std::vector<T> all_gather(const communicator& comm, const T& value,
                                        source_location where = source_location::current()) {
  // std::vector<bool> has no elements to write into.
  std::vector<std::conditional_t<std::same_as<T, bool>, unsigned char, T>> all(comm.size(), value);
  detail::gather_all(comm, &value, all.data(), sizeof value, where);
  return {all.begin(), all.end()};
}

/// Fills `to` with each rank's `from` in turn. Those may differ in size, and may be part of `to`.
template <detail::storage From, detail::writable_storage To>
  requires detail::same_elements<From, To> && detail::not_a_temporary<To>
void all_gather(const queue& q, const communicator& comm, const From& from, To&& to,
                source_location where = source_location::current()) {
  detail::gather_all(q, comm, detail::region_of(from), detail::target_of(to, where), where);
}

/// Gives every rank the elements that `root` has.
template <detail::writable_storage S>
  requires detail::not_a_temporary<S>
void broadcast(const queue& q, const communicator& comm, S&& values, int root = 0,
               source_location where = source_location::current()) {
  detail::spread(q, comm, detail::target_of(values, where), root, where);
}

}  // namespace mpi
}  // namespace heddle
