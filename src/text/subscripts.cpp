#include "text/subscripts.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "text/syntax.hpp"
#include "text/term_reader.hpp"

namespace heddle::detail::texts {
namespace {

using tensors::dtype;
using step = statement::sort;

constexpr std::pair<std::string_view, relation> relations[] = {
    {"==", relation::equal},      {"!=", relation::not_equal}, {"<", relation::less},
    {"<=", relation::less_equal}, {">", relation::greater},    {">=", relation::greater_equal}};

relation opposite(relation how) {
  constexpr relation each[] = {relation::greater_equal, relation::greater, relation::not_equal,
                               relation::equal,         relation::less,    relation::less_equal};
  return each[static_cast<int>(how)];
}

relation mirrored(relation how) {
  constexpr relation each[] = {relation::greater,   relation::greater_equal, relation::equal,
                               relation::not_equal, relation::less_equal,    relation::less};
  return each[static_cast<int>(how)];
}

/// Walks the body once.
class reader : public term_reader {
 public:
  reader(token_span body, token_span preamble, std::span<const parameter> parameters, int rank,
         names unsettled)
      : term_reader{preamble, parameters, std::move(unsettled)},
        body_{body},
        variables_{rank},
        has_labels_{std::find(body.begin(), body.end(), "goto") != body.end()} {
    for (int d = 0; d < rank; ++d) scope_.emplace_back(index_names.at(d), d);
    found.all_listed.assign(parameters.size(), true);
    found.only_at_own_index.assign(parameters.size(), true);
  }

  void read_block(token_span tokens) {
    const bool was_certain = certain_;
    const std::size_t known = enter();
    while (!tokens.empty() && !is_lost) tokens = read_statement(tokens);
    leave(known);
    certain_ = was_certain;
  }

  /// The declarations and increments that it has understood, and the variables among them that aren't const.
  std::set<const token*> understood;
  names changeable;
  bool is_lost = false;

 private:
  static bool is_jump(const token& word) { return is_among(word, {"return", "break", "continue"}); }

  std::size_t enter() {
    is_lost |= ++depth_ > 60 || found.statements.size() > 4000;
    found.statements.push_back({.is = step::enter});
    return scope_.size();
  }

  void leave(std::size_t known) {
    --depth_;
    scope_.resize(known);
    found.statements.push_back({.is = step::leave});
  }

  /// Calls `read()` in a scope of its own, which not every index may enter.
  template <class Read>
  void perhaps(const Read& read) {
    const bool was_certain = std::exchange(certain_, false);
    const std::size_t known = enter();
    if (!is_lost) read();
    leave(known);
    certain_ = was_certain;
  }

  // Conditions

  /// `side` is a variable, plus or minus something.
  bool narrow(token_span side, relation how, token_span other) {
    const int whole = expression(side);
    const int limit = expression(other);
    if (whole == unknown || limit == unknown) return false;
    const term sum = found.terms[whole];
    const bool is_shifted = sum.is == term::sort::add || sum.is == term::sort::subtract;
    const term variable = is_shifted ? found.terms[sum.first] : sum;
    if (variable.is != term::sort::variable || ++narrowings_ > 200) return false;
    found.statements.push_back(
        {.is = step::narrow, .variable = variable.first, .terms = {limit, whole}, .how = how});
    return true;
  }

  /// Notes what follows if the condition `holds`, or if it doesn't. Returns whether that is all that it says.
  bool assume(token_span condition, bool holds) {
    if (has_labels_) return false;
    condition = without_parentheses(condition);
    if (condition.size() > 2 && condition[0] == "!" && condition[1] == "(" &&
        closing(condition, 1) == condition.size() - 1)
      return assume(condition.subspan(1), !holds);
    for (const std::string_view looser : {",", "?", "=", ";"}) {
      if (find_outer(condition, looser) < condition.size()) return false;
    }
    for (const bool is_or : {true, false}) {
      const std::vector<token_span> parts = split_outer(condition, is_or ? "||" : "&&");
      if (parts.size() == 1) continue;
      if (holds == is_or) return false;
      return std::ranges::count_if(parts, [&](token_span part) { return assume(part, holds); }) ==
             std::ssize(parts);
    }
    for (const auto& [spelled, stated] : relations) {
      const std::vector<token_span> sides = split_outer(condition, spelled);
      if (sides.size() != 2) continue;
      const relation how = holds ? stated : opposite(stated);
      return narrow(sides[0], how, sides[1]) || narrow(sides[1], mirrored(how), sides[0]);
    }
    return false;
  }

