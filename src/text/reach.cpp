#include "text/reach.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace heddle::detail::texts {
namespace {

using tensors::dtype;
__extension__ using int128 = __int128;

/// The values that an integer of the body can have.
struct interval {
  index_t least;
  index_t greatest;
  dtype type;     ///< `none` if nothing is known.
  bool is_exact;  ///< Some iteration has each end.

  bool is_known() const { return type != dtype::none; }
  bool is_constant() const { return least == greatest; }
};

constexpr interval anything{0, 0, dtype::none, false};

bool is_unsigned(dtype type) { return row_of(type).family == family::unsigned_integer; }

/// Nothing is known of a value that its type would wrap.
interval fitted(int128 least, int128 greatest, dtype type, bool is_exact) {
  const std::size_t bits = 8 * size_of(type);
  if (bits == 0) return anything;
  const int128 most = (int128{1} << (is_unsigned(type) && bits < 64 ? bits : bits - 1)) - 1;
  if (least < (is_unsigned(type) ? 0 : -most - 1) || greatest > most) return anything;
  return {static_cast<index_t>(least), static_cast<index_t>(greatest), type, is_exact};
}

interval constant(index_t value) { return {value, value, dtype::int64, true}; }

dtype common_type(dtype a, dtype b) {
  if (size_of(a) < 4 && size_of(b) < 4) return dtype::int32;
  if (size_of(a) != size_of(b)) return size_of(a) > size_of(b) ? a : b;
  return is_unsigned(a) ? a : b;
}

interval combine(const term& step, const interval& a, const interval& b) {
  const term::sort how = step.is;
  // Whatever the dividend, as in a periodic index or a hash.
  const bool is_bounded =
      b.is_known() && b.least > 0 && step.keeps_type &&
      (how == term::sort::modulo || (how == term::sort::remainder && is_unsigned(b.type)));
  if (is_bounded && (!a.is_known() || a.least < 0)) return {0, b.greatest - 1, b.type, false};
  if (!a.is_known() || !b.is_known()) return anything;
  const dtype type = step.keeps_type ? a.type : common_type(a.type, b.type);
  if (how == term::sort::least)
    return {std::min(a.least, b.least), std::min(a.greatest, b.greatest), type, false};
  if (how == term::sort::greatest)
    return {std::max(a.least, b.least), std::max(a.greatest, b.greatest), type, false};
  const bool is_exact = a.is_exact && b.is_exact && (a.is_constant() || b.is_constant());
  if (how == term::sort::add)
    return fitted(int128{a.least} + b.least, int128{a.greatest} + b.greatest, type, is_exact);
  if (how == term::sort::subtract)
    return fitted(int128{a.least} - b.greatest, int128{a.greatest} - b.least, type, is_exact);
  if (how == term::sort::multiply) {
    const auto [least, greatest] =
        std::minmax({int128{a.least} * b.least, int128{a.least} * b.greatest, int128{a.greatest} * b.least,
                     int128{a.greatest} * b.greatest});
    return fitted(least, greatest, type, is_exact);
  }
  if (a.least < 0 || b.least <= 0) return anything;
  if (how == term::sort::divide) return {a.least / b.greatest, a.greatest / b.least, type, is_exact};
  if (a.is_constant() && b.is_constant()) return {a.least % b.least, a.least % b.least, type, is_exact};
  return {0, std::min(a.greatest, b.greatest - 1), type, false};
}

interval value_of(const erased_argument& given) {
  const element_type_row row = row_of(given.type);
  const bool is_integer = row.family == family::signed_integer || row.family == family::unsigned_integer;
  if (given.kind != erased_argument::role::value || !is_integer || given.bytes != row.size) return anything;
  std::uint64_t bits = 0;
  std::memcpy(&bits, given.data != nullptr ? given.data : given.small, row.size);
  const unsigned spare = 64 - 8 * row.size;
  const int128 value =
      is_unsigned(given.type) ? int128{bits} : int128{static_cast<index_t>(bits << spare) >> spare};
  return fitted(value, value, given.type, true);
}

class evaluator {
 public:
  evaluator(const subscripts& text, const any_box& range, argument_span arguments,
            std::span<const type_facts> parameters)
      : text_{text}, count_{range.size()}, arguments_{arguments}, parameters_{parameters} {
    for (int d = 0; d < range.rank; ++d)
      variables_.at(d) = {range.lower[d], range.upper[d] - 1, dtype::int64, true};
    for (std::size_t k = 0; k < parameters.size(); ++k) found.proven[k] = text.all_listed[k];
    run(0, {.is_reached = count_ > 0, .is_certain = true});
  }

  reach found;

 private:
  struct conditions {
    bool is_reached;
    bool is_certain;
  };

  interval evaluate(int which) const {
    if (which == unknown) return anything;
    const term& own = text_.terms[which];
    switch (own.is) {
      case term::sort::number:
        return {own.value, own.value, own.type, true};
      case term::sort::variable:
        return variables_.at(own.first);
      case term::sort::scalar:
        return value_of(arguments_[own.first]);
      case term::sort::count:
        return constant(count_);
      case term::sort::extent:
      case term::sort::size: {
        const auto bounds = bounds_of(arguments_[own.first], parameters_[own.first]);
        if (!bounds || own.second >= bounds->rank) return anything;
        return constant(own.is == term::sort::size ? bounds->size()
                                                   : bounds->upper[own.second] - bounds->lower[own.second]);
      }
      case term::sort::convert: {
        const interval from = evaluate(own.first);
        return from.is_known() ? fitted(from.least, from.greatest, own.type, from.is_exact) : anything;
      }
      default:
        return combine(own, evaluate(own.first), evaluate(own.second));
    }
  }

