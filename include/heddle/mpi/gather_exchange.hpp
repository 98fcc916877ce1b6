// Fetching listed elements of a vector that is spread over the ranks: the ghosts of a sparse matrix or a
// mesh.
#pragma once

#include <concepts>
#include <cstddef>
#include <span>

#include "heddle/access.hpp"
#include "heddle/array.hpp"
#include "heddle/config.hpp"
#include "heddle/error.hpp"
#include "heddle/for_each.hpp"
#include "heddle/mpi/channel.hpp"
#include "heddle/mpi/communicator.hpp"
#include "heddle/queue.hpp"

namespace heddle {
namespace detail {

template <class S, class T>
concept vector_of = storage<S> && not_a_temporary<S> && std::same_as<value_of<S>, T> && rank_of<S> == 1;

struct HEDDLE_API gather_plan {
  gather_plan() = default;
  gather_plan(const queue& q, const mpi::communicator& comm, std::size_t element_size, index_t owned_count,
              std::span<const index_t> wanted, source_location where);

  /// As `channel::require`, and checks the size of the vector that is read, or if `started` written.
  const queue& require(bool started, index_t size, source_location where) const;

  channel messages;
  index_t owned = 0;
  /// For each element of the outbox, its position among the owned ones.
  array<index_t> picks;
  /// For each element of the inbox, its position in the list.
  array<index_t> places;
};

inline namespace HEDDLE_DETAIL_BUILD {

template <class T, bool Packs>
struct move_listed {
  view<const index_t> list;
  strided_view<const T> from;
  strided_view<T> to;

  HEDDLE_FUNCTION void operator()(index_t k) const {
    to[to.bounds().lower(0) + (Packs ? k : list[k])] = from[from.bounds().lower(0) + (Packs ? list[k] : k)];
  }
};

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace detail

namespace mpi {
inline namespace HEDDLE_DETAIL_BUILD {

/// The vector's elements are numbered from zero through the ranks in turn. It launches kernels, so its file
/// is built with `heddle_kernels`. Move-only, and destroying one never blocks.
template <class T>
class gather_exchange {
 public:
  gather_exchange() = default;
  /// Collective. This rank has `owned` elements, and wants those with these numbers: any, in any order.
  gather_exchange(const queue& q, const communicator& comm, index_t owned, std::span<const index_t> wanted,
                  source_location where = source_location::current())
      : plan_{q, comm, sizeof(T), owned, wanted, where} {}

  /// Waits for the queue, and sends what the ranks want of this rank's elements, as they then are.
  template <detail::vector_of<T> S>
  void start(S&& owned, source_location where = source_location::current()) {
    const queue& q = plan_.require(false, detail::bounds_of(owned).size(), where);
    const index_t count = plan_.picks.size();
    auto* outbox = reinterpret_cast<T*>(plan_.messages.outbox());
    const detail::move_listed<T, true> pack{heddle::in(q, plan_.picks, where), heddle::in(q, owned, where),
                                            heddle::out(q, outbox, count, where)};
    heddle::for_each(q, count, pack, {.name = "pack"}, where);
    plan_.messages.start(where);
  }

  /// Waits for the messages, but not for the queue. Its later work sees element `wanted[k]` at position `k`.
  template <detail::vector_of<T> S>
    requires detail::writable_storage<S>
  void finish(S&& fetched, source_location where = source_location::current()) {
    const queue& q = plan_.require(true, detail::bounds_of(fetched).size(), where);
    const index_t count = plan_.places.size();
    const auto* inbox = reinterpret_cast<const T*>(plan_.messages.inbox());
    const detail::move_listed<T, false> unpack{heddle::in(q, plan_.places, where),
                                               heddle::in(q, inbox, count, where),
                                               heddle::out(q, fetched, where)};
    plan_.messages.finish(where);
    heddle::for_each(q, count, unpack, {.name = "unpack"}, where);
  }

 private:
  detail::gather_plan plan_;
};

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace mpi
}  // namespace heddle
