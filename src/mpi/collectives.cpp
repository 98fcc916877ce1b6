#include "heddle/mpi/collectives.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "heddle/mpi/gather_exchange.hpp"
#include "mpi/calls.hpp"
#include "support/formatted.hpp"

namespace heddle::detail {
namespace {

/// MPI gives a user's operation no argument of its own, but calls it on the thread that waits for it.
thread_local const combiner* current_combiner = nullptr;

// NOLINTNEXTLINE(readability-non-const-parameter): the signature is MPI's.
void call_combiner(void* from, void* into, int* count, MPI_Datatype* /*type*/) {
  current_combiner->combine(current_combiner->op, static_cast<const std::byte*>(from),
                            static_cast<std::byte*>(into), *count);
}

void require_same_size(const mpi::communicator& comm, const region& values, source_location where) {
  require_agreement(comm, std::array{elements_in(values), static_cast<index_t>(values.element_size)},
                    errc::shape_mismatch, "numbers or sizes of elements", where);
}

/// Where each rank's part starts, and then the total.
template <class Count>
std::vector<Count> starts_of(const std::vector<Count>& counts) {
  std::vector<Count> starts(counts.size() + 1);
  std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
  return starts;
}

std::vector<parcel> parcels_of(const std::vector<int>& counts) {
  std::vector<parcel> parcels;
  for (int rank = 0; rank < std::ssize(counts); ++rank) {
    if (counts[rank] > 0) parcels.push_back({rank, counts[rank]});
  }
  return parcels;
}

array<index_t> to_device(const queue& q, const std::vector<index_t>& list, const char* name,
                         source_location where) {
  array<index_t> result{q, list.size(), {.name = name}, where};
  heddle::copy(q, list, result, where);
  return result;
}

/// What a rank says of itself when a gather exchange is made.
struct gather_claim {
  index_t owned;
  index_t least_wanted;
  index_t greatest_wanted;
  index_t wanted;
};

/// The number of each rank's first element, and then the total. Throws on every rank for any rank's mistake.
std::vector<index_t> number_elements(const mpi::communicator& comm, index_t owned,
                                     std::span<const index_t> wanted, source_location where) {
  gather_claim own{owned, 0, -1, std::ssize(wanted)};
  if (!wanted.empty()) own = {owned, std::ranges::min(wanted), std::ranges::max(wanted), own.wanted};
  const std::vector<gather_claim> claims = mpi::all_gather(comm, own, where);
  std::vector<index_t> starts{0};
  for (const gather_claim& each : claims) {
    if (each.owned < 0) raise(errc::invalid_argument, "a rank owns a negative number of elements", "", where);
    message_count(each.wanted, where);
    starts.push_back(starts.back() + each.owned);
  }
  for (const gather_claim& each : claims) {
    if (each.least_wanted >= 0 && each.greatest_wanted < starts.back()) continue;
    throw error{
        errc::out_of_bounds,
        formatted("rank {} wants element {}, but the ranks own {} between them", &each - claims.data(),
                  each.least_wanted < 0 ? each.least_wanted : each.greatest_wanted, starts.back()),
        "Number the elements from zero, through the ranks in turn.",
        {.where = where}};
  }
  return starts;
}

}  // namespace

void combine_all(const mpi::communicator& comm, const combiner& op, void* values, index_t count,
                 source_location where) {
  require_mpi_running(where);
  const int length = message_count(count, where);
  if (length == 0) return;
  if (op.summed != MPI_DATATYPE_NULL)
    return check_mpi(MPI_Allreduce(MPI_IN_PLACE, values, length, op.summed, MPI_SUM, comm.native()), "reduce",
                     where);
  const element_type element{op.value_size, where};
  MPI_Op made = MPI_OP_NULL;
  check_mpi(MPI_Op_create(call_combiner, 1, &made), "make an operation", where);
  current_combiner = &op;
  const int status = MPI_Allreduce(MPI_IN_PLACE, values, length, element, made, comm.native());
  MPI_Op_free(&made);
  check_mpi(status, "reduce", where);
}

void combine_all(const queue& q, const mpi::communicator& comm, const combiner& op, const region& values,
                 bool is_scalar, source_location where) {
  if (is_scalar && values.data == nullptr)
    raise(errc::invalid_argument, "this scalar has no storage", "Construct it with a queue.", where);
  const auto need = op.summed != MPI_DATATYPE_NULL ? staged::need::any_memory : staged::need::host_memory;
  const staged both{q, values, true, need, where};
  if (!is_scalar) require_same_size(comm, values, where);
  with_device_current(q, where, [&] { combine_all(comm, op, both.data(), elements_in(values), where); });
  both.deliver();
}

void sum_all_exactly(const queue& q, const mpi::communicator& comm, const region& values,
                     source_location where) {
  const staged both{q, values, true, staged::need::host_memory, where};
  require_same_size(comm, values, where);
  // An exact sum is 71 times the size of its term.
  constexpr std::size_t most_at_once = 4096;
  constexpr op::exact_sum<double> exactly;
  for (std::span rest{static_cast<double*>(both.data()), static_cast<std::size_t>(elements_in(values))};
       !rest.empty();) {
    const std::span part = rest.first(std::min(rest.size(), most_at_once));
    std::vector<exact<double>> sums(part.begin(), part.end());
    combine_all(comm, combiner_of(exactly), sums.data(), std::ssize(sums), where);
    std::ranges::copy(sums, part.begin());
    rest = rest.subspan(part.size());
  }
  both.deliver();
}

void gather_all(const mpi::communicator& comm, const void* from, void* to, std::size_t size,
                source_location where) {
  const element_type element{size, where};
  check_mpi(MPI_Allgather(from, 1, element, to, 1, element, comm.native()), "gather", where);
}

void gather_all(const queue& q, const mpi::communicator& comm, const region& from, const region& to,
                source_location where) {
  const staged source{q, from, true, staged::need::a_copy, where};
  const staged target{q, to, false, staged::need::any_memory, where};
  const auto sizes = mpi::all_gather(
      comm, std::array{elements_in(from), elements_in(to), static_cast<index_t>(to.element_size)}, where);
  index_t total = 0;
  for (const auto& each : sizes) total += each[0];
  std::vector<int> counts;
  for (const auto& [given, room, element_size] : sizes) {
    if (room != total || element_size != sizes[0][2]) {
      throw error{errc::shape_mismatch,
                  formatted("the ranks give {} elements of {} bytes, but rank {} has room for {} of {}",
                            total, sizes[0][2], counts.size(), room, element_size),
                  "Size the destination for the elements of all ranks.",
                  {.where = where, .array = std::string{to.name}}};
    }
    counts.push_back(static_cast<int>(given));
  }
  if (message_count(total, where) == 0) return;
  const element_type element{to.element_size, where};
  with_device_current(q, where, [&] {
    check_mpi(MPI_Allgatherv(source.data(), counts[comm.rank()], element, target.data(), counts.data(),
                             starts_of(counts).data(), element, comm.native()),
              "gather", where);
  });
  target.deliver();
}

void spread(const queue& q, const mpi::communicator& comm, const region& values, int root,
            source_location where) {
  const staged both{q, values, root == comm.rank(), staged::need::any_memory, where};
  require_same_size(comm, values, where);
  require_agreement(comm, std::array{index_t{root}}, errc::invalid_argument, "roots", where);
  require_rank(comm, root, where);
  with_device_current(q, where, [&] {
    check_mpi(MPI_Bcast(both.data(), message_count(elements_in(values), where),
                        element_type{values.element_size, where}, root, comm.native()),
              "broadcast", where);
  });
  if (root != comm.rank()) both.deliver();
}

gather_plan::gather_plan(const queue& q, const mpi::communicator& comm, std::size_t element_size,
                         index_t owned_count, std::span<const index_t> wanted, source_location where)
    : owned{owned_count} {
  require_agreement(comm, std::array{static_cast<index_t>(element_size)}, errc::shape_mismatch,
                    "sizes of element", where);
  const std::vector<index_t> starts = number_elements(comm, owned, wanted, where);

  // In order of number, the requests are grouped by owner.
  std::vector<index_t> order(wanted.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](index_t a, index_t b) { return wanted[a] < wanted[b]; });
  std::vector<index_t> requests;
  std::vector<int> asked_of(comm.size());
  std::size_t owner = 0;
  for (const index_t k : order) {
    while (starts[owner + 1] <= wanted[k]) ++owner;
    requests.push_back(wanted[k] - starts[owner]);
    ++asked_of[owner];
  }

