#include "text/definition.hpp"

#include <algorithm>
#include <optional>

#include "support/formatted.hpp"
#include "text/parameters.hpp"
#include "text/syntax.hpp"
#include "text/tokens.hpp"

namespace heddle::detail::texts {
namespace {

using sort = token::sort;

/// Whether the tokens can only be a name or a type, and so can't end the place that they are put in. Gives
/// the first that is out of place, or else null.
const token* stray_in_type(token_span tokens) {
  int depth = 0;
  for (const token& each : tokens) {
    depth += each == "<" ? 1 : each == ">" ? -1 : 0;
    const bool is_anywhere =
        each.kind == sort::word || each == "::" || each == "*" || each == "<" || each == ">";
    const bool is_argument = each == "," || each == "-" ||
                             (each.kind == sort::number && each.text.find('\'') == std::string_view::npos);
    const bool fits = is_anywhere || (depth > 0 && is_argument);
    if (depth < 0 || !fits) return &each;
  }
  return depth == 0 ? nullptr : &*std::find(tokens.begin(), tokens.end(), "<");
}

[[noreturn]] void refuse_name(std::string_view name, std::string_view remedy, source_location where) {
  throw error{
      errc::invalid_argument, formatted("\"{}\" can't be a kernel's name", name), remedy, {.where = where}};
}

void add_parameter(definition& kernel, token_span declaration, token_span context, source_location where) {
  if (kernel.parameters.size() == most_parameters) {
    throw kernel.failure(errc::invalid_argument, formatted("has more than {} parameters", most_parameters),
                         "Gather them in a struct.", where);
  }
  kernel.parameters.push_back(read_parameter(declaration, context));
}

void check_newest_parameter(const definition& kernel, token_span declaration, source_location where) {
  const parameter& newest = kernel.parameters.back();
  const auto refuse = [&](std::string_view problem, std::string_view remedy) {
    throw kernel.failure(errc::invalid_argument,
                         formatted("can't have \"{}\" as parameter {}: {}", newest.declaration,
                                   kernel.parameters.size(), problem),
                         remedy, where);
  };
  constexpr std::string_view form = "Write a type and a name, as in \"float a, const float* x\".";
  if (const token* stray = stray_in_type(declaration))
    refuse(formatted("`{}` is out of place", stray->text), form);
  if (newest.name.empty()) refuse("it needs a type and a name", form);
  if (newest.name == "i") refuse("`i` is the loop's index", "Choose another name.");
  if (std::ranges::count(kernel.parameters, newest.name, &parameter::name) > 1) {
    refuse("an earlier one has that name", {});
  }
}

/// The parameter list of the first kernel of this name, with all that comes before it.
struct found_list {
  token_span list;
  token_span before;
};

std::optional<found_list> find_kernel(token_span source, std::string_view name) {
  bool is_kernel = false;
  for (std::size_t at = 0; at + 1 < source.size(); ++at) {
    is_kernel = source[at] == "__global__" || (is_kernel && source[at] != ";" && source[at] != "{");
    if (!is_kernel || source[at] != name || source[at + 1] != "(") continue;
    int depth = 0;
    for (std::size_t end = at + 1; end < source.size(); ++end) {
      depth += source[end] == "(" ? 1 : source[end] == ")" ? -1 : 0;
      if (depth == 0) return found_list{source.subspan(at + 2, end - at - 2), source.first(at)};
    }
    return found_list{};  // The compiler will say what is wrong.
  }
  return std::nullopt;
}

/// To C++, `x[i, j]` is `x[j]`.
void refuse_commas_in_subscripts(const definition& kernel, token_span body, source_location where) {
  for (std::size_t at = 0; at + 1 < body.size(); ++at) {
    if (body[at + 1] != "[" || std::ranges::count(kernel.parameters, body[at].text, &parameter::name) == 0)
      continue;
    const token_span inside = body.subspan(at + 2, closing(body, at + 1) - at - 2);
    if (find_outer(inside, ",") >= find_outer(inside, "<")) continue;
    throw kernel.failure(
        errc::compile_failed,
        formatted("has a comma in {}[{}], on line {} of its body", body[at].text, spelling(inside),
                  body[at].line),
        "For several dimensions, declare the parameter as a view or `auto`, and write x(i, j).", where);
  }
}

}  // namespace

std::string_view definition::shown_name(std::size_t parameter) const {
  const std::string_view own = parameters[parameter].name;
  return own.substr(0, own.size() - (is_translated && own.ends_with('_') ? 1 : 0));
}

std::string definition::subject() const { return formatted("kernel \"{}\"", name); }

error definition::failure(errc code, std::string_view predicate, std::string_view remedy,
                          source_location where) const {
  return {code, formatted("{} {}", subject(), predicate), remedy, {.where = where, .kernel = name}};
}

definition define_loop(std::string_view name, std::string_view parameters, std::string_view body,
                       std::string_view preamble, source_location where) {
  if (!is_identifier(name)) refuse_name(name, "Use letters, digits and underscores, as in C++.", where);
  definition kernel{.name = std::string{name},
                    .body = std::string{body},
                    .preamble = std::string{preamble},
                    .parameter_text = std::string{parameters}};
  const std::vector<token> list = tokens_of(parameters);
  const std::vector<token> context = tokens_of(preamble);
  const std::vector<token> statements = tokens_of(body);
  for (const token_span declaration : split_parameters(list)) {
    add_parameter(kernel, declaration, context, where);
    check_newest_parameter(kernel, declaration, where);
    kernel.lines.push_back(declaration.front().line);
  }
  refuse_commas_in_subscripts(kernel, statements, where);
  kernel.is_translated =
      std::ranges::any_of(statements, [](const token& each) { return each.text.starts_with("#line"); });
  // A translator spends about three tokens where a person would spend one.
  kernel.body_tokens = statements.size() / (kernel.is_translated ? 3 : 1);
  for (int rank = 1; rank <= max_text_rank; ++rank)
    kernel.uses.at(rank - 1) = read_subscripts(statements, context, kernel.parameters, rank);
  return kernel;
}

definition define_whole(std::string_view name, std::string_view source, source_location where) {
  const std::vector<token> path = tokens_of(name);
  const auto arguments = std::find(path.begin(), path.end(), "<");
  const bool has_comment_or_break = name.find_first_of("/\n\r\v\f") != std::string_view::npos;
  if (has_comment_or_break || arguments == path.begin() || (arguments - 1)->kind != sort::word ||
      stray_in_type(path) != nullptr) {
    refuse_name(name, "Write it as the source would, such as scale or blas::scale<float>.", where);
  }
  definition kernel{.name = std::string{name}, .is_loop = false, .body = std::string{source}};
  const std::vector<token> tokens = tokens_of(source);
  const std::optional<found_list> found = find_kernel(tokens, (arguments - 1)->text);
  if (!found) {
    throw kernel.failure(errc::invalid_argument, "is not a __global__ function of its source", {}, where);
  }
  for (const token_span declaration : split_parameters(found->list)) {
    add_parameter(kernel, declaration, found->before, where);
  }
  return kernel;
}

}  // namespace heddle::detail::texts
