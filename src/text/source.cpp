#include "text/source.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "heddle/kernel/libm.hpp"
#include "heddle/kernel/math/names.hpp"
#include "jit/library.hpp"
#include "support/formatted.hpp"
#include "text/entry.hpp"
#include "text/parts.hpp"
#include "text/syntax.hpp"

namespace heddle::detail::texts {
namespace {

/// `sim` passes over lines of include/heddle/ when it looks for the user's.
constexpr std::string_view own_lines = "#line 1 \"include/heddle/(built in)\"\n";

std::string included(std::string_view name) { return formatted("#include \"heddle/kernel/{}.hpp\"\n", name); }

std::string facts_of(std::string_view function, std::string_view result, target on) {
  return formatted(
      "extern \"C\" {{ {} __attribute__((used)) decltype(heddle::detail::texts::table_for<{}>(&{})) "
      "heddle_parameter_facts{{}}; }}\n",
      on == target::gpu ? "__device__" : "", result, function);
}

/// The words of a text. A source has only the parts of the library that they call for, which saves most of
/// the time that a compiler would take.
class vocabulary {
 public:
  explicit vocabulary(const std::vector<part>& parts) {
    for (const part& own : parts) add(own.text);
  }

  bool has(std::string_view word) const { return may_paste_ || words_.contains(word); }
  bool has_start(std::string_view start) const {
    const auto next = words_.lower_bound(start);
    return may_paste_ || (next != words_.end() && next->starts_with(start));
  }

 private:
  void add(std::string_view text) {
    for (const token& each : tokens_of(text)) {
      if (each.kind == token::sort::word) words_.insert(each.text);
      if (each.kind != token::sort::directive) continue;
      may_paste_ |= each.text.find('#', 1) != std::string_view::npos;
      if (!may_paste_) add(each.text.substr(1));
    }
  }

