// Vector instructions have no cheap way to line significands up, except a floating-point addition. The ones
// here lose nothing in any rounding mode and meet no denormal, but the compiler must not regroup them.
#include "heddle/algorithm/long_sum.hpp"

#include <bit>

#include "heddle/launch/host/isa.hpp"

namespace heddle::detail {
namespace {

constexpr int lanes = 32;
constexpr int most_sweeps = 3;
/// A sweep cuts a term into a high and a low part of this many bits. So it can take those whose exponent is
/// within `reach` of the largest.
constexpr int part_bits = 50;
constexpr int reach = 2 * part_bits - 53;
static_assert(terms_in_batch % lanes == 0 && terms_in_batch <= 1 << (62 - part_bits));

double power_of_two(int field) { return std::bit_cast<double>(to_bits(std::int64_t{field}) << 52U); }
/// A term's power of two alone: zero for a denormal, and infinity for a NaN.
double scale_of(double term) { return std::bit_cast<double>(to_bits(term) & 0x7ffULL << 52U); }

int highest_exponent_field(const double* terms, int count) {
  double tops[lanes]{};
  for (int first = 0; first < count; first += lanes) {
#pragma omp simd
    for (int l = 0; l < lanes; ++l) {
      const double scale = scale_of(terms[first + l]);
      tops[l] = tops[l] > scale ? tops[l] : scale;
    }
  }
  double top = 0;
#pragma omp simd reduction(max : top)
  for (int l = 0; l < lanes; ++l) top = top > tops[l] ? top : tops[l];  // NOLINT(modernize-loop-convert)
  return static_cast<int>(to_bits(top) >> 52U);
}

/// Moves the terms within reach of the exponent field `top` into the sum. Returns whether any are left.
bool sweep(long_sum& sum, double* terms, int count, int top) {
  // Added to an anchor, a part shows as an integer in the lowest bits.
  const double high_anchor = 1.5 * power_of_two(top + 3);
  const double low_anchor = 1.5 * power_of_two(top + 3 - part_bits);
  const double least = power_of_two(top - reach);
  std::uint64_t highs = 0 - count * to_bits(high_anchor);
  std::uint64_t lows = 0 - count * to_bits(low_anchor);
  std::uint64_t left = 0;
#pragma omp simd reduction(+ : highs, lows) reduction(| : left)
  for (int k = 0; k < count; ++k) {
    const double taken = scale_of(terms[k]) >= least ? terms[k] : 0;
    const double high = taken + high_anchor;
    highs += to_bits(high);
    lows += to_bits((taken - (high - high_anchor)) + low_anchor);
    const std::uint64_t rest = to_bits(terms[k]) ^ to_bits(taken);
    terms[k] = std::bit_cast<double>(rest);
    left |= rest;
  }
  sum_window window;
  const auto place_of = [](double anchor) { return static_cast<unsigned>(split_double{anchor}.place); };
  window.add_at(static_cast<std::int64_t>(highs), place_of(high_anchor), spill_into{sum});
  window.add_at(static_cast<std::int64_t>(lows), place_of(low_anchor), spill_into{sum});
  window.flush(spill_into{sum});
  return left << 1U != 0;
}

bool all_zero(const double* terms, int count) {
  std::uint64_t seen = 0;
#pragma omp simd reduction(| : seen)
  for (int k = 0; k < count; ++k) seen |= to_bits(terms[k]);
  return seen << 1U == 0;
}

void add_in_sweeps(long_sum& sum, double* terms, int count) {
  for (; count % lanes != 0; ++count) terms[count] = 0;
  for (int round = 0; round < most_sweeps; ++round) {
    const int top = highest_exponent_field(terms, count);
    if (top < 2 * part_bits || top + 3 > split_double::not_finite) break;
    if (!sweep(sum, terms, count, top)) return;
  }
  if (all_zero(terms, count)) return;
  sum_window window;
  for (int k = 0; k < count; ++k) window.add(terms[k], spill_into{sum});
  window.flush(spill_into{sum});
}

}  // namespace

batch_adder best_batch_adder() { return host::vectorised<&add_in_sweeps>::best(); }

}  // namespace heddle::detail
