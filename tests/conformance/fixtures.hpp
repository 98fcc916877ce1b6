// Data, comparisons and a way to hold a queue up, for the tests of the core.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <random>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "support.hpp"

inline constexpr std::array memory_kinds{hd::memory::host, hd::memory::pinned, hd::memory::device,
                                         hd::memory::unified};

inline bool is_gpu(const hd::queue& q) {
  return q.policy() == hd::policy::cuda || q.policy() == hd::policy::hip;
}

inline testing::AssertionResult mentions(const hd::error& thrown, std::string_view text) {
  if (std::string_view{thrown.what()}.find(text) != std::string_view::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << text << "\" is not in: " << thrown.what();
}

/// Compares bits, and shows the first difference.
template <class T>
testing::AssertionResult identical(const std::vector<T>& actual, const std::vector<T>& expected) {
  if (actual.size() != expected.size()) {
    return testing::AssertionFailure() << actual.size() << " elements, not " << expected.size();
  }
  const auto* left = reinterpret_cast<const unsigned char*>(actual.data());
  const auto* right = reinterpret_cast<const unsigned char*>(expected.data());
  if (actual.empty() || std::memcmp(left, right, actual.size() * sizeof(T)) == 0) {
    return testing::AssertionSuccess();
  }
  const std::size_t at =
      (std::mismatch(left, left + actual.size() * sizeof(T), right).first - left) / sizeof(T);
  return testing::AssertionFailure() << "element " << at << " is " << testing::PrintToString(actual[at])
                                     << ", not " << testing::PrintToString(expected[at]);
}

template <class T>
std::string printed(const T& value) {
  std::ostringstream out;
  out << value;
  return out.str();
}

/// `first`, `first + 1` and so on.
inline std::vector<int> counting(hd::index_t size, int first = 0) {
  std::vector<int> result(size);
  std::iota(result.begin(), result.end(), first);
  return result;
}

inline std::vector<int> repeated(hd::index_t size, int value) { return std::vector<int>(size, value); }

template <class T>
hd::array<T> array_of(const hd::queue& q, const std::vector<T>& values,
                      const hd::array_options& options = {}) {
  hd::array<T> result{q, values.size(), options};
  hd::copy(q, values, result);
  return result;
}

/// The same numbers with every standard library.
class dice {
 public:
  explicit dice(std::uint64_t seed) : engine_{seed} {}
  hd::index_t below(hd::index_t limit) { return static_cast<hd::index_t>(engine_() % limit); }

 private:
  std::mt19937_64 engine_;
};

// Kernels that several files launch. They are templates so that only those files compile them.

struct spin {
  int rounds;

  HEDDLE_FUNCTION void operator()() const {
    std::uint32_t x = 1;
    for (int round = 0; round < rounds; ++round) {
      x ^= x << 13U;
      x ^= x >> 17U;
      x ^= x << 5U;
    }
    HEDDLE_CHECK(x != 0);  // Always so, but no compiler can tell.
  }
};

/// Keeps a GPU's queue busy for some milliseconds, whatever the host does meanwhile.
template <class Queue>
void stall(const Queue& q) {
  hd::single(q, spin{is_gpu(q) ? 1 << 20 : 1}, {.name = "stall"});
}

struct add_amount {
  hd::view<int> to;
  int amount;

  HEDDLE_FUNCTION void operator()(hd::index_t i) const { to[i] += amount; }
};

template <class Storage>
void add(const hd::queue& q, Storage& to, int amount) {
  hd::for_each(q, to.bounds(), add_amount{hd::inout(q, to), amount}, {.name = "add"});
}

struct read_element {
  hd::view<const int> from;

  HEDDLE_FUNCTION hd::index_t operator()(hd::index_t i) const { return from[i]; }
};

template <class Storage>
hd::future<hd::index_t> total(const hd::queue& q, const Storage& of) {
  return hd::reduce(q, of.bounds(), hd::op::sum<hd::index_t>{}, read_element{hd::in(q, of)});
}