  /// Calls `read()` in a scope in which the condition holds, or doesn't.
  template <class Read>
  void supposing(token_span condition, bool holds, const Read& read) {
    const bool was_certain = certain_;
    perhaps([&] {
      certain_ = assume(condition, holds) && was_certain;
      read();
    });
  }

  // Variables

  /// `declaration` is a type and a name, and the variable takes the values from `first` to `last`.
  void bind(token_span declaration, int first, int last) {
    if (declaration.size() < 2 || first == unknown || last == unknown || variables_ == most_variables) return;
    if (!std::ranges::all_of(
            declaration, [](const token& each) { return each.kind == token::sort::word || each == "::"; }))
      return;
    const parameter declared = read_parameter(declaration, preamble_);
    if (declared.name.empty() || declared.is_pointer || !(is_integer(declared.dtype) || declared.is_generic))
      return;
    understood.insert(&declaration.back());
    if (!declared.is_const) changeable.insert(declaration.back().text);
    scope_.emplace_back(declaration.back().text, variables_);
    found.statements.push_back(
        {.is = step::bind, .variable = variables_++, .terms = {first, last}, .type = declared.dtype});
  }

  int one_less(int limit) {
    return limit == unknown ? unknown
                            : add({.is = term::sort::subtract, .first = limit, .second = number("1")});
  }

  /// `T k = first; k < limit; ++k`, and the like.
  void bind_counter(token_span header) {
    const std::vector<token_span> parts = split_outer(header, ";");
    if (parts.size() != 3 || has_labels_) return;
    const std::vector<token_span> start = split_outer(parts[0], "=");
    const token_span test = parts[1];
    const token_span next = parts[2];
    if (start.size() != 2 || start[0].empty() || test.size() < 3 || next.size() < 3) return;
    const std::string_view name = start[0].back().text;
    const bool is_inclusive = has_operator(test, 1, "<=");
    const bool counts_up =
        (next.size() == 3 && (has_operator(next, 0, "++") || has_operator(next, 1, "++"))) ||
        (next.size() == 4 && has_operator(next, 1, "+=") && number(next[3].text) != unknown &&
         next[3].text.size() < 6);
    const token& stepped = next[next[0] == "+" ? 2 : 0];
    if (test[0] != name || !(is_inclusive || has_operator(test, 1, "<")) || !counts_up || stepped != name)
      return;
    const token_span limit = test.subspan(is_inclusive ? 3 : 2);
    if (std::find(limit.begin(), limit.end(), name) != limit.end()) return;
    bind(start[0], expression(start[1]), is_inclusive ? expression(limit) : one_less(expression(limit)));
    if (understood.contains(&start[0].back())) understood.insert(&stepped);
  }

  // Uses of parameters

  void read_use(token_span tokens, std::size_t at, int k) {
    const bool has_more = at + 2 < tokens.size();
    if (has_more && tokens[at + 1] == "." &&
        is_among(tokens[at + 2], {"extent", "size", "stride", "bounds", "empty"}))
      return;
    const std::size_t end =
        has_more && is_among(tokens[at + 1], {"[", "("}) ? closing(tokens, at + 1) : tokens.size();
    const address_use address = address_taken(body_, static_cast<std::size_t>(&tokens[at] - body_.data()));
    if (end == tokens.size() || unsettled_.contains(tokens[at].text) || address == address_use::kept) {
      found.all_listed[k] = found.only_at_own_index[k] = false;
      return;
    }
    const token_span inside = tokens.subspan(at + 2, end - at - 2);
    const std::vector<token_span> parts =
        tokens[at + 1] == "[" ? std::vector{inside} : split_outer(inside, ",");
    statement use{.is = step::subscript,
                  .parameter = k,
                  .rank = static_cast<int>(std::min<std::size_t>(parts.size(), max_text_rank)),
                  .is_certain = certain_ && address == address_use::none,
                  .spelling = spelling(tokens.subspan(at, end - at + 1)),
                  .line = tokens[at].line};
    for (int d = 0; d < use.rank; ++d) {
      use.terms.at(d) = expression(parts[d]);
      if (use.terms.at(d) == unknown) found.all_listed[k] = false;
    }
    if (inside.size() != 1 || inside[0] != "i" || variable_named(inside[0]) != 0)
      found.only_at_own_index[k] = false;
    found.statements.push_back(std::move(use));
  }

