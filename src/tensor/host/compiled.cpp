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
#include "support/formatted.hpp"
#include "tensor/source/steps.hpp"

namespace heddle::detail::fusion {
namespace {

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

bool is_computed(const step& each) { return !each.per_row && each.has_inputs(); }

std::string pass_source(const program& work, int number) {
  const pass own = pass_of(work, number);
  std::string before;
  std::string loads;
  std::string computed;
  std::string stores;
  const auto name_of = [](int s) { return formatted("s{}", s); };
  for (int s = 0; s < work.step_count; ++s) {
    if (!own.needs[s]) continue;
    const step& each = work.steps[s];
    const std::string_view type = spelling_of(each.type);
    if (!is_computed(each) || own.results[s])
      before += formatted("  {0}* const at{1} = static_cast<{0}*>(values[{1}]);\n", type, s);
    if (!is_computed(each)) {
      const bool is_constant = each.does == action::constant;
      (is_constant ? before : loads) +=
          formatted("    const {0} s{1} = at{1}[{2}];\n", type, s, is_constant ? "0" : "i");
      continue;
    }
    if (each.does == action::gather)
      before += formatted("  const {0}* const from{1} = static_cast<{0}*>(accesses[{2}].data);\n", type, s,
                          each.slot);
    computed += formatted("    const {} s{} = {};\n", type, s,
                          each.does == action::gather ? formatted("from{}[s{}]", s, each.inputs[0])
                                                      : expression_for(each, name_of));
    if (own.results[s]) stores += formatted("    at{0}[i] = s{0};\n", s);
  }
  return formatted(
      "[[gnu::flatten]] void pass{}(void* const* values, const access* accesses, i64 count) {{\n"
      "{}#pragma omp simd\n  for (i64 i = 0; i < count; ++i) {{\n{}{}{}  }}\n}}\n",
      number, before, loads, computed, stores);
}

std::string host_source(const program& work) {
  std::string passes;
  std::string names;
  for (int number = 0; number < pass_count(work); ++number) {
    passes += pass_source(work, number);
    names += formatted("pass{}, ", number);
  }
  return formatted(
      R"(#define memcpy __builtin_memcpy
{}
namespace heddle::detail::element {{
struct access {{ void* data; i64 strides[{}]; }};
{}
extern "C" [[gnu::visibility("default")]] decltype(&pass0) const heddle_passes[] = {{{}}};
}}
)",
      prelude_for(work, true), most_dimensions, passes, names);
}

}  // namespace

program_record* program_record::of(const program& work) {
  const auto computed = std::ranges::count_if(work.all_steps(), is_computed);
  const bool is_worthwhile =
      setting() == "wait" ? computed > 0 : computed > 1 && work.size * computed >= 1 << 15;
  if (!is_worthwhile || setting() == "off" ||
      std::ranges::count(work.all_steps(), action::locate, &step::does) > 0)
    return nullptr;
  static auto* const records = new std::unordered_map<std::string, program_record>;
  std::string key = key_for_steps(work);
  std::unique_lock held{records_mutex()};
  // A program that makes ever new formulas mustn't fill the memory with them.
  if (records->size() >= 4096 && !records->contains(key)) return nullptr;
  program_record& found = (*records)[std::move(key)];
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
  if (runs_[1] == 5 && quickest_[1] > 1.25 * quickest_[0]) passes_ = nullptr;
  const bool is_hot = !was_started_ && runs_[0] > 1 && seconds_ > hot_seconds;
  held.unlock();
  if (is_hot) start_compiler(work);
}

void program_record::start_compiler(const program& work) {
  if (const std::scoped_lock held{records_mutex()}; std::exchange(was_started_, true)) return;
  const auto compile = [this, source = host_source(work)] {
    const jit::host_library made =
        jit::compile_for_host(source, "heddle_passes", {.has_simd_marks = true}, {});
    passes_.store(static_cast<const compiled_pass*>(made.symbol), std::memory_order_release);
  };
  if (setting() == "wait") return compile();
  // If there is no compiler, or it fails, the interpreter goes on.
  os::run_in_background(compile);
}

}  // namespace heddle::detail::fusion
