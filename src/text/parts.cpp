#include "text/parts.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "support/formatted.hpp"
#include "text/tokens.hpp"

namespace heddle::detail::texts {
namespace {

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
         std::ranges::any_of(
             std::initializer_list<std::string_view>{"\"/", "</", ".."},
             [&](std::string_view mark) { return directive.find(mark) != std::string_view::npos; });
}

void check_part(const definition& kernel, const part& own, source_location where) {
  const auto refuse = [&](int line, std::string_view remedy) {
    throw kernel.failure(errc::compile_failed, "doesn't compile: see " + own.quote(line), remedy, where);
  };
  if (const std::size_t at = own.text.find('\0'); at != std::string_view::npos) {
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

/// The line of `file` that a line of a log points to, or zero: "file:3:", "file(3)" or "at line 3 of file".
int line_named(std::string_view said, const std::string& file) {
  constexpr std::string_view lead = "at line ";
  std::size_t at = std::string_view::npos;
  if (said.starts_with(file)) at = file.size() + 1;
  if (said.ends_with(" of " + file) && said.rfind(lead) != std::string_view::npos)
    at = said.rfind(lead) + lead.size();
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
    if (said.find(wanted) == std::string_view::npos) continue;
    for (const part& own : parts_of(kernel)) {
      if (const int line = line_named(said, own.file(kernel)); line > 0) return own.quote(line);
    }
  }
  return std::nullopt;
}

}  // namespace

std::string part::file(const definition& kernel) const { return formatted("{}.{}", kernel.name, label); }

std::string part::starting_at(const definition& kernel, std::ptrdiff_t line) const {
  return formatted("\n#line {} \"{}\"\n", line, file(kernel));
}

// The blank line is for a last line that ends in a backslash. An error in what follows, such as a missing
// semicolon, belongs to the last line.
std::string part::placed(const definition& kernel) const {
  const std::string_view kept = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
  return formatted("{}{}\n{}", starting_at(kernel, 1), kept,
                   starting_at(kernel, 1 + std::ranges::count(kept, '\n')));
}

std::string part::quote(int line) const {
  std::string_view rest = text;
  for (int passed = 1; passed < line && !rest.empty(); ++passed) {
    rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
  }
  rest = rest.substr(0, rest.find_first_of("\r\n"));
  rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
  return formatted("line {} of its {}, `{}`", line, label, rest);
}

std::vector<part> checked_parts(const definition& kernel, source_location where) {
  std::vector<part> parts = parts_of(kernel);
  for (const part& own : parts) check_part(kernel, own, where);
  return parts;
}

std::string without_macros(const std::vector<part>& parts) {
  std::string text;
  for (const part& own : parts) {
    for (const token& each : tokens_of(own.text)) {
      if (each.kind != token::sort::directive) continue;
      const std::vector<token> words = tokens_of(each.text.substr(1));
      if (words.size() > 1 && words[0] == "define") text += formatted("#undef {}\n", words[1].text);
    }
  }
  return text;
}

error locate_failure(const definition& kernel, std::string_view target, const error& failure) {
  const std::string& log = failure.vendor_text();
  // An error within a template of Heddle's has only a note about the user's line.
  std::optional<std::string> place = find_place(kernel, log, " error");
  if (!place) place = find_place(kernel, log, "");
  return {errc::compile_failed,
          formatted("{} doesn't compile for {}{}{}", kernel.subject(), target, place ? ": see " : "",
                    place.value_or("")),
          log,
          {.where = failure.where(), .kernel = kernel.name, .vendor_text = log}};
}

}  // namespace heddle::detail::texts
