// Binary searches of a vector that is in the order of the sorts.
#include <cstdint>

#include "heddle/algorithm/algorithm_call.hpp"
#include "tensor/kernels/sort_keys.hpp"
#include "tensor/kernels/table.hpp"

namespace heddle::detail::fusion {
namespace {

template <class Word>
struct find_place {
  element_bits<Word> sorted;
  element_bits<Word> values;
  key_rule<Word> key_of;
  index_t* to;
  index_t length;
  bool after_ties;

  HEDDLE_FUNCTION bool goes_after(Word key, index_t position) const {
    const Word other = key_of(sorted[position]);
    return after_ties ? other <= key : other < key;
  }

  HEDDLE_FUNCTION void operator()(index_t i) const {
    const Word key = key_of(values[i]);
    index_t first = 0;
    // Every search takes as many rounds, and no branch depends on an element.
    for (index_t left = length; left > 1; left -= left / 2)
      first += left / 2 * static_cast<index_t>(goes_after(key, first + left / 2 - 1));
    to[i] = first + static_cast<index_t>(goes_after(key, first));
  }
};

template <class Word>
void search_as(const algorithm_call& call, const search_request& request) {
  const element_bits<Word> sorted{request.sorted, request.length, request.type};
  const element_bits<Word> values{request.values, request.count, request.type};
  detail::step(call, request.count,
               find_place<Word>{sorted, values, key_rule<Word>{request.type, false}, request.to,
                                request.length, request.after_ties});
}

}  // namespace

void search_sorted(const queue& q, const search_request& request) {
  const algorithm_call call{q, "searchsorted", {}};
  (tensors::size_of(request.type) == 8 ? search_as<std::uint64_t> : search_as<std::uint32_t>)(call, request);
}

}  // namespace heddle::detail::fusion
