#pragma once

#include <heddle/heddle.hpp>
#include <optional>

namespace command {

/// Medians of several timings. Rates are in bytes a second, and count bytes both read and written on the
/// device.
struct delivery {
  double copy_rate = 0;
  double triad_rate = 0;
  double dot_rate = 0;
  double launch_seconds = 0;
  double reduction_seconds = 0;

  struct transfer_rates {
    double upload;
    double download;
  };
  /// Absent on a CPU device, which has nothing to transfer.
  std::optional<transfer_rates> ordinary;
  std::optional<transfer_rates> pinned;
};

/// Takes a second or two. Throws if the device computes a wrong result.
delivery probe(const heddle::queue& q);

}  // namespace command
