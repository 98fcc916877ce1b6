#include "tensor/host/compiled.hpp"

#include <algorithm>
#include <mutex>
#include <string>
#include <unordered_map>
#include <utility>

#include "core/base/fork_safe_mutex.hpp"
#include "jit/host_code.hpp"
#include "os/background.hpp"
#include "os/process.hpp"

namespace heddle::detail::fusion {
namespace {

/// A program is compiled once it has run twice, and for this long in all.
/// A compiler takes about ten times this, on a core that the program may not be using.
constexpr double hot_seconds = 0.03;

fork_safe_mutex& records_mutex() {
  static auto* const mutex = new fork_safe_mutex;
  return *mutex;
}

/// HEDDLE_FUSED_COMPILER is "off", or "wait" for tests and timings that need the compiled code at once.
std::string_view setting() {
  static const auto* const value = new std::string{os::environment("HEDDLE_FUSED_COMPILER")};
  return *value;
}

}  // namespace

program_record* program_record::of(const program& work) {
  if (setting() == "off" || (setting() != "wait" && work.size * work.step_count < 1 << 15)) return nullptr;
  const std::optional<host_form> form = host_form::of(work);
  if (!form) return nullptr;
  static auto* const records = new std::unordered_map<std::string, program_record>;
  std::string key = form->key(work);
  std::unique_lock held{records_mutex()};
  // A program that makes ever new formulas mustn't fill the memory with them.
  if (records->size() >= 4096 && !records->contains(key)) return nullptr;
  program_record& found = (*records)[std::move(key)];
  found.form_ = *form;
  held.unlock();
  if (setting() == "wait") found.start_compiler(work);
  return &found;
}

void program_record::note_run(const program& work, bool was_compiled, double seconds) {
  std::unique_lock held{records_mutex()};
  const int way = was_compiled ? 1 : 0;
  runs_[way] = std::min(runs_[way] + 1, 1000);
  quickest_[way] = std::min(quickest_[way], seconds / static_cast<double>(work.size));
  seconds_ += seconds;
  // One step that has no vector form keeps a whole compiled loop from having one.
  if (runs_[1] == 5 && quickest_[1] > 1.25 * quickest_[0]) code_ = nullptr;
  const bool is_hot = !was_started_ && runs_[0] > 1 && seconds_ > hot_seconds;
  held.unlock();
  if (is_hot) start_compiler(work);
}

void program_record::start_compiler(const program& work) {
  std::unique_lock held{records_mutex()};
  if (std::exchange(was_started_, true)) return;
  const host_form form = form_;
  held.unlock();
  const auto compile = [this, source = host_source(work, form)] {
    const jit::host_library made =
        jit::compile_for_host(source, host_entry_name, {.has_simd_marks = true}, {});
    code_.store(reinterpret_cast<compiled_function>(made.symbol), std::memory_order_release);
  };
  if (setting() == "wait") return compile();
  // If there is no compiler, or it fails, the interpreter goes on.
  os::run_in_background(compile);
}

}  // namespace heddle::detail::fusion
