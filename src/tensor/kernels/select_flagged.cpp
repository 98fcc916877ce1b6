// The elements that a mask picks.
#include <cstdint>

#include "heddle/algorithm/placing.hpp"
#include "heddle/algorithm/selection.hpp"
#include "tensor/kernels/table.hpp"

namespace heddle::detail::fusion {

void select_flagged(const queue& q, const select_request& request) {
  const algorithm_call call{q, "tensor mask", {}};
  const selection chosen{call, static_cast<const std::uint64_t*>(request.flags), request.size};
  const index_t count = count_later<index_t>(call, [&](destination<index_t> to) {
                          deliver_count(call, chosen.count(), to);
                        }).get();
  void* const to = request.room_for(count);
  if (count == 0) return;
  const auto place = [&]<class Word>(Word /*tag*/) {
    place_chosen<false>(call, chosen, detail::reading(static_cast<const Word*>(request.from), request.size),
                        request.size, static_cast<Word*>(to));
  };
  if (request.from == nullptr)
    return place_chosen<false>(call, chosen, counting_from<index_t>{0}, request.size,
                               static_cast<index_t*>(to));
  if (request.element_size == 1) return place(std::uint8_t{});
  if (request.element_size == 2) return place(std::uint16_t{});
  if (request.element_size == 4) return place(std::uint32_t{});
  place(std::uint64_t{});
}

}  // namespace heddle::detail::fusion
