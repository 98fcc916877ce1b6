#include "jit/kernel_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <vector>

#include "heddle/detail/failure.hpp"
#include "jit/tokens.hpp"

namespace heddle::detail::jit {
namespace {

constexpr std::string_view library_text =
#include "jit/text/library.inc"
    ;
constexpr std::string_view atomics_text =
#include "jit/text/atomics.inc"
    ;
constexpr std::string_view checks_text =
#include "jit/text/checks.inc"
    ;
constexpr std::string_view facts_text =
#include "jit/text/facts.inc"
    ;
constexpr std::string_view loops_text =
#include "jit/text/loops.inc"
    ;

/// `sim` passes over lines of include/heddle/ when it looks for the user's.
constexpr std::string_view own_lines = "#line 1 \"include/heddle/(built in)\"\n";
constexpr std::size_t nowhere = std::string_view::npos;

/// One of the texts that the user gave.
struct part {
  std::string_view label;
  std::string_view text;

  std::string file(const definition& kernel) const { return fmt::format("{}.{}", kernel.name, label); }

  std::string starting_at(const definition& kernel, std::ptrdiff_t line) const {
    return fmt::format("\n#line {} \"{}\"\n", line, file(kernel));
  }

  /// The blank line is for a last line that ends in a backslash. An error in what follows, such as a missing
  /// semicolon, belongs to the last line.
  std::string placed(const definition& kernel) const {
    const std::string_view kept = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
    return fmt::format("{}{}\n{}", starting_at(kernel, 1), kept,
                       starting_at(kernel, 1 + std::ranges::count(kept, '\n')));
  }

