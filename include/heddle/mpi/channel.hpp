// What both kinds of exchange are built on.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "heddle/config.hpp"
#include "heddle/error.hpp"
#include "heddle/mpi/communicator.hpp"
#include "heddle/queue.hpp"

namespace heddle::detail {

struct parcel {
  int rank;
  index_t count;
};

/// The same messages, passed again and again between two buffers that both the queue and MPI can use. Each
/// buffer holds its parcels one after another.
class HEDDLE_API channel {
 public:
  channel() = default;
  /// Collective.
  channel(const queue& q, const mpi::communicator& comm, std::size_t element_size,
          std::vector<parcel> outgoing, std::vector<parcel> incoming, source_location where);

  /// The queue, or an error unless an exchange is under way exactly if `started`.
  const queue& require(bool started, source_location where) const;
  std::byte* outbox() const noexcept;
  const std::byte* inbox() const noexcept;

  /// Waits for the queue, which fills the outbox and has emptied the inbox, and posts the messages.
  void start(source_location where);
  void finish(source_location where);

 private:
  struct state;
  struct HEDDLE_API closer {
    void operator()(state* open) const noexcept;
  };
  std::unique_ptr<state, closer> state_;
};

}  // namespace heddle::detail
