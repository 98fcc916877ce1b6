// Naming the parts of a program, and reading what they took.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "heddle/config.hpp"
#include "heddle/device.hpp"
#include "heddle/error.hpp"

namespace heddle {

namespace detail {
struct open_region;
}

/// Names what this thread does until the object is destroyed, in the profile, the trace and NVTX. Regions
/// nest. Work belongs to the region that queued it, whenever it runs, so a region never waits.
class HEDDLE_API profile_region {
 public:
  [[nodiscard]] explicit profile_region(std::string_view name);
  profile_region(const profile_region&) = delete;
  profile_region& operator=(const profile_region&) = delete;
  ~profile_region();

 private:
  detail::open_region* timed_ = nullptr;
  void (*end_range_)() = nullptr;
};

struct region_total {
  std::string path;  ///< Its name after those of the regions around it, as in "step/pressure".
  index_t calls = 0;
  double host_seconds = 0;    ///< From its start to its end.
  double device_seconds = 0;  ///< Of the kernels, copies and fills that it and its inner regions queued.
};

/// The calls of one kernel, or one direction of copy, on one device and in one region.
struct work_total {
  std::string name;
  std::string region;  ///< A path, which is empty outside all regions.
  heddle::device device;
  index_t calls = 0;
  double seconds = 0;
  std::size_t bytes = 0;  ///< That it read and wrote. Zero unless the views of every call tell.
};

struct profile_totals {
  std::vector<region_total> regions;  ///< Each is followed by those inside it.
  std::vector<work_total> work;
};

/// Times all later work, as HEDDLE_PROFILE does, but prints nothing.
HEDDLE_API void start_profile();

/// The totals so far, once the work that has been queued has finished. A region's calls and host time count
/// when it ends. Throws if nothing has started the profile.
HEDDLE_API profile_totals read_profile(source_location where = source_location::current());

}  // namespace heddle