  std::set<std::string_view> words_;
  bool may_paste_ = false;
};

std::string maths_for(const vocabulary& words, bool has_complex, target on) {
  std::map<std::string, std::string_view> headers;  // Empty for the device's own functions.
#define HEDDLE_ROW(name) headers[#name];
  HEDDLE_DETAIL_LIBM_NAMES(HEDDLE_ROW)
#undef HEDDLE_ROW
#define HEDDLE_ROW(name, arguments, header) headers[#name] = "math/" #header;
  HEDDLE_DETAIL_PORTABLE_FUNCTIONS(HEDDLE_ROW)
#undef HEDDLE_ROW
  headers.erase("ldexp");

  std::string includes = words.has("math") ? included("math") : "";
  // The functions of complex numbers take sines, whether or not the text names one.
  if (words.has("math") && has_complex && on != target::gpu) includes += included("host/huge_angles");
  std::string functions;
  for (const auto& [name, header] : headers) {
    if (!words.has(name) && !words.has(name + "f")) continue;
    if (!header.empty()) includes += included(header);
    if (header == "math/trigonometric" && on != target::gpu) includes += included("host/huge_angles");
    functions +=
        formatted("HEDDLE_DETAIL_TEXT_FUNCTION({}, {})\n", header.empty() ? "libm" : "portable", name);
  }
  return formatted("{}namespace heddle::text {{\n{}}}\n", includes, functions);
}

std::string library_for(const vocabulary& words, const form& wanted,
                        std::span<const parameter_form> parameters, target on) {
  std::string text =
      included("text/names") + included("text/arguments") + included(frame_header(wanted.frame, on));
  const bool has_shapes =
      std::ranges::any_of(parameters, [](const parameter_form& each) { return each.rank > 0; });
  if (has_shapes || words.has("view") || words.has("strided_view")) text += included("view");
  if (wanted.frame == frame::teams || words.has("team")) text += included("team");
  if (words.has_start("atomic")) text += included("text/cuda_atomics");
  if (words.has("inner_reduce")) text += included("inner_reduce");
  if (words.has("complex")) text += included("complex");
  if (words.has("vec")) text += included("vec");
  if (words.has_start("heddle_")) text += included("text/translated");
  if (words.has_start("heddle_complex_")) text += included("text/translated_complex");
  if (words.has("scatter_totals")) text += included("scatter_totals");
  if (wanted.frame == frame::scatter) text += included("text/scatter_frame") + included("scatter_frames");
  if (words.has("philox")) text += included("philox");
  const bool has_complex =
      words.has("complex") || std::ranges::any_of(parameters, [](const parameter_form& each) {
        return row_of(each.type).family == family::complex;
      });
  return text + maths_for(words, has_complex, on);
}

/// A declaration, with the argument's type in place of `auto`.
std::string concrete(const parameter& declared, const parameter_form& given) {
  if (!declared.is_generic) return declared.declaration;
  const bool is_const = given.is_array && (given.is_read_only || declared.is_const);
  const std::string element = formatted("{}{}", is_const ? "const " : "", jit::spelling_of(given.type));
  const bool lacks_shape = given.is_array && given.rank == 0 && !declared.is_view;
  if (declared.is_pointer || lacks_shape) return formatted("{}* {}", element, declared.name);
  if (declared.is_view) {
    std::string text = declared.declaration;
    const std::vector<token> tokens = tokens_of(declared.declaration);
    const auto place =
        std::find(tokens.begin(), tokens.end(), "auto")->text.data() - declared.declaration.data();
    return text.replace(place, 4, declared.is_const ? std::string{jit::spelling_of(given.type)} : element);
  }
  if (!given.is_array) return formatted("{} {}", element, declared.name);
  return formatted("::heddle::view<{}, {}> {}", element, given.rank, declared.name);
}

bool is_checked_pointer(const definition& kernel, const form& wanted, const token& word) {
  const auto named = std::ranges::find(kernel.parameters, word.text, &parameter::name);
  return named != kernel.parameters.end() && named->is_pointer &&
         wanted.each[named - kernel.parameters.begin()].is_checked;
}

/// The body, changed so that taking an element's address doesn't count as using it. An address that is kept
/// is checked where it is followed. One that is passed to a function is checked now, and may be just past the
/// end.
std::string with_addresses(const definition& kernel, const form& wanted) {
  const std::vector<token> tokens = tokens_of(kernel.body);
  std::string text = kernel.body;
  std::map<std::size_t, std::string_view, std::greater<>> changes;
  const auto change = [&](std::size_t at, std::string_view to) {
    changes.emplace(tokens[at].text.data() - kernel.body.data(), to);
  };
  std::set<std::string_view> hidden;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!is_checked_pointer(kernel, wanted, tokens[at]) || is_member(tokens, at)) continue;
    const address_use use = address_taken(tokens, at);
    if (use == address_use::none && may_be_declared(tokens, at)) hidden.insert(tokens[at].text);
    if (use == address_use::none || hidden.contains(tokens[at].text)) continue;
    const bool is_kept = use == address_use::kept;
    change(at - 1, is_kept ? "(" : " ");
    change(at + 1, is_kept ? " + (" : "[::heddle::detail::texts::address_at{(");
    change(closing(tokens, at + 1), is_kept ? "))" : ")}]");
  }
  for (const auto& [position, to] : changes) text.replace(position, 1, to);
  return text;
}

/// The body, with a real pointer for each use of a checked one that isn't a subscript.
std::string with_plain_pointers(const definition& kernel, const form& wanted, const std::string& body) {
  const std::vector<token> tokens = tokens_of(body);
  std::string text;
  const char* copied = body.data();
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const auto named = std::ranges::find(kernel.parameters, tokens[at].text, &parameter::name);
    if (named == kernel.parameters.end() || !wanted.each[named - kernel.parameters.begin()].is_checked)
      continue;
    if (is_member(tokens, at) || may_be_declared(tokens, at) ||
        (at + 1 < tokens.size() && tokens[at + 1] == "["))
      continue;
    text.append(copied, static_cast<std::size_t>(tokens[at].text.data() - copied))
        .append(formatted("heddle_plainly({})", named->name));
    copied = tokens[at].text.data() + tokens[at].text.size();
  }
  return text.append(copied, body.data() + body.size());
}

