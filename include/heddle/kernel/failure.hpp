// How a kernel tells its queue that a check has failed.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/source_location.hpp"

namespace heddle::detail {

/// A place that launches a kernel. Sites live as long as the process.
struct site {
  const char* name;
  source_location where;
};

/// An index that a view refused. `array` is a host address that lives as long as the process.
struct bad_index {
  const char* array;
  int rank;
  index_t index[max_rank];
  index_t lower[max_rank];
  index_t upper[max_rank];
};

/// The first failure since a queue was last waited for, in memory that both sides can reach.
struct failure_report {
  static constexpr size_t text_size = 240;

  unsigned complete;
  int line;
  const site* kernel;
  bad_index bounds;  ///< Its rank is zero for a failed condition.
  char file[text_size];
  char condition[text_size];

  /// Fills in all but `complete`.
  HEDDLE_FUNCTION void describe(const site* in, const char* failed, const bad_index* index,
                                source_location where) {
    line = where.line();
    kernel = in;
    bounds.array = index != nullptr ? index->array : nullptr;
    bounds.rank = index != nullptr ? index->rank : 0;
    // One copy of the whole would take more registers than most kernels do.
    HEDDLE_DETAIL_ROLLED
    for (int d = 0; index != nullptr && d < index->rank; ++d) {
      bounds.index[d] = index->index[d];
      bounds.lower[d] = index->lower[d];
      bounds.upper[d] = index->upper[d];
    }
    copy_text(where.file_name(), file);
    copy_text(failed, condition);
  }

  /// Keeps the end of a long text, which for a path is the part that matters.
  HEDDLE_FUNCTION static void copy_text(const char* from, char* to) {
    size_t length = 0;
    while (from[length] != '\0') ++length;
    if (length >= text_size) from += length - (text_size - 1);
    while ((*to++ = *from++) != '\0') {
    }
  }
};

/// Passed to every GPU kernel.
struct kernel_context {
  failure_report* report;
  unsigned* claim;  ///< In device memory, so that a million failing threads don't queue up on the bus.
  const site* kernel;
};

/// What a kernel that Heddle launches on a GPU is given.
struct native_context {
  int device;
  void* stream;
  void* scratch;
  unsigned* ticket;  ///< A device counter that is zero before every kernel, and must be zero after it.
  kernel_context kernel;
};

}  // namespace heddle::detail
