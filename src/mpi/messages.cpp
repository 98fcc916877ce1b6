#include "heddle/mpi/messages.hpp"

#include <optional>
#include <utility>
#include <vector>

#include "heddle/mpi/channel.hpp"
#include "mpi/calls.hpp"
#include "support/formatted.hpp"

namespace heddle::detail {
namespace {

/// Takes a message of another size out of the way, so that its sender goes on and no later call meets it.
error drop(MPI_Message& found, MPI_Count bytes, int source, const region& to, source_location where) {
  constexpr MPI_Count page = 1 << 16;  // MPI counts in an int.
  const MPI_Count pages = bytes / page + 1;
  std::vector<std::byte> unwanted(static_cast<std::size_t>(pages * page));
  MPI_Mrecv(unwanted.data(), message_count(pages, where), element_type{page, where}, &found,
            MPI_STATUS_IGNORE);
  return {errc::shape_mismatch,
          formatted("rank {} sent {} bytes, but {} holds {} elements of {} bytes", source, bytes,
                    to.name.empty() ? "the destination" : formatted("\"{}\"", to.name), elements_in(to),
                    to.element_size),
          "Send and receive the same number of elements, of the same type.",
          {.where = where, .array = std::string{to.name}}};
}

int receive(const mpi::communicator& comm, const message& incoming, const staged& target, int tag,
            source_location where) {
  const region& to = incoming.elements;
  const auto count = static_cast<int>(elements_in(to));
  MPI_Message found{};
  MPI_Status status{};
  check_mpi(MPI_Mprobe(incoming.rank, tag, comm.native(), &found, &status), "receive", where);
  MPI_Count bytes = 0;
  MPI_Get_elements_x(&status, MPI_BYTE, &bytes);
  if (bytes != count * static_cast<MPI_Count>(to.element_size))
    throw drop(found, bytes, status.MPI_SOURCE, to, where);
  check_mpi(MPI_Mrecv(target.data(), count, element_type{to.element_size, where}, &found, MPI_STATUS_IGNORE),
            "receive", where);
  return status.MPI_SOURCE;
}

bool overlap(const region& a, const region& b) {
  const auto ends_before = [](const region& first, const region& second) {
    return static_cast<std::byte*>(first.data) + elements_in(first) * first.element_size <= second.data;
  };
  return !ends_before(a, b) && !ends_before(b, a);
}

index_t total_of(const std::vector<parcel>& parcels, source_location where) {
  index_t total = 0;
  for (const parcel& each : parcels) total += message_count(each.count, where);
  return total;
}

int send_and_receive(const queue& q, const mpi::communicator& comm, const message& outgoing,
                     const message& incoming, int tag, source_location where) {
  require_mpi_running(where);
  const bool sends = outgoing.rank != MPI_PROC_NULL;
  const bool receives = incoming.rank != MPI_PROC_NULL;
  if (sends) require_rank(comm, outgoing.rank, where);
  if (receives && incoming.rank != MPI_ANY_SOURCE) require_rank(comm, incoming.rank, where);
  if (outgoing.rank == comm.rank() ? !receives : incoming.rank == comm.rank()) {
    raise(errc::invalid_argument, "a rank that only sends to itself, or only receives, would wait for ever",
          "Use send_receive.", where);
  }

  std::optional<staged> target;
  if (receives) {
    message_count(elements_in(incoming.elements), where);  // Before anything has been sent.
    target.emplace(q, incoming.elements, false, staged::need::any_memory, where);
  }
  std::optional<staged> source;
  MPI_Request sending = MPI_REQUEST_NULL;
  if (sends) {
    const region& from = outgoing.elements;
    const int count = message_count(elements_in(from), where);
    // Elements with gaps are packed into a copy anyway, so `overlap` may take both to have none.
    const bool is_overwritten = receives && overlap(from, incoming.elements);
    source.emplace(q, from, true, is_overwritten ? staged::need::a_copy : staged::need::any_memory, where);
    check_mpi(MPI_Isend(source->data(), count, element_type{from.element_size, where}, outgoing.rank, tag,
                        comm.native(), &sending),
              "send", where);
  }
  int sender = MPI_PROC_NULL;
  try {
    if (receives) sender = receive(comm, incoming, *target, tag, where);
  } catch (...) {
    MPI_Wait(&sending, MPI_STATUS_IGNORE);  // MPI still has the memory.
    throw;
  }
  check_mpi(MPI_Wait(&sending, MPI_STATUS_IGNORE), "send", where);
  if (receives) target->deliver();
  return sender;
}

}  // namespace

int pass_messages(const queue& q, const mpi::communicator& comm, const message& outgoing,
                  const message& incoming, int tag, source_location where) {
  int sender = MPI_PROC_NULL;
  with_device_current(q, where, [&] { sender = send_and_receive(q, comm, outgoing, incoming, tag, where); });
  return sender;
}

struct channel::state {
  queue q;
  /// Its own, so that several exchanges can be under way, begun in any order.
  std::shared_ptr<const MPI_Comm> comm;
  std::size_t element_size;
  element_type element;
  std::vector<parcel> outgoing;
  std::vector<parcel> incoming;
  buffer outbox{};
  buffer inbox{};
  std::vector<MPI_Request> requests{};
  bool started = false;
};

void channel::closer::operator()(state* open) const noexcept {
  // Waiting for messages could hang a rank that is failing, so their buffers stay with MPI for good.
  if (open->requests.empty() || !mpi_is_running()) return delete open;
  for (MPI_Request& request : open->requests) {
    if (request != MPI_REQUEST_NULL) MPI_Request_free(&request);
  }
}

channel::channel(const queue& q, const mpi::communicator& comm, std::size_t element_size,
                 std::vector<parcel> outgoing, std::vector<parcel> incoming, source_location where)
    : state_{new state{q, duplicate(comm.native(), where), element_size, element_type{element_size, where},
                       std::move(outgoing), std::move(incoming)}} {
  const memory kind = mpi::is_direct(q.device(), where) ? memory::device : memory::pinned;
  state_->outbox = {
      q, total_of(state_->outgoing, where), element_size, {.name = "outbox", .kind = kind}, where};
  state_->inbox = {
      q, total_of(state_->incoming, where), element_size, {.name = "inbox", .kind = kind}, where};
}

const queue& channel::require(bool started, source_location where) const {
  require_mpi_running(where);
  if (!state_)
    raise(errc::invalid_argument, "this exchange is empty", "It is a default or moved-from one.", where);
  require_not_capturing(state_->q, "call MPI", where);
  if (state_->started != started) {
    raise(errc::invalid_argument,
          started ? "this exchange hasn't been started" : "this exchange is already under way",
          "Call start and finish in turn. For two at once, make two exchanges.", where);
  }
  return state_->q;
}

std::byte* channel::outbox() const noexcept { return static_cast<std::byte*>(state_->outbox.data()); }
const std::byte* channel::inbox() const noexcept { return static_cast<std::byte*>(state_->inbox.data()); }

void channel::start(source_location where) {
  state& self = *state_;
  self.q.wait(where);
  self.started = true;
  const auto post = [&](const std::vector<parcel>& parcels, const buffer& room, const auto& call) {
    auto* next = static_cast<std::byte*>(room.data());
    for (const parcel& each : parcels) {
      MPI_Request& request = self.requests.emplace_back(MPI_REQUEST_NULL);
      check_mpi(call(next, static_cast<int>(each.count), self.element, each.rank, 0, *self.comm, &request),
                "start an exchange", where);
      next += each.count * self.element_size;
    }
  };
  with_device_current(self.q, where, [&] {
    post(self.incoming, self.inbox, MPI_Irecv);
    post(self.outgoing, self.outbox, MPI_Isend);
  });
}

void channel::finish(source_location where) {
  std::vector<MPI_Request>& requests = state_->requests;
  with_device_current(state_->q, where, [&] {
    check_mpi(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE),
              "finish an exchange", where);
  });
  requests.clear();
  state_->started = false;
}

}  // namespace heddle::detail
