// Who does a piece of work, and what is known to come before it.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "heddle/detail/failure.hpp"

namespace heddle::detail::sim {

/// The `step`th piece of work of a stream.
struct position {
  std::size_t stream = 0;
  std::uint64_t step = 0;
};

/// For each stream, how much of its work comes before some point.
class vector_clock {
 public:
  std::uint64_t operator[](std::size_t stream) const { return stream < steps_.size() ? steps_[stream] : 0; }
  bool covers(position work) const { return (*this)[work.stream] >= work.step; }
  bool covers(const vector_clock& other) const {
    for (std::size_t stream = 0; stream < other.steps_.size(); ++stream) {
      if (!covers(position{stream, other[stream]})) return false;
    }
    return true;
  }

  void include(position work) {
    if (work.stream >= steps_.size()) steps_.resize(work.stream + 1);
    steps_[work.stream] = std::max(steps_[work.stream], work.step);
  }
  void include(const vector_clock& other) {
    for (std::size_t stream = 0; stream < other.steps_.size(); ++stream)
      include(position{stream, other[stream]});
  }

 private:
  std::vector<std::uint64_t> steps_;
};

/// Numbers the host's submissions and frees in the order that it made them.
inline std::uint64_t next_ticket() {
  static std::atomic<std::uint64_t> last{0};
  return ++last;
}

struct actor {
  enum class role : std::uint8_t {
    kernel,
    transfer,  ///< A copy or a fill. It can reach every device's memory, and the host's.
    native,    ///< The host code given to `enqueue_native`.
  };

  role is = role::kernel;
  int device = 0;
  const site* origin = nullptr;
  std::uint64_t ticket = 0;
  position at{};
};

}  // namespace heddle::detail::sim
