// A tensor's elements on the host, whatever their type, for comparing with plain loops.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <heddle/tensor.hpp>
#include <random>
#include <string>
#include <vector>

#include "fixtures.hpp"

namespace elements {

using hd::dtype;
using hd::index_t;
using hd::tensor;
using hd::tensors::dims;
using words = std::vector<std::uint64_t>;

inline constexpr dtype all_types[]{dtype::boolean, dtype::int8,    dtype::int16,   dtype::int32,
                                   dtype::int64,   dtype::uint8,   dtype::uint16,  dtype::uint32,
                                   dtype::uint64,  dtype::float16, dtype::float32, dtype::float64};

inline std::mt19937_64 seeded(std::uint64_t seed) { return std::mt19937_64{seed}; }

inline index_t count_of(const dims& shape, int from_axis = 0) {
  index_t count = 1;
  for (int d = from_axis; d < shape.size(); ++d) count *= shape[d];
  return count;
}

template <class T>
tensor upload(const hd::queue& q, std::vector<T> values, const dims& shape,
              dtype type = hd::tensors::dtype_of<T>) {
  return hd::tensors::copy_from(q, {.data = values.data(), .dtype = type, .shape = shape});
}

template <class T>
tensor upload(const hd::queue& q, const std::vector<T>& values) {
  return upload(q, values, {static_cast<index_t>(values.size())});
}

template <class T>
std::vector<T> download(const tensor& x) {
  std::vector<T> values(x.size() * size_of(x.dtype()) / sizeof(T));
  hd::tensors::copy_to(x, values.data(), values.size() * sizeof(T));
  return values;
}

/// Each element is the low bytes of a word.
inline tensor from_bits(const hd::queue& q, const words& bits, const dims& shape, dtype type) {
  const std::size_t width = size_of(type);
  std::vector<char> bytes(bits.size() * width);
  for (std::size_t i = 0; i < bits.size(); ++i) std::memcpy(&bytes[i * width], &bits[i], width);
  return upload(q, bytes, shape, type);
}

inline words bits_of(const tensor& x) {
  const std::size_t width = size_of(x.dtype());
  const std::vector<char> bytes = download<char>(x);
  words bits(x.size());
  for (std::size_t i = 0; i < bits.size(); ++i) std::memcpy(&bits[i], &bytes[i * width], width);
  return bits;
}

/// Exact for every type.
inline long double value_of(std::uint64_t bits, dtype type) {
  if (type == dtype::float64) return std::bit_cast<double>(bits);
  if (type == dtype::float32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (type == dtype::float16) {
    const auto exponent = static_cast<int>(bits >> 10U & 31U);
    const auto fraction = static_cast<long double>(bits & 1023U);
    const long double finite =
        exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
    const long double magnitude = exponent < 31 ? finite : fraction == 0 ? HUGE_VALL : std::nanl("");
    return bits >> 15U != 0 ? -magnitude : magnitude;
  }
  if (type < dtype::int8 || type > dtype::int64) return static_cast<long double>(bits);
  const std::size_t spare = 64 - 8 * size_of(type);
  return static_cast<long double>(static_cast<std::int64_t>(bits << spare) >> spare);
}

using numbers = std::vector<long double>;

inline numbers values_of(const tensor& x) {
  const dtype type = x.dtype();
  numbers values;
  values.reserve(x.size());
  for (const std::uint64_t bits : bits_of(x)) values.push_back(value_of(bits, type));
  return values;
}

inline std::size_t in_use(const hd::queue& q) { return hd::statistics(q.device()).in_use; }

}  // namespace elements