/// `heddle_declared` has the parameters as the user wrote them, spelt from their tokens so that no comment
/// comes along. `heddle_body` has them as the form passes them.
std::string functions_of(const definition& kernel, const form& wanted, const part& parameters,
                         const part& body) {
  std::string declared;
  std::string passings;
  std::string passed;
  for (int d = 0; d < wanted.rank; ++d)
    passed += formatted("const ::heddle::index_t {}, ", index_names.at(d));
  const bool hides_n = std::ranges::find(kernel.parameters, "n", &parameter::name) != kernel.parameters.end();
  passed += hides_n ? "const ::heddle::index_t" : "const ::heddle::index_t n";
  if (wanted.frame == frame::teams) passed += ", ::heddle::team& team";
  for (std::size_t k = 0; k < kernel.parameters.size(); ++k) {
    const parameter& each = kernel.parameters[k];
    const parameter_form& given = wanted.each[k];
    const std::string line = parameters.starting_at(kernel, kernel.lines[k]);
    declared += formatted("{}{}{}", k > 0 ? "," : "", line, concrete(each, given));
    passings +=
        formatted("using heddle_{0} = heddle_passing<{0}, decltype(heddle_declared), {1}, {2}, {3}>; ", k,
                  given.is_checked, given.is_strided, !wanted.overlapping);
    if (wanted.frame == frame::scatter && k + 1 == kernel.parameters.size()) {
      passed += formatted(
          ",{0}::heddle::scatter_view<heddle_type<heddle_{1}>::value_type, heddle_type<heddle_{1}>::rank> "
          "{2}",
          line, k, each.name);
      continue;
    }
    passed += formatted(",{}{}heddle_type<heddle_{}> {}", line,
                        each.is_const && !each.is_pointer && !each.is_view ? "const " : "", k, each.name);
  }
  // Falling off the end would add whatever a register holds. The preamble and plain loops are left alone.
  const std::string_view strictness =
      wanted.frame != frame::reduction && wanted.frame != frame::teams
          ? ""
          : "\n#ifdef __CUDACC_RTC__\n#pragma nv_diag_error 117, 940\n#else\n#pragma GCC diagnostic error "
            "\"-Wreturn-type\"\n#endif\n";
  const std::string_view result = wanted.frame != frame::reduction        ? "void"
                                  : wanted.result == tensors::dtype::none ? "auto"
                                                                          : jit::spelling_of(wanted.result);
  return formatted(
      "void heddle_declared({}); {}{}inline __attribute__((always_inline)) {} heddle_body({}) {{{}}}",
      declared, passings, strictness, result, passed, body.placed(kernel));
}

}  // namespace

kernel_source source_for(const definition& kernel, const form& wanted, target on, bool plain_pointers,
                         source_location where) {
  const std::vector<part> parts = checked_parts(kernel, where);
  if (!kernel.is_loop) {
    return {formatted("{};\n{}{}{}{}", parts[0].placed(kernel), without_macros(parts), own_lines,
                      included("text/facts"), facts_of(kernel.name, "int", on)),
            kernel.name};
  }

  const std::span parameters{wanted.each, kernel.parameters.size()};
  const bool has_checks = std::ranges::any_of(parameters, &parameter_form::is_checked) ||
                          (kernel.checks && (wanted.frame == frame::teams || wanted.frame == frame::scatter));
  std::string text{own_lines};
  text +=
      "#define HEDDLE_REPRODUCIBLE\n#ifdef __HIPCC_RTC__\n#pragma clang force_cuda_host_device "
      "begin\n#endif\n";
  if (on == target::sim) text += "#define HEDDLE_DETAIL_FOR_SIM\n";
  if (has_checks)
    text += on == target::sim ? "#define HEDDLE_CHECKED\n#define HEDDLE_DETAIL_TELLS_SIM\n"
                              : "#define HEDDLE_CHECKED\n";
  text += library_for(vocabulary{parts}, wanted, parameters, on);
  std::string body = with_addresses(kernel, wanted);
  if (plain_pointers) body = with_plain_pointers(kernel, wanted, body);
  text += formatted("namespace heddle::text {{{};\n{}}}\n{}{}", parts[0].placed(kernel),
                    functions_of(kernel, wanted, parts[1], {parts[2].label, body}), without_macros(parts),
                    own_lines);
  text += entry_for(kernel, wanted, on, has_checks);
  return {text + facts_of("heddle::text::heddle_declared", "heddle_result", on), "heddle_entry"};
}

}  // namespace heddle::detail::texts
