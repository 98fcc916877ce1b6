// Injecting faults into the `sim` devices. Other devices ignore all of this.
#pragma once

#include <cstdint>

#include "heddle/config.hpp"
#include "heddle/error.hpp"

namespace heddle::sim {

/// The value of HEDDLE_SIM_SEED that repeats this run.
HEDDLE_API std::uint64_t seed();

/// How many allocations have been asked of the `sim` devices, counting Heddle's own temporaries.
HEDDLE_API index_t allocations();

/// Makes the `n`th allocation from now, where 1 is the next, throw `errc::out_of_memory`. Zero cancels that.
HEDDLE_API void fail_allocation(index_t n, source_location where = source_location::current());

/// Makes the `n`th kernel launched from now fault, which loses its device for good. Zero cancels that.
HEDDLE_API void lose_device_at_launch(index_t n, source_location where = source_location::current());

}  // namespace heddle::sim
