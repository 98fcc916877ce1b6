// What the tests of the algorithms share.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <heddle/algorithm/algorithm_call.hpp>
#include <random>
#include <vector>

#include "support.hpp"

namespace algorithm_tests {

/// On and around the lengths of runs, groups, tiles and threads' parts.
inline const std::vector<hd::index_t> awkward_sizes{
    0, 1, 2, 7, 15, 16, 17, 63, 64, 65, 255, 257, 1023, 4095, 4096, 4097, 4353, 32769, 65537, 200003};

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

/// Of mixed sizes and signs, so that another order rounds differently.
inline std::vector<float> awkward_terms(hd::index_t size) {
  return generate(size, 20, [](std::uint64_t bits) {
    return std::ldexp(static_cast<float>(bits % 200001) - 1e5F, static_cast<int>(bits >> 61U)) / 7;
  });
}

/// Offsets from `lower`, for each kind of segments: tiny, short, around a chunk, by a power law, long, and
/// mostly empty.
template <class Offset>
std::vector<std::vector<Offset>> all_offsets(Offset lower) {
  std::vector<std::vector<Offset>> all{{lower}, {lower, lower, lower}, {lower, lower + 1}};
  std::mt19937_64 bits{20};  // NOLINT(bugprone-random-generator-seed)
  for (int kind = 0; kind < 12; ++kind) {
    std::vector<Offset>& offsets = all.emplace_back(1, lower);
    while (offsets.back() < (kind < 6 ? 6000 : 100000)) {
      const std::uint64_t draw = bits();
      const std::uint64_t lengths[]{draw % 17,
                                    32 + draw % 49,
                                    256 * (draw % 17) + draw / 17 % 2,
                                    70000 / (1 + draw % 30000),
                                    draw % 300000,
                                    draw % 20 == 0 ? draw % 999 : 0};
      offsets.push_back(offsets.back() + static_cast<Offset>(lengths[kind % 6]));
    }
  }
  return all;
}

/// For calling the generic versions, which no device here would choose for itself.
inline hd::detail::algorithm_call generic_call(const hd::queue& q) {
  return {q, "generic", hd::source_location::current()};
}

/// A length past every 32-bit index.
inline constexpr hd::index_t huge = (hd::index_t{1} << 32) + 1;

/// Whether this is a real device with so much memory to spare.
inline bool has_room(const hd::queue& q, std::size_t gibibytes) {
  return q.policy() != hd::policy::sim && q.device().info().free_memory > (gibibytes + 1) << 30U;
}

/// A CPU would take minutes over most huge arrays.
inline bool is_large_gpu(const hd::queue& q) { return !is_cpu(q) && has_room(q, 40); }

/// Declared before huge arrays, it keeps them out of the pool that later tests use.
struct trim_at_end {
  hd::device device;

  ~trim_at_end() { hd::trim(device); }
};

template <class T>
std::vector<T> elements_at(const hd::queue& q, const hd::array<T>& values, hd::index_t first,
                           hd::index_t count) {
  return hd::to_vector(q, hd::in(q, values).sub(hd::box<1>::between(first, first + count)));
}

template <class T>
void set_element(const hd::queue& q, hd::array<T>& values, hd::index_t at, std::type_identity_t<T> value) {
  hd::fill(q, hd::out(q, values).sub(hd::box<1>::between(at, at + 1)), value);
}

}  // namespace algorithm_tests
