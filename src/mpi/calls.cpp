#include "mpi/calls.hpp"

#include <climits>
#include <exception>
#include <string>
#include <vector>

#include "heddle/copy.hpp"
#include "heddle/pointer.hpp"
#include "support/formatted.hpp"
#include "support/strides.hpp"

namespace heddle::detail {
namespace {

bool is_packed(const region& elements) {
  return lie_side_by_side(elements.rank, elements.extents, elements.strides,
                          static_cast<index_t>(elements.element_size), elements.is_column_major);
}

/// Unified memory is not: a network card can't follow its pages.
bool stays_on_host(const queue& q, const void* data) {
  // `pointer_info` would start every GPU's runtime.
  if (is_cpu(q.device())) return accessibility(q.device(), data) == accessible::yes;
  const pointer_attributes found = pointer_info(data);
  return found.kind == memory::host || found.kind == memory::pinned || is_cpu(found.device);
}

}  // namespace

void check_mpi(int status, const char* action, source_location where) {
  if (status == MPI_SUCCESS) return;
  char text[MPI_MAX_ERROR_STRING]{};
  int length = 0;
  MPI_Error_string(status, text, &length);
  throw error{
      errc::vendor, formatted("MPI can't {}: {}", action, text), "", {.where = where, .vendor_text = text}};
}

bool mpi_is_running() noexcept {
  int begun = 0;
  int ended = 0;
  MPI_Initialized(&begun);
  MPI_Finalized(&ended);
  return begun != 0 && ended == 0;
}

void require_mpi_running(source_location where) {
  if (mpi_is_running()) return;
  raise(errc::invalid_argument, "MPI isn't running", "Use heddle::mpi between MPI_Init and MPI_Finalize.",
        where);
}

std::shared_ptr<const MPI_Comm> duplicate(MPI_Comm comm, source_location where) {
  const auto release = [](MPI_Comm* copy) {
    // Freeing is collective, and the other ranks aren't unwinding with this one.
    if (*copy != MPI_COMM_NULL && mpi_is_running() && std::uncaught_exceptions() == 0) MPI_Comm_free(copy);
    delete copy;
  };
  std::shared_ptr<MPI_Comm> copy{new MPI_Comm{MPI_COMM_NULL}, release};
  check_mpi(MPI_Comm_dup(comm, copy.get()), "duplicate the communicator", where);
  check_mpi(MPI_Comm_set_errhandler(*copy, MPI_ERRORS_RETURN), "return its errors", where);
  return copy;
}

void require_agreement(const mpi::communicator& comm, std::span<const index_t> values, errc code,
                       std::string_view what, source_location where) {
  require_mpi_running(where);
  std::vector<index_t> extremes;
  for (const index_t value : values) extremes.insert(extremes.end(), {value, ~value});
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, extremes.data(), static_cast<int>(extremes.size()), MPI_INT64_T,
                          MPI_MAX, comm.native()),
            "compare the ranks' arguments", where);
  for (std::size_t k = 0; k < extremes.size(); k += 2) {
    if (extremes[k] == ~extremes[k + 1]) continue;
    throw error{code,
                formatted("the ranks give different {}: one has {} where another has {}", what,
                          ~extremes[k + 1], extremes[k]),
                "Give the same on every rank.",
                {.where = where}};
  }
}

void require_rank(const mpi::communicator& comm, int rank, source_location where) {
  if (rank >= 0 && rank < comm.size()) return;
  throw error{errc::invalid_argument,
              formatted("there is no rank {}: the communicator has 0 to {}", rank, comm.size() - 1),
              "",
              {.where = where}};
}

int message_count(index_t count, source_location where) {
  if (count <= INT_MAX) return static_cast<int>(count);
  throw error{errc::unsupported,
              formatted("a message of {} elements is past MPI's limit of {}", count, INT_MAX),
              "Pass it in parts.",
              {.where = where}};
}

element_type::element_type(std::size_t size, source_location where) {
  require_mpi_running(where);
  check_mpi(MPI_Type_contiguous(message_count(static_cast<index_t>(size), where), MPI_BYTE, &type_),
            "make a type", where);
  check_mpi(MPI_Type_commit(&type_), "make a type", where);
}

element_type::~element_type() {
  if (mpi_is_running()) MPI_Type_free(&type_);
}

bool is_cpu(const device& which) {
  return which.policy() == policy::sequential || which.policy() == policy::threads;
}

index_t elements_in(const region& elements) {
  index_t count = 1;
  for (int d = 0; d < elements.rank; ++d) count *= elements.extents[d];
  return count;
}

region flat_region(const void* data, std::size_t element_size, index_t count) {
  return {.data = const_cast<void*>(data),
          .element_size = element_size,
          .rank = 1,
          .extents = {count},
          .strides = {static_cast<index_t>(element_size)}};
}

void copy_soon(const queue& q, const region& from, const region& to, source_location where) {
  const auto is_ordinary = [](const region& side) { return pointer_info(side.data).kind == memory::host; };
  const bool waits = is_cpu(q.device()) || is_ordinary(from) || is_ordinary(to);
  copy(q, from, to, waits ? completion::on_return : completion::in_queue_order, where);
}

staged::staged(const queue& q, const region& elements, bool is_read, need wanted, source_location where)
    : queue_{q}, elements_{elements}, where_{where} {
  require_not_capturing(q, "call MPI", where);
  const index_t count = elements_in(elements);
  if (count > 0) {
    const bool on_host = stays_on_host(q, elements.data);
    const bool on_device = !on_host && wanted != need::host_memory && mpi::is_direct(q.device(), where) &&
                           accessibility(q.device(), elements.data) == accessible::yes;
    if (wanted == need::a_copy || !is_packed(elements) || (!on_host && !on_device)) {
      const array_options options{.name = "MPI buffer", .kind = on_device ? memory::device : memory::pinned};
      buffer_ = buffer{q, count, elements.element_size, options, where};
      if (is_read) copy_soon(q, elements, flat_region(data(), elements.element_size, count), where);
    }
  }
  q.wait(where);
}

void staged::deliver() const {
  if (buffer_.data() == nullptr) return;
  const region packed = flat_region(data(), elements_.element_size, elements_in(elements_));
  // As with `copy`, memory that the host can reach is ready on return.
  const bool host_sees_it = is_cpu(queue_.device()) || pointer_info(elements_.data).host_alias != nullptr;
  copy(queue_, packed, elements_, host_sees_it ? completion::on_return : completion::in_queue_order, where_);
}

}  // namespace heddle::detail
