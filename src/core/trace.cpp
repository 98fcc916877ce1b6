#include "core/trace.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <nlohmann/json.hpp>
#include <random>

#include "core/profile_table.hpp"
#include "core/text.hpp"

namespace heddle::detail {
namespace {

using nlohmann::json;

std::string text_of(const json& event) { return event.dump(-1, ' ', false, json::error_handler_t::replace); }

}  // namespace

trace_file::trace_file(std::string_view path) {
  if (path.empty()) return;
  std::error_code why;
  target_ = std::filesystem::weakly_canonical(std::filesystem::absolute(path, why), why);
  if (why) target_ = path;
  // Renaming would replace a device or a pipe.
  if (std::filesystem::exists(target_, why) && !std::filesystem::is_regular_file(target_, why)) {
    give_up(std::make_error_code(std::errc::invalid_argument));
    return;
  }
  partial_ = fmt::format("{}.{:08x}.partial", target_.string(), std::random_device{}());
  unwritten_ = R"({"displayTimeUnit":"ns","traceEvents":[)";
  flush();
}

void trace_file::add(const sample& done) {
  if (partial_.empty()) return;
  const bool waiting = done.what == activity::wait;
  const auto [process, is_new] =
      processes_.try_emplace(waiting ? "host" : done.device->name, processes_.size() + 1);
  const int pid = process->second;
  const auto name = [&](const char* what, const std::string& text) {
    return text_of(
        {{"ph", "M"}, {"name", what}, {"pid", pid}, {"tid", done.track}, {"args", {{"name", text}}}});
  };
  if (is_new) unwritten_ += (pid > 1 ? ",\n" : "\n") + name("process_name", process->first);
  if (tracks_.emplace(pid, done.track).second) {
    append(name("thread_name", fmt::format("{} {}", waiting ? "thread" : "queue", done.track)));
  }
  json details = json::object();
  if (done.kernel != nullptr) details["source"] = location_text(done.kernel->where);
  if (done.bytes > 0) details["bytes"] = done.bytes;
  if (waiting) details["device"] = done.device->name;
  append(text_of({{"ph", "X"},
                  {"name", label_of(done)},
                  {"pid", pid},
                  {"tid", done.track},
                  {"ts", done.start * 1e6},
                  {"dur", done.seconds * 1e6},
                  {"args", details}}));
}

void trace_file::append(const std::string& event) {
  unwritten_ += ",\n" + event;
  if (unwritten_.size() > std::size_t{1} << 20U) flush();
}

void trace_file::flush() {
  if (partial_.empty()) return;
  std::ofstream file{partial_, std::ios::app};
  file << unwritten_;
  file.close();
  unwritten_.clear();
  if (!file) give_up({errno, std::generic_category()});
}

void trace_file::finish() {
  unwritten_ += "\n]}\n";
  flush();
  if (partial_.empty()) return;
  std::error_code why;
  std::filesystem::rename(partial_, target_, why);
  if (why) give_up(why);
}

void trace_file::give_up(std::error_code why) {
  fmt::print(stderr, "heddle: can't write the trace to \"{}\" (HEDDLE_TRACE): {}.\n", target_.string(),
             why == std::errc::invalid_argument ? "it isn't a regular file" : why.message());
  std::filesystem::remove(std::exchange(partial_, {}), why);
}

}  // namespace heddle::detail
