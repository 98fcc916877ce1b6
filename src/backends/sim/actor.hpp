// Who does a piece of work, and what is known to come before it.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "heddle/kernel/failure.hpp"

namespace heddle::detail::sim {

/// A piece of a stream's work. All streams take their steps from one count, in the order of submission.
struct position {
  std::size_t stream = 0;
  std::uint64_t step = 0;

  auto operator<=>(const position&) const = default;
};

/// The latest work of some streams that comes before a point. It may leave out what the host had waited for
/// by then, which keeps it short however many streams there are.
class vector_clock {
 public:
  std::uint64_t operator[](std::size_t stream) const {
    const auto found = std::ranges::lower_bound(latest_, stream, {}, &position::stream);
    return found != latest_.end() && found->stream == stream ? found->step : 0;
  }
  bool covers(position work) const { return (*this)[work.stream] >= work.step; }
  auto begin() const { return latest_.begin(); }
  auto end() const { return latest_.end(); }

  void include(position work) {
    auto found = std::ranges::lower_bound(latest_, work.stream, {}, &position::stream);
    if (found == latest_.end() || found->stream != work.stream) found = latest_.insert(found, work);
    found->step = std::max(found->step, work.step);
  }
  void include(const vector_clock& other) {
    for (const position work : other) include(work);
  }
  template <class Predicate>
  void forget_if(const Predicate& chosen) {
    std::erase_if(latest_, chosen);
  }

 private:
  std::vector<position> latest_;  ///< In the order of the streams.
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
