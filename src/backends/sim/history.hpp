// Which earlier accesses the running code could be racing with.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "backends/sim/actor.hpp"
#include "backends/sim/shadow.hpp"
#include "heddle/config.hpp"

namespace heddle::detail::sim {

/// Gives each iteration that makes an access a serial number. Iterations run one after another, so the
/// launch, the unit and the phase that are running each cover the numbers from some start onwards. A unit is
/// an index of a loop, a chunk of a reduction or a team, and a phase is one `visit` within it.
class history {
 public:
  history(const actor& who, const vector_clock& after) : who_{who}, after_{after} {}

  void begin_unit(index_t unit) {
    unit_start_ = next_serial;
    running_ = {.unit = unit};
  }
  /// The last step of a launch, which follows all of its units.
  void begin_finish() {
    begin_unit(0);
    unit_start_ = launch_start_;
  }
  void begin_phase() {
    phase_start_ = next_serial;
    outer_ = running_;
  }
  void begin_item(index_t item) { running_ = {.unit = outer_.unit, .item = item}; }
  void end_phase() {
    phase_start_ = never;
    running_ = outer_;
  }

  /// The running iteration's stamp. Call it before the questions below.
  stamp now() {
    if (running_.serial == 0) [[unlikely]] {
      number_iteration();
    }
    return running_.serial;
  }

  /// Whether the access is so old that it certainly comes first. Most are.
  bool settled(stamp earlier) const { return earlier < horizon_; }
  bool in_this_launch(stamp earlier) const { return earlier >= launch_start_; }
  bool unordered(stamp earlier) const {
    if (settled(earlier)) return false;
    if (!in_this_launch(earlier)) return !follows_launch_of(earlier);
    return earlier < unit_start_ || (earlier >= phase_start_ && earlier < running_.serial);
  }

  /// The host has waited for a stream's work up to `finished`, so all work after the step `latest` follows
  /// it.
  static void note_wait(position finished, std::uint64_t latest);

  /// The work that made an access which isn't settled.
  static const actor& actor_of(stamp earlier);
  /// "iteration 5", for an access of this launch.
  std::string iteration_text(stamp access) const;

 private:
  static constexpr stamp never = ~stamp{0};

  struct iteration {
    index_t unit = 0;
    index_t item = -1;
    stamp serial = 0;
  };

  void number_iteration();
  bool follows_launch_of(stamp earlier) const;

  static inline stamp next_serial = stamp{1} << how::bits;

  const actor& who_;
  const vector_clock& after_;
  const stamp launch_start_ = next_serial;
  stamp horizon_ = next_serial;
  stamp unit_start_ = next_serial;
  stamp phase_start_ = never;
  iteration running_;
  iteration outer_;
};

}  // namespace heddle::detail::sim
