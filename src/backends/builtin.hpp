// The back ends that are part of the core library.
#pragma once

#include <exception>
#include <string>

#include "backends/table.hpp"
#include "heddle/config.hpp"

namespace heddle::detail {

const backend_table& sequential_backend();
const backend_table& threads_backend();
const backend_table& sim_backend();

namespace sim {
/// The sentence that ends each of `sim`'s reports.
std::string seed_text();
/// Makes the process end with a failing status if `unseen`, which nothing caught, reports a bug.
void fail_at_exit(const std::exception& unseen);
}  // namespace sim

/// Copies the elements at positions [first, last) on this thread.
void copy_on_host(const transfer& what, index_t first, index_t last);
/// The same on all threads, where that pays.
void copy_on_threads(const transfer& what, index_t first, index_t last);
/// A fill, as the copy that reads its pattern again and again. It refers to `fill`.
transfer as_copy(const transfer& fill);

}  // namespace heddle::detail
