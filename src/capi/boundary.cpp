#include "capi/boundary.hpp"

#include <cstdlib>
#include <cstring>
#include <new>
#include <string>
#include <utility>

#include "capi/buffer_handles.hpp"
#include "core/base/text.hpp"
#include "core/memory/place.hpp"
#include "core/memory/pool.hpp"
#include "support/formatted.hpp"

namespace heddle::capi {
namespace {

/// An argument that is wrong in itself. Only `guard` knows the function, so the message is made there.
struct bad_argument : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

struct body_failed : std::runtime_error {
  body_failed(heddle_status returned, const std::string& message)
      : std::runtime_error{message}, status{returned} {}

  heddle_status status;
};

/// Plain data, since an atexit handler may still call Heddle after the thread's destructors have run.
struct last_error {
  heddle_status status = HEDDLE_STATUS_OK;
  heddle_status even_if_cleared = HEDDLE_STATUS_OK;
  std::uint64_t count = 0;
  char* message = nullptr;
  const char* otherwise = "";  ///< For when there is no memory for a message.

  void set_message(char* owned) { std::free(std::exchange(message, owned)); }
};
thread_local last_error last;

heddle_status keep(heddle_status status, const char* message) noexcept {
  struct at_thread_exit {
    ~at_thread_exit() { last.set_message(nullptr); }
  };
  thread_local const at_thread_exit tidy;
  last.set_message(message != nullptr ? strdup(message) : nullptr);
  last.otherwise = heddle_status_text(status);
  ++last.count;
  return last.status = last.even_if_cleared = status;
}

/// The core's advice for these errors names C++ functions.
std::string for_any_language(const error& failure) {
  std::string message = failure.what();
  const bool capturing = failure.code() == errc::capturing;
  const std::size_t name = message.find("heddle::", message.find('\n'));
  if (name == std::string::npos || (!capturing && failure.code() != errc::not_accessible)) return message;
  const std::size_t line = message.rfind('\n', name) + 1;
  return message.replace(line, message.find('\n', name) - line,
                         capturing ? "Recorded work hasn't run yet. Move this call out of the capture."
                                   : "Copy the data to where it is used, or allocate it as unified memory.");
}

heddle_status describe_failure(const char* function) {
  try {
    throw;
  } catch (const error& failure) {
    return keep(static_cast<heddle_status>(failure.code()), for_any_language(failure).c_str());
  } catch (const body_failed& failure) {
    return keep(failure.status, failure.what());
  } catch (const bad_argument& failure) {
    return keep(HEDDLE_STATUS_INVALID_ARGUMENT,
                formatted("heddle: {} can't take {}.", function, failure.what()).c_str());
  } catch (const std::bad_alloc&) {
    return keep(HEDDLE_STATUS_OUT_OF_MEMORY, "heddle: the host is out of memory.");
  } catch (const std::exception& failure) {
    return keep(HEDDLE_STATUS_UNKNOWN, formatted("heddle: {} failed: {}.", function, failure.what()).c_str());
  }
}

}  // namespace

heddle_status note_failure(const char* function) noexcept {
  try {
    return describe_failure(function);
  } catch (const std::bad_alloc&) {
    return keep(HEDDLE_STATUS_OUT_OF_MEMORY, nullptr);
  } catch (...) {
    return keep(HEDDLE_STATUS_UNKNOWN, nullptr);
  }
}

void callback::operator()() const {
  const std::uint64_t earlier = last.count;
  const heddle_status status = body(state);
  if (status == HEDDLE_STATUS_OK) return;
  if (last.count != earlier && last.even_if_cleared == status)
    throw body_failed{status, heddle_last_error_message()};
  throw body_failed{status,
                    formatted("heddle: the body that was being recorded returned status {}.", status)};
}

void refuse_null(const char* name) { throw bad_argument{formatted("null as `{}`", name)}; }

void refuse_value(const char* name, std::int64_t value) {
  throw bad_argument{formatted("{} as `{}`", value, name)};
}

void require_within(const void* data, std::size_t bytes, std::string_view what, std::size_t before) {
  refuse_buffer_handle(data, what);
  detail::block* held = detail::block_index::find(data);
  if (held == nullptr) return;
  const auto offset = static_cast<std::size_t>(static_cast<const std::byte*>(data) - held->address);
  if (before <= offset && offset <= held->requested && bytes <= held->requested - offset) return;
  const std::string name = held->owner.name_of(*held);
  throw error{errc::out_of_bounds,
              formatted("{} runs past the {} of {}, which has {} bytes: it is {} bytes from byte {}", what,
                        before > offset ? "start" : "end", detail::quoted_or(name, "its buffer"),
                        held->requested, before + bytes, static_cast<std::ptrdiff_t>(offset - before)),
              {},
              {.array = name}};
}

detail::region checked_region(const void* data, std::size_t count, std::size_t element_size, const char* name,
                              std::string_view what) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, element_size, &bytes) || bytes > detail::largest_allocation) {
    throw error{errc::out_of_bounds, formatted("{} is larger than any machine's memory", what)};
  }
  if (bytes > 0) {
    if (data == nullptr) refuse_null(name);
    require_within(data, bytes, what);
  }
  return {.data = const_cast<void*>(data),
          .element_size = element_size,
          .rank = 1,
          .extents = {static_cast<index_t>(count)},
          .strides = {static_cast<index_t>(element_size)}};
}

}  // namespace heddle::capi

using heddle::capi::last;

heddle_status heddle_get_last_error() { return std::exchange(last.status, HEDDLE_STATUS_OK); }

heddle_status heddle_peek_last_error() { return last.status; }

const char* heddle_last_error_message() { return last.message != nullptr ? last.message : last.otherwise; }
