// The totals that HEDDLE_PROFILE prints.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <utility>

#include "core/queue/timed_scope.hpp"

namespace heddle::detail {

/// A kernel's name, or else its source line, or what the work was.
std::string label_of(const sample& done);

class profile_table {
 public:
  void add(const sample& done);
  /// To standard error.
  void print(double elapsed) const;

 private:
  struct total {
    std::size_t calls = 0;
    std::size_t bytes = 0;
    double seconds = 0;
  };
  using totals = std::map<std::pair<activity, std::string>, total>;

  static void print_device(device_state& device, const totals& all);

  std::map<std::string, std::pair<device_state*, totals>> devices_;
};

}  // namespace heddle::detail
