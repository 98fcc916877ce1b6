// What the tests of the algorithms share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <heddle/detail/algorithm_call.hpp>
#include <random>
#include <vector>

#include "support.hpp"

namespace algorithm_tests {

/// On and around the lengths of runs, groups, tiles and threads' parts.
inline const std::vector<hd::index_t> awkward_sizes{0,   1,   2,    7,    15,   16,   17,    63,    64,    65,
                                                    255, 257, 1023, 4095, 4096, 4097, 32769, 65537, 200003};

/// `make(bits)` for each of `size` random words.
template <class Make>
auto generate(hd::index_t size, std::uint64_t seed, const Make& make) {
  std::mt19937_64 bits{seed + static_cast<std::uint64_t>(size)};
  std::vector<decltype(make(bits()))> values;
  values.reserve(static_cast<std::size_t>(size));
  for (hd::index_t i = 0; i < size; ++i) values.push_back(make(bits()));
  return values;
}

template <class T>
hd::array<T> upload(const hd::queue& q, const std::vector<T>& values, std::string_view name = {}) {
  hd::array<T> result{q, values.size(), {.name = name}};
  hd::copy(q, values, result);
  return result;
}

/// Compares bytes, so it tells the zeros and the NaNs apart.
template <class T>
testing::AssertionResult same_bytes(const std::vector<T>& got, const std::vector<T>& wanted) {
  if (got.size() != wanted.size())
    return testing::AssertionFailure() << got.size() << " elements, not " << wanted.size();
  for (std::size_t i = 0; i < got.size(); ++i) {
    if (std::memcmp(static_cast<const void*>(&got[i]), static_cast<const void*>(&wanted[i]), sizeof(T)) == 0)
      continue;
    return testing::AssertionFailure()
           << "element " << i << " of " << got.size() << " is " << testing::PrintToString(got[i]) << ", not "
           << testing::PrintToString(wanted[i]);
  }
  return testing::AssertionSuccess();
}

template <class T>
testing::AssertionResult holds(const hd::queue& q, const hd::array<T>& got, const std::vector<T>& wanted) {
  return same_bytes(hd::to_vector(q, got), wanted);
}

/// For calling the generic versions, which no device here would choose for itself.
inline hd::detail::algorithm_call generic_call(const hd::queue& q) {
  return {q, "generic", hd::source_location::current()};
}

/// Whether the device has this much memory to spare.
inline bool has_room(const hd::queue& q, std::size_t gibibytes) {
  return q.device().info().free_memory > (gibibytes + 1) << 30U;
}

}  // namespace algorithm_tests