  interval bound(const statement& declared, conditions& here) const {
    const interval first = evaluate(declared.terms[0]);
    const interval last = evaluate(declared.terms[1]);
    if (!first.is_known() || !last.is_known()) return anything;
    const dtype type = declared.type != dtype::none ? declared.type : first.type;
    // A variable is tied to those that it was made from, so narrowing one of them moves its ends.
    if (declared.terms[0] == declared.terms[1])
      return fitted(first.least, first.greatest, type, first.is_constant());
    // A counter steps past its last value, and is compared with a limit that may be unsigned.
    constexpr int128 room_to_step = 1 << 20;
    if (!fitted(first.least, int128{last.greatest} + room_to_step, type, false).is_known() ||
        !fitted(first.least, first.greatest, type, false).is_known())
      return anything;
    if ((is_unsigned(last.type) && first.least < 0) || (is_unsigned(type) && last.least < -1))
      return anything;
    here.is_reached &= first.least <= last.greatest;
    return {first.least, last.greatest, type, false};
  }

  interval narrowed(const statement& condition, conditions& here) const {
    interval own = variables_.at(condition.variable);
    const interval limit = evaluate(condition.terms[0]);
    const interval side = evaluate(condition.terms[1]);
    const term& sum = text_.terms[condition.terms[1]];
    interval shift = sum.is == term::sort::variable ? constant(0) : evaluate(sum.second);
    if (sum.is == term::sort::subtract)
      shift = combine(sum, constant(0), {shift.least, shift.greatest, dtype::int64, true});
    const bool converts =
        is_unsigned(common_type(side.type, limit.type)) && (side.least < 0 || limit.least < 0);
    if (!side.is_known() || !shift.is_known() || !limit.is_known() || converts) {
      here.is_certain = false;
      return own;
    }
    here.is_certain &= own.is_exact && limit.is_constant() && shift.is_constant();
    const int128 low = int128{limit.least} - shift.greatest;
    const int128 high = int128{limit.greatest} - shift.least;
    int128 least = own.least;
    int128 greatest = own.greatest;
    const relation how = condition.how;
    if (how == relation::less || how == relation::less_equal || how == relation::equal)
      greatest = std::min(greatest, high - (how == relation::less ? 1 : 0));
    if (how == relation::greater || how == relation::greater_equal || how == relation::equal)
      least = std::max(least, low + (how == relation::greater ? 1 : 0));
    if (how == relation::not_equal && low == high) {
      here.is_certain &= low <= least || low >= greatest;
      least += least == low ? 1 : 0;
      greatest -= greatest == low ? 1 : 0;
    }
    if (least > greatest) {
      here.is_reached = false;
      return own;
    }
    return {static_cast<index_t>(least), static_cast<index_t>(greatest), own.type, own.is_exact};
  }

  void check(const statement& use, const conditions& here) {
    const auto bounds = bounds_of(arguments_[use.parameter], parameters_[use.parameter]);
    if (!here.is_reached || !bounds) return;
    if (bounds->rank != use.rank) found.proven[use.parameter] = false;
    for (int d = 0; d < use.rank && bounds->rank == use.rank; ++d) {
      const interval index = evaluate(use.terms.at(d));
      if (index.is_known() && index.least >= bounds->lower[d] && index.greatest < bounds->upper[d]) continue;
      found.proven[use.parameter] = false;
      const bool is_first = !found.sure_overrun || use.parameter < found.sure_overrun->use->parameter;
      if (use.is_certain && here.is_certain && index.is_exact && is_first)
        found.sure_overrun = {&use, d, index.greatest >= bounds->upper[d] ? index.greatest : index.least};
    }
  }

  /// Runs to the end of the scope, and gives the position after it.
  std::size_t run(std::size_t at, conditions here) {
    while (at < text_.statements.size()) {
      const statement& own = text_.statements[at++];
      if (own.is == statement::sort::leave) break;
      if (own.is == statement::sort::enter) {
        at = run(at, here);
      } else if (own.is == statement::sort::subscript) {
        check(own, here);
      } else if (own.is == statement::sort::bind) {
        variables_.at(own.variable) = bound(own, here);
      } else {
        const interval outside = std::exchange(variables_.at(own.variable), narrowed(own, here));
        at = run(at, here);
        variables_.at(own.variable) = outside;
        break;
      }
    }
    return at;
  }

  const subscripts& text_;
  index_t count_;
  argument_span arguments_;
  std::span<const type_facts> parameters_;
  std::array<interval, most_variables> variables_;
};

}  // namespace

std::optional<any_box> bounds_of(const erased_argument& given, const type_facts& parameter) {
  if (parameter.is_array == 0 || parameter.size == 0 || given.kind == erased_argument::role::value)
    return std::nullopt;
  if (parameter.rank > 0 && given.bounds.rank > 0) return given.bounds;
  if (given.data == nullptr) return any_box{0};
  if (given.bytes == erased_argument::unknown_size) return std::nullopt;
  return any_box{given.bytes / parameter.size};
}

reach find_reach(const subscripts& text, const any_box& range, argument_span arguments,
                 std::span<const type_facts> parameters) {
  return evaluator{text, range, arguments, parameters}.found;
}

}  // namespace heddle::detail::texts