  /// "line 3 of its body: y[i] = 0;"
  std::string quote(int line) const {
    std::string_view rest = text;
    for (int passed = 1; passed < line && !rest.empty(); ++passed) {
      rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
    }
    rest = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
    return fmt::format("line {} of its {}, `{}`", line, label, rest);
  }
};

std::vector<part> parts_of(const definition& kernel) {
  if (!kernel.is_loop) return {{"source", kernel.body}};
  return {{"preamble", kernel.preamble}, {"parameters", kernel.parameter_text}, {"body", kernel.body}};
}

/// The disk cache couldn't tell when such a file changes. The toolkit's own headers go with its version.
bool includes_unknown_file(const definition& kernel, std::string_view directive) {
  const std::vector<token> words = tokens_of(directive.substr(1));
  if (words.empty() || (words[0] != "include" && words[0] != "include_next" && words[0] != "import"))
    return false;
  const bool is_computed = words.size() > 1 && words[1] != "<" && !words[1].text.starts_with('"');
  return kernel.is_loop || is_computed ||
         std::ranges::any_of(std::initializer_list<std::string_view>{"\"/", "</", ".."},
                             [&](std::string_view mark) { return directive.find(mark) != nowhere; });
}

void check_part(const definition& kernel, const part& own, source_location where) {
  const auto refuse = [&](int line, std::string_view remedy) {
    throw kernel.failure(errc::compile_failed, "doesn't compile: see " + own.quote(line), remedy, where);
  };
  if (const std::size_t at = own.text.find('\0'); at != nowhere) {
    refuse(1 + static_cast<int>(std::ranges::count(own.text.substr(0, at), '\n')),
           "It holds a null character.");
  }
  std::vector<int> open;
  bool countable = true;  // The preprocessor may hide braces, or supply them.
  for (const token& each : tokens_of(own.text)) {
    if (each.kind == token::sort::unfinished) refuse(each.line, "A comment or a literal there never ends.");
    if (each.kind == token::sort::directive) {
      countable = false;
      if (!includes_unknown_file(kernel, each.text)) continue;
      refuse(each.line,
             kernel.is_loop
                 ? "A loop includes nothing. The maths functions, the integer types and the "
                   "atomics are there already."
                 : "Only the toolkit's headers can be included. Put the file's text in the source.");
    }
    if (each == "{") open.push_back(each.line);
    if (each != "}" || !countable) continue;
    if (open.empty()) refuse(each.line, "A } there has no {.");
    open.pop_back();
  }
  if (countable && !open.empty()) refuse(open.back(), "A { there has no }.");
}

std::string facts_of(std::string_view function, std::string_view placement) {
  return fmt::format(
      "{}#define HEDDLE_MARKER {}ULL, {}ULL\n{}"
      "using heddle_signature = heddle_facts::signature<decltype(&{})>;\n"
      "extern \"C\" {{ {} heddle_signature::table heddle_parameter_facts = heddle_signature::value; }}\n",
      own_lines, facts_marker[0], facts_marker[1], facts_text, function, placement);
}

std::string report_layout() {
  const std::pair<std::string_view, std::size_t> fields[] = {
      {"complete", offsetof(failure_report, complete)},
      {"line", offsetof(failure_report, line)},
      {"kernel", offsetof(failure_report, kernel)},
      {"rank", offsetof(failure_report, bounds) + offsetof(bad_index, rank)},
      {"file", offsetof(failure_report, file)},
      {"condition", offsetof(failure_report, condition)},
      {"text_size", failure_report::text_size}};
  std::string text;
  for (const auto& [name, value] : fields) text += fmt::format("#define HEDDLE_REPORT_{} {}\n", name, value);
  return text;
}

/// The body as a function. Its parameters are spelt from their tokens, so no comment comes along.
std::string body_function(const definition& kernel, const part& parameters, const part& body) {
  const bool hides_n = std::ranges::find(kernel.parameters, "n", &parameter::name) != kernel.parameters.end();
  std::string text =
      fmt::format("inline __attribute__((always_inline)) void heddle_body(const long i, const long{}",
                  hides_n ? "" : " n");
  for (std::size_t k = 0; k < kernel.parameters.size(); ++k) {
    text += fmt::format(",{}{}", parameters.starting_at(kernel, kernel.lines[k]),
                        kernel.parameters[k].declaration);
  }
  return fmt::format("{}) {{{}}}", text, body.placed(kernel));
}

/// The parameters, for text/loops.inc. Their types are deduced, since only the user's namespace can name
/// them.
std::string loop_macros(const definition& kernel, bool overlapping) {
  std::string unknowns;
  std::string pattern;
  std::string aliases;
  std::string parameters;
  std::string arguments;
  std::string unpacked;
  for (std::size_t k = 0; k < kernel.parameters.size(); ++k) {
    const parameter& each = kernel.parameters[k];
    const bool is_alone = !overlapping && each.is_pointer && each.declaration.find('*') != nowhere;
    unknowns += fmt::format(", class T{}", k);
    pattern += fmt::format(", T{}", k);
    aliases += fmt::format("using of_{0} = T{0}; ", k);
    parameters += fmt::format(", heddle_types::of_{0} {1}heddle_{0}", k, is_alone ? "__restrict__ " : "");
    arguments += fmt::format(", heddle_{}", k);
    unpacked += fmt::format(", *static_cast<heddle_types::of_{0}*>(addresses[{0}])", k);
  }
  return fmt::format(
      "template <class> struct heddle_deduced;\n"
      "template <class I{}> struct heddle_deduced<void(I, I{})> {{ {}}};\n"
      "using heddle_types = heddle_deduced<decltype(heddle::text::heddle_body)>;\n"
      "#define HEDDLE_BLOCK {}\n#define HEDDLE_BATCH {}\n"
      "#define HEDDLE_PARAMETERS {}\n#define HEDDLE_ARGUMENTS {}\n#define HEDDLE_UNPACKED {}\n",
      unknowns, pattern, aliases, loop_block, loop_batch, parameters, arguments, unpacked);
}

/// Undoes the user's macros, which mustn't reach the text that follows theirs.
std::string without_macros(const std::vector<part>& parts) {
  std::string text;
  for (const part& own : parts) {
    for (const token& each : tokens_of(own.text)) {
      if (each.kind != token::sort::directive) continue;
      const std::vector<token> words = tokens_of(each.text.substr(1));
      if (words.size() > 1 && words[0] == "define") text += fmt::format("#undef {}\n", words[1].text);
    }
  }
  return text;
}

/// The line of `file` that a line of a log points to, or zero: "file:3:", "file(3)" or "at line 3 of file".
int line_named(std::string_view said, const std::string& file) {
  constexpr std::string_view lead = "at line ";
  std::size_t at = nowhere;
  if (said.starts_with(file)) at = file.size() + 1;
  if (said.ends_with(" of " + file) && said.rfind(lead) != nowhere) at = said.rfind(lead) + lead.size();
  int line = 0;
  if (at < said.size()) std::from_chars(said.begin() + at, said.end(), line);
  return line;
}

/// The first line of the log that points into one of the kernel's texts, and holds `wanted`.
std::optional<std::string> find_place(const definition& kernel, std::string_view log,
                                      std::string_view wanted) {
  while (!log.empty()) {
    const std::string_view said = log.substr(0, log.find('\n'));
    log.remove_prefix(std::min(log.size(), said.size() + 1));
    if (said.find(wanted) == nowhere) continue;
    for (const part& own : parts_of(kernel)) {
      if (const int line = line_named(said, own.file(kernel)); line > 0) return own.quote(line);
    }
  }
  return std::nullopt;
}

}  // namespace

kernel_source source_for(const definition& kernel, bool for_gpu, bool overlapping, source_location where) {
  const std::vector<part> parts = parts_of(kernel);
  for (const part& own : parts) check_part(kernel, own, where);
  const std::string_view placement = for_gpu ? "__device__ __attribute__((used))" : "__attribute__((used))";
  if (!kernel.is_loop) {
    const std::string text = fmt::format("{};\n{}{}", parts[0].placed(kernel), without_macros(parts),
                                         facts_of(kernel.name, placement));
    return {.text = text, .entry = kernel.name, .leading = 0, .has_checks = false};
  }

  const auto mentions = [&](std::string_view word) {
    return kernel.body.find(word) != nowhere || kernel.preamble.find(word) != nowhere;
  };
  const bool has_checks = mentions("HEDDLE_CHECK");
  std::string text{own_lines};
  text += for_gpu ? "#define HEDDLE_ON_GPU\n"
                  : "static void heddle_loop(long, long, long, void* const*);\n"
                    "extern \"C\" { __attribute__((visibility(\"default\"))) struct heddle_table {\n"
                    "  decltype(&heddle_loop) run; void (*fail)(const char*, const char*, int);\n"
                    "} heddle_exports{heddle_loop, nullptr}; }\n";
  text += library_text;
  if (has_checks || mentions("atomic")) text += atomics_text;
  if (has_checks) text.append(report_layout()).append(checks_text);
  text += fmt::format("namespace heddle::text {{{};\n{}}}\n{}", parts[0].placed(kernel),
                      body_function(kernel, parts[1], parts[2]), without_macros(parts));
  text.append(facts_of("heddle::text::heddle_body", placement)).append(loop_macros(kernel, overlapping));
  // A long body has enough loads in flight by itself, and five copies of it would be slow to compile.
  constexpr std::size_t long_body = 200;
  text += fmt::format("#define HEDDLE_HAS_CHECKS {:d}\n#define HEDDLE_UNROLLED {:d}\n{}", has_checks,
                      tokens_of(kernel.body).size() < long_body, loops_text);
  return {.text = text, .entry = "heddle_loop", .leading = 2, .has_checks = has_checks};
}

error locate_failure(const definition& kernel, std::string_view target, const error& failure) {
  const std::string& log = failure.vendor_text();
  // An error within a template of Heddle's has only a note about the user's line.
  std::optional<std::string> place = find_place(kernel, log, " error");
  if (!place) place = find_place(kernel, log, "");
  return {errc::compile_failed,
          fmt::format("{} doesn't compile for {}{}{}", kernel.subject(), target, place ? ": see " : "",
                      place.value_or("")),
          log,
          {.where = failure.where(), .kernel = kernel.name, .vendor_text = log}};
}

}  // namespace heddle::detail::jit