  /// `team.for_each(count, [=](T k) { ... })`, and `team.reduce`. Gives false for any other call.
  bool read_phase(token_span arguments) {
    const std::vector<token_span> parts = split_outer(arguments, ",");
    const token_span lambda = parts.back();
    if (parts.size() < 2 || lambda.empty() || lambda[0] != "[" || lambda.back() != "}") return false;
    const std::size_t open = closing(lambda, 0) + 1;
    const std::size_t close = closing(lambda, open);
    if (close >= lambda.size() || lambda[open] != "(") return false;
    for (const token_span part : std::span{parts}.first(parts.size() - 1)) read_expression(part);
    read_expression(lambda.first(open));
    perhaps([&] {
      bind(lambda.subspan(open + 1, close - open - 1), add({.is = term::sort::number, .type = dtype::int64}),
           one_less(expression(parts[0])));
      read_expression(lambda.subspan(close + 1));
    });
    return true;
  }

  /// Reads `a ? b : c`, `a && b` or `a || b`, if that is the outermost thing.
  bool read_branches(token_span tokens) {
    if (const std::size_t mark = find_outer(tokens, "?"); mark < tokens.size()) {
      const token_span rest = tokens.subspan(mark + 1);
      const std::size_t colon = find_outer(rest, ":");
      // With another ? in the middle, this colon isn't the one, and nothing is assumed.
      const bool is_plain = colon < rest.size() && find_outer(rest, "?") > colon;
      const token_span condition = is_plain ? tokens.first(mark) : token_span{};
      read_expression(tokens.first(mark));
      supposing(condition, true, [&] { read_expression(rest.first(colon)); });
      if (colon < rest.size()) supposing(condition, false, [&] { read_expression(rest.subspan(colon + 1)); });
      return true;
    }
    for (const bool is_or : {true, false}) {
      const std::size_t mark = find_outer(tokens, is_or ? "||" : "&&");
      if (mark == tokens.size()) continue;
      read_expression(tokens.first(mark));
      supposing(tokens.first(mark), !is_or, [&] { read_expression(tokens.subspan(mark + 2)); });
      return true;
    }
    return false;
  }

  void read_expression(token_span tokens) {
    if (is_lost) return;
    if (!tokens.empty() && tokens[0] == "return") tokens = tokens.subspan(1);
    if (const std::vector<token_span> parts = split_outer(tokens, ","); parts.size() > 1) {
      for (const token_span part : parts) read_expression(part);
      return;
    }
    const std::size_t branch =
        std::min({find_outer(tokens, "?"), find_outer(tokens, "&&"), find_outer(tokens, "||")});
    for (const std::string_view assignment : {"=", "+=", "-=", "*=", "/="}) {
      const std::size_t at = find_outer(tokens.first(branch), assignment);
      if (branch == tokens.size() || at == branch) continue;
      read_expression(tokens.first(at));
      return deeper([&] { read_expression(tokens.subspan(at + assignment.size())); });
    }
    if (!read_branches(tokens)) read_operands(tokens);
  }

  template <class Read>
  void deeper(const Read& read) {
    is_lost |= ++depth_ > 60;
    read();
    --depth_;
  }

  void read_operands(token_span tokens) {
    for (std::size_t at = 0; at < tokens.size() && !is_lost; ++at) {
      const token& each = tokens[at];
      if (const auto k = parameter_named(each.text); k && !is_member(tokens, at)) read_use(tokens, at, *k);
      if (is_among(each, {"sizeof", "alignof", "decltype", "noexcept", "and", "or"})) certain_ = false;
      if (!is_among(each, {"(", "[", "{"})) continue;
      const std::size_t end = closing(tokens, at);
      const token_span inside = tokens.subspan(at + 1, end - at - 1);
      const bool is_phase = at >= 3 && tokens[at - 3] == "team" && tokens[at - 2] == "." &&
                            is_among(tokens[at - 1], {"for_each", "reduce"});
      if (each == "{") {
        perhaps([&] { read_block(inside); });
      } else if (!is_phase || !read_phase(inside)) {
        deeper([&] { read_expression(inside); });
      }
      at = end;
    }
  }

  // Statements. Each function gives the tokens that follow its own.

  token_span read_if(token_span condition, token_span rest, bool is_constant) {
    read_expression(condition);
    if (is_constant) condition = {};
    const token_span start = rest;
    supposing(condition, true, [&] { rest = read_statement(rest); });
    const token_span branch{start.begin(), rest.begin()};
    if (!rest.empty() && rest[0] == "else") {
      supposing(condition, false, [&] { rest = read_statement(rest.subspan(1)); });
    } else if (!branch.empty() &&
               (is_jump(branch[0]) || (branch.size() > 2 && branch[0] == "{" && is_jump(branch[1])))) {
      certain_ = assume(condition, false) && certain_;
      return rest;
    }
    certain_ &= std::none_of(start.begin(), rest.begin(), is_jump);
    return rest;
  }

