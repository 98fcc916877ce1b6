// The totals that HEDDLE_PROFILE prints, and that a program can read.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "core/queue/timed_scope.hpp"
#include "heddle/profile.hpp"

namespace heddle::detail {

/// A kernel's or a region's name, or else a kernel's source line, or what the work was.
std::string label_of(const sample& done);

class profile_table {
 public:
  void add(const sample& done);
  profile_totals totals() const;
  /// To standard error.
  void print(double elapsed) const;

 private:
  struct total {
    index_t calls = 0;
    double seconds = 0;
    std::size_t bytes = 0;
    bool lacks_bytes = false;  ///< For some call.

    void add(const total& more);
    std::size_t known_bytes() const { return lacks_bytes ? 0 : bytes; }
  };
  /// For each kind of work and label, the total in each region.
  using rows = std::map<std::pair<activity, std::string>, std::map<const region_node*, total>>;

  /// Each is followed by those inside it.
  std::vector<std::pair<const region_node*, region_total>> listed_regions() const;
  void print_regions() const;
  static void print_device(device_state& device, const rows& all);

  std::map<std::string, std::pair<device_state*, rows>> devices_;
  std::map<const region_node*, region_total> regions_;
};

}  // namespace heddle::detail
