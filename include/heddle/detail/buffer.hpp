// Untyped memory from a device's pool.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "heddle/config.hpp"
#include "heddle/device.hpp"
#include "heddle/error.hpp"
#include "heddle/memory.hpp"
#include "heddle/queue.hpp"

namespace heddle {

struct array_options {
  std::string_view name{};  ///< Shown in errors.
  memory kind = memory::device;
};

namespace detail {

struct block;

/// Every allocation starts at a multiple of this.
inline constexpr std::size_t buffer_alignment = 256;

/// Throws `errc::capturing`, saying that it can't do `action`.
HEDDLE_API void require_not_capturing(const queue& q, const char* action, source_location where);

class HEDDLE_API buffer {
 public:
  buffer() = default;
  buffer(const queue& q, index_t count, std::size_t element_size, const array_options& options,
         source_location where, bool is_table = false);

  /// Refers to memory that the caller owns.
  static buffer adopt(const queue& q, void* data, index_t count, std::string_view name,
                      source_location where);

  buffer(buffer&& other) noexcept { swap(other); }
  buffer& operator=(buffer&& other) noexcept {
    buffer{std::move(other)}.swap(*this);
    return *this;
  }
  ~buffer();

  void swap(buffer& other) noexcept;

  void* data() const noexcept { return data_; }
  /// `data()`, or an error if the host can't reach it.
  void* host_data(source_location where) const;
  const heddle::device& device() const noexcept { return device_; }
  memory kind() const noexcept { return kind_; }
  const std::string& name() const noexcept { return name_; }

 private:
  void* data_ = nullptr;
  block* block_ = nullptr;
  heddle::device device_;
  memory kind_ = memory::device;
  std::string name_;
};

}  // namespace detail
}  // namespace heddle