  token_span read_statement(token_span tokens) {
    if (tokens.empty() || is_lost) return {tokens.end(), tokens.end()};
    const auto after = [&](std::size_t at) { return tokens.subspan(std::min(at + 1, tokens.size())); };
    if (tokens[0].kind == token::sort::directive || tokens[0] == "HEDDLE_UNROLL") return after(0);
    token_span rest;
    const std::size_t open = tokens.size() > 1 && tokens[1] == "constexpr" ? 2 : 1;
    if (tokens[0] == "{") {
      read_block(tokens.subspan(1, closing(tokens, 0) - 1));
      rest = after(closing(tokens, 0));
    } else if (tokens[0] == "do") {
      perhaps([&] { rest = read_statement(after(0)); });
    } else if (is_among(tokens[0], {"if", "for", "while"}) && open < tokens.size() && tokens[open] == "(") {
      const std::size_t close = closing(tokens, open);
      const token_span header = tokens.subspan(open + 1, close - open - 1);
      if (tokens[0] == "if") return read_if(header, after(close), open == 2);
      perhaps([&] {
        for (const token_span part : split_outer(header, ";")) read_expression(part);
        if (tokens[0] == "for") bind_counter(header);
        rest = after(close);
        while (!rest.empty() && (rest[0].kind == token::sort::directive || rest[0] == "HEDDLE_UNROLL"))
          rest = rest.subspan(1);
        rest = read_statement(rest);
      });
    } else {
      const token_span own = tokens.first(find_outer(tokens, ";"));
      read_expression(own);
      if (const std::vector<token_span> sides = split_outer(own, "=");
          sides.size() == 2 && own[0] != "static") {
        const int value = expression(sides[1]);
        bind(sides[0], value, value);
      }
      rest = after(own.size());
    }
    if (is_lost) return {tokens.end(), tokens.end()};
    certain_ &= std::none_of(tokens.begin(), rest.begin(), is_jump);
    return rest;
  }

  token_span body_;
  int variables_;
  /// A jump may land anywhere, so conditions and loops show nothing. It can't pass over a declaration.
  bool has_labels_;
  int depth_ = 0;
  int narrowings_ = 0;
  bool certain_ = !has_labels_;
};

/// A label or a structured binding could get round what the reader knows.
bool is_readable(token_span body) {
  for (std::size_t at = 0; at < body.size(); ++at) {
    if (is_among(body[at], {"switch", "asm", "struct", "class", "union", "enum", "using", "typedef", "try"}))
      return false;
    if (body[at] == "[" && at > 0 && is_among(body[at - 1], {"auto", "&"})) return false;
  }
  return true;
}

}  // namespace

subscripts read_subscripts(token_span body, token_span preamble, std::span<const parameter> parameters,
                           int rank) {
  const std::vector<bool> none(parameters.size());
  names unsettled;
  if (!read_directives(preamble, unsettled) || !read_directives(body, unsettled) || !is_readable(body))
    return {{}, {}, none, none};
  const names in_macros = unsettled;

  // The first pass finds the declarations that can be understood. A name with any other is unsettled.
  reader trial{body, preamble, parameters, rank, unsettled};
  trial.read_block(body);
  for (const parameter& each : parameters) {
    if (!each.is_const) trial.changeable.insert(each.name);
  }
  const bool binds_references = has_references(body) || has_references(preamble);
  for (std::size_t at = 0; at < body.size(); ++at) {
    if (body[at].kind != token::sort::word || is_member(body, at) || trial.understood.contains(&body[at]))
      continue;
    const bool escapes =
        binds_references && trial.changeable.contains(body[at].text) && stands_alone(body, at);
    if (escapes || may_change(body, at)) unsettled.insert(body[at].text);
  }
  // A declaration that rests on such a name can't be understood after all, and may hide another variable.
  while (true) {
    reader real{body, preamble, parameters, rank, unsettled};
    real.read_block(body);
    if (real.is_lost || trial.is_lost) return {{}, {}, none, none};
    const std::size_t before = unsettled.size();
    for (const token* declared : trial.understood) {
      if (!real.understood.contains(declared)) unsettled.insert(declared->text);
    }
    if (unsettled.size() > before) continue;
    for (std::size_t k = 0; k < parameters.size(); ++k) {
      if (in_macros.contains(parameters[k].name))
        real.found.all_listed[k] = real.found.only_at_own_index[k] = false;
    }
    // A macro may stand for `return`.
    for (statement& each : real.found.statements) each.is_certain &= in_macros.empty();
    return std::move(real.found);
  }
}

}  // namespace heddle::detail::texts