  const char* const action = "pass on the lists";
  std::vector<int> asked_by(comm.size());
  check_mpi(MPI_Alltoall(asked_of.data(), 1, MPI_INT, asked_by.data(), 1, MPI_INT, comm.native()), action,
            where);
  std::vector<index_t> asked(
      message_count(std::accumulate(asked_by.begin(), asked_by.end(), index_t{0}), where));
  check_mpi(
      MPI_Alltoallv(requests.data(), asked_of.data(), starts_of(asked_of).data(), MPI_INT64_T, asked.data(),
                    asked_by.data(), starts_of(asked_by).data(), MPI_INT64_T, comm.native()),
      action, where);
  messages = channel{q, comm, element_size, parcels_of(asked_by), parcels_of(asked_of), where};
  picks = to_device(q, asked, "picks", where);
  places = to_device(q, order, "places", where);
}

const queue& gather_plan::require(bool started, index_t size, source_location where) const {
  const queue& q = messages.require(started, where);
  const index_t expected = started ? places.size() : owned;
  if (size == expected) return q;
  throw error{errc::shape_mismatch,
              formatted("the vector has {} elements, but this rank {} {}", size, started ? "wants" : "owns",
                        expected),
              "Give a sub() of a view that is longer.",
              {.where = where}};
}

}  // namespace heddle::detail
