// Messages from one rank to another.
//
// Like the collectives, these take arrays, scalars, views, spans and vectors, in index order. They wait for
// the queue's earlier work and for MPI, and the queue's later work sees what they received.
#pragma once

#include "heddle/config.hpp"
#include "heddle/copy.hpp"
#include "heddle/detail/storage.hpp"
#include "heddle/error.hpp"
#include "heddle/mpi/communicator.hpp"
#include "heddle/queue.hpp"

namespace heddle {
namespace detail {

struct message {
  region elements{};
  int rank = MPI_PROC_NULL;
};

/// Returns the rank that the incoming message came from.
HEDDLE_API int pass_messages(const queue& q, const mpi::communicator& comm, const message& outgoing,
                             const message& incoming, int tag, source_location where);

}  // namespace detail

namespace mpi {

/// May block until `destination` receives, as `MPI_Send` does. `MPI_PROC_NULL` is nobody.
template <detail::storage From>
void send(const queue& q, const communicator& comm, const From& from, int destination, int tag = 0,
          source_location where = source_location::current()) {
  detail::pass_messages(q, comm, {detail::region_of(from), destination}, {}, tag, where);
}

/// Returns the sender, which matters with `MPI_ANY_SOURCE`. A message that doesn't fill `to` exactly is
/// dropped, with `errc::shape_mismatch`.
template <detail::writable_storage To>
  requires detail::not_a_temporary<To>
int receive(const queue& q, const communicator& comm, To&& to, int source, int tag = 0,
            source_location where = source_location::current()) {
  return detail::pass_messages(q, comm, {}, {detail::target_of(to, where), source}, tag, where);
}

/// Both at once, so that a ring of ranks can't block itself. `from` and `to` may overlap.
template <detail::storage From, detail::writable_storage To>
  requires detail::not_a_temporary<To>
int send_receive(const queue& q, const communicator& comm, const From& from, int destination, To&& to,
                 int source, int tag = 0, source_location where = source_location::current()) {
  return detail::pass_messages(q, comm, {detail::region_of(from), destination},
                               {detail::target_of(to, where), source}, tag, where);
}

}  // namespace mpi
}  // namespace heddle
