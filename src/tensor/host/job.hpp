// A program, and how the host's threads share it out.
#pragma once

#include <cstddef>

#include "heddle/kernel/indexing.hpp"
#include "tensor/host/compiled.hpp"
#include "tensor/host/scatters.hpp"
#include "tensor/program.hpp"

namespace heddle::detail::fusion {

/// A unit of work is a chunk of the columns of a group of rows, and is cut into tiles.
struct cuts {
  index_t group;
  index_t chunk;
  index_t tile_rows;
  index_t tile_columns;
};

cuts cuts_for(const program& work);

/// A task's closure.
struct job {
  index_t groups() const { return divide_up(work.order.rows, cut.group); }
  index_t chunks() const { return divide_up(work.order.length, cut.chunk); }

  program work;
  cuts cut = cuts_for(work);
  /// The units are dealt out evenly among this many parts.
  index_t parts = 1;
  sharing shares = sharing::none;
  const program_record* record = nullptr;
  bool is_interruptible = false;
};

/// Runs these parts on the calling thread.
void run_parts(const job& whole, index_t first, index_t last, void* scratch);
/// Combines what the parts have left in the scratch memory.
void finish_job(const job& whole, void* scratch);
/// Whether an interrupt has stopped the job, which has ended. It says so once.
bool was_interrupted(const job& whole);

}  // namespace heddle::detail::fusion
