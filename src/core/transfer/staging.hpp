// Copies between ordinary host memory and a device, through a few pinned buffers.
#pragma once

#include "backends/table.hpp"
#include "heddle/error.hpp"
#include "heddle/queue.hpp"

namespace heddle::detail {

// Threads fill or empty one buffer while the device moves another. The device's side is packed, and the
// host's may have any strides. Both wait for the queue's earlier work, and have finished with host memory on
// return.
void staged_upload(const queue& q, const transfer& what, source_location where);
void staged_download(const queue& q, const transfer& what, source_location where);

}  // namespace heddle::detail
