// Timing one of CUB's algorithms.
#pragma once

#include <cstddef>
#include <memory>

#include "cuda.hpp"
#include "harness.hpp"

namespace bench {

/// `call(scratch, bytes)` is one of CUB's, and gets its scratch memory beforehand.
template <class Call>
contender by_cub(const char* name, const hd::queue& q, const stream& s, int times, Call call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  const auto scratch = std::make_shared<hd::array<std::byte>>(q, bytes);
  q.wait();
  return {name, [=, &s] {
            std::size_t size = bytes;
            for (int i = 0; i < times; ++i) check(call(scratch->data(), size));
            s.wait();
          }};
}

}  // namespace bench
