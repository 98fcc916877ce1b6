#include "heddle/detail/buffer.hpp"

#include "core/base/internals.hpp"
#include "core/base/text.hpp"
#include "core/memory/place.hpp"
#include "core/memory/pool.hpp"
#include "core/queue/queue_state.hpp"
#include "support/formatted.hpp"

namespace heddle::detail {

void require_not_capturing(const queue& q, const char* action, source_location where) {
  const auto held = state_of(q).lock(where);
  state_of(q).require_not_capturing({action, where});
}

buffer::buffer(const queue& q, index_t count, std::size_t element_size, const array_options& options,
               source_location where, bool is_table)
    : device_{q.device()}, kind_{options.kind}, name_{options.name} {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, element_size, &bytes) || bytes > largest_allocation) {
    throw error{errc::out_of_memory,
                formatted("{} would have {} elements of {} bytes, more than any machine holds",
                          quoted_or(name_, "an array"), count, element_size),
                {},
                {.where = where, .array = name_}};
  }
  if (bytes == 0) return;
  block_ = state_of(q)
               .allocate_for_user(kind_, {.bytes = bytes,
                                          .name = name_,
                                          .where = where,
                                          .element_size = element_size,
                                          .is_table = is_table})
               .release();
  data_ = block_->address;
}

buffer buffer::adopt(const queue& q, void* data, index_t count, std::string_view name,
                     source_location where) {
  if (data == nullptr && count > 0) raise(errc::invalid_argument, "can't adopt a null pointer", "", where);
  const place found = locate(data, &state_of(q).device);
  buffer result;
  result.data_ = data;
  result.device_ = found.owner != nullptr ? found.owner->handle() : q.device();
  result.kind_ = found.kind;
  result.name_ = name;
  return result;
}

void buffer::swap(buffer& other) noexcept {
  if (body_watch* watch = body_watch::current()) {
    watch->note_change(this, data_, other.data_);
    watch->note_change(&other, other.data_, data_);
  }
  std::swap(data_, other.data_);
  std::swap(block_, other.block_);
  std::swap(device_, other.device_);
  std::swap(kind_, other.kind_);
  name_.swap(other.name_);
}

buffer::~buffer() {
  if (body_watch* watch = body_watch::current()) watch->note_destruction(this);
  if (block_ != nullptr) block_->owner.release(*block_);
}

void* buffer::host_data(source_location where) const {
  if (data_ != nullptr && (kind_ == memory::pinned || kind_ == memory::unified))
    state_of(device_, where).require_no_reset({"read an array", where});
  if (data_ == nullptr || kind_ != memory::device || state_of(device_, where).synchronous()) return data_;
  throw error{errc::not_accessible,
              formatted("the host can't reach {}: it is device memory of {}", quoted_or(name_, "an array"),
                        device_.name()),
              "Fetch it with heddle::copy or heddle::to_vector, or allocate it as memory::unified.",
              {.where = where, .array = name_}};
}

}  // namespace heddle::detail
