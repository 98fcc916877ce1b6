#include "core/profile/trace.hpp"

#include <cstdio>
#include <nlohmann/json.hpp>

#include "core/base/text.hpp"
#include "core/profile/profile_table.hpp"
#include "core/profile/regions.hpp"
#include "support/formatted.hpp"

namespace heddle::detail {
namespace {

using nlohmann::json;

std::string text_of(const json& event) { return event.dump(-1, ' ', false, json::error_handler_t::replace); }

}  // namespace

trace_file::trace_file(std::string_view path) : target_{path} {
  if (path.empty()) return;
  // The program may change directory before it ends.
  attempt([&] { file_.emplace(std::filesystem::absolute(target_)); });
  unwritten_ = R"({"displayTimeUnit":"ns","traceEvents":[)";
}

void trace_file::add(const sample& done) {
  if (!file_) return;
  const bool waiting = done.what == activity::wait;
  const bool on_host = waiting || done.what == activity::region;
  const auto [process, is_new] =
      processes_.try_emplace(on_host ? "host" : done.device->name, processes_.size() + 1);
  const int pid = process->second;
  const auto name = [&](const char* what, const std::string& text) {
    return text_of(
        {{"ph", "M"}, {"name", what}, {"pid", pid}, {"tid", done.track}, {"args", {{"name", text}}}});
  };
  if (is_new) unwritten_ += (pid > 1 ? ",\n" : "\n") + name("process_name", process->first);
  if (tracks_.emplace(pid, done.track).second) {
    append(name("thread_name", formatted("{} {}", on_host ? "thread" : "queue", done.track)));
  }
  json details = json::object();
  if (done.kernel != nullptr) details["source"] = location_text(done.kernel->where);
  if (done.bytes > 0) details["bytes"] = done.bytes;
  if (done.region != nullptr) details["region"] = done.region->path;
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
  if (file_) attempt([&] { file_->write(std::exchange(unwritten_, {})); });
}

void trace_file::finish() {
  unwritten_ += "\n]}\n";
  flush();
  if (file_) attempt([&] { file_->commit(); });
}

void trace_file::attempt(const std::function<void()>& step) try {
  step();
} catch (const std::system_error& failure) {
  std::fprintf(stderr, "heddle: can't write the trace to \"%s\" (HEDDLE_TRACE): %s.\n", target_.c_str(),
               failure.code().message().c_str());
  file_.reset();
}

}  // namespace heddle::detail
