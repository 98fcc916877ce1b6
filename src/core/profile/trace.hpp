// The timeline that HEDDLE_TRACE writes, in the Trace Event format that Perfetto opens.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "core/queue/timed_scope.hpp"
#include "os/pending_file.hpp"

namespace heddle::detail {

/// Events go to a file beside the target as they come, which takes the target's name once it is whole.
class trace_file {
 public:
  /// With an empty path, it does nothing. A failure is reported on standard error and ends the trace.
  explicit trace_file(std::string_view path);

  void add(const sample& done);
  void finish();

 private:
  void append(const std::string& event);
  void flush();
  void attempt(const std::function<void()>& step);

  std::filesystem::path target_;
  std::optional<os::pending_file> file_;
  /// Not a stream's buffer, which the child of a fork would write out a second time.
  std::string unwritten_;
  std::map<std::string, int> processes_;
  std::set<std::pair<int, std::uint64_t>> tracks_;
};

}  // namespace heddle::detail
