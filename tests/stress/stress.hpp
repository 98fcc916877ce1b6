// What the two parts of the stress test share. A failed check throws.
#pragma once

#include <heddle/device.hpp>
#include <stdexcept>
#include <string>

namespace hd = heddle;

/// Eight threads do random jobs for this long, and for long enough that each does every job.
void run_threads(const hd::device& device, double seconds);
/// A million launches and allocations must leave the pools and the heap as they were.
void run_flat(const hd::device& device);

inline void require(bool holds, const std::string& complaint, int line = __builtin_LINE()) {
  if (!holds) throw std::runtime_error{"line " + std::to_string(line) + ": " + complaint};
}

inline void require_equal(long long found, long long expected, int line = __builtin_LINE()) {
  if (found != expected) require(false, std::to_string(found) + " isn't " + std::to_string(expected), line);
}
