#include "tensor/ops/elementwise.hpp"

#include <algorithm>
#include <array>

#include "core/base/internals.hpp"
#include "support/formatted.hpp"
#include "tensor/element.hpp"
#include "tensor/fusion/evaluate.hpp"
#include "tensor/kernels/table.hpp"
#include "tensor/operations.hpp"
#include "tensor/ops/complex.hpp"

namespace heddle::detail::fusion {
namespace {

using element::rule;

/// Bools, integers, floats and complex numbers, in that order.
int kind_of(dtype type) {
  return is_complex(type) ? 3 : is_float(type) ? 2 : static_cast<int>(type != dtype::boolean);
}

/// The tensors' promoted type. A number counts only if it is of a higher kind than they are.
dtype common_type(std::span<const term> terms) {
  promotion promoted;
  dtype numbers = dtype::boolean;
  for (const term& each : terms) {
    if (each.whole) {
      promoted.add(each.whole->type);
    } else {
      const bool fits_int64 = each.value.dtype() == dtype::uint64 && wrapped(each.value) >= 0;
      const dtype own = fits_int64 ? dtype::int64 : each.value.dtype();
      if (kind_of(own) > kind_of(numbers) || (own == dtype::uint64 && !is_inexact(numbers))) numbers = own;
    }
  }
  const dtype tensors = promoted.result();
  if (is_complex(numbers) && is_float(tensors)) return complex_type(tensors);
  return tensors == dtype::none || kind_of(numbers) > kind_of(tensors) ? numbers : tensors;
}

/// The least float type that holds each tensor's values.
dtype least_float(std::span<const term> terms, dtype common) {
  if (is_float(common)) return common;
  dtype least = dtype::float16;
  for (const term& each : terms) least = result_type(least, each.whole ? each.whole->type : common);
  return least;
}

/// As an input of a step that computes in `type`.
node_ptr input_of(const queue& q, const term& given, dtype type) {
  if (given.whole) return as_type(given.whole, working_type(type));
  const bool rounds = type != working_type(type);
  return make_constant(q, working_type(type),
                       rounds ? number_from(bits_of(given.value, type), type) : given.value);
}

/// The step itself, on terms that are all converted to `type`.
node_ptr compute(const queue& q, op which, std::span<const term> terms, dtype type) {
  const rule kind = describe(which).kind;
  std::array<node_ptr, 3> inputs;
  for (std::size_t k = 0; k < terms.size(); ++k) {
    inputs[k] = input_of(q, terms[k], kind == rule::choice && k == 0 ? dtype::boolean : type);
  }
  const bool gives_bool = kind == rule::test || kind == rule::comparison;
  const node_ptr made = make_step(action::compute, gives_bool ? dtype::boolean : working_type(type),
                                  {inputs.data(), terms.size()}, which);
  return gives_bool ? made : as_type(made, type);
}

node_ptr copy_of(const queue& q, const term& given, dtype type) {
  return make_copy(given.whole ? given.whole : make_constant(q, type, given.value), type);
}

/// An integer to a negative power is no integer. This waits to look at a tensor of exponents, except in a
/// graph, where a kernel does.
void require_no_negative_power(const term& exponent) {
  bool is_negative = !exponent.whole && exponent.value.as<double>() < 0;
  if (exponent.whole && is_signed(exponent.whole->type) && exponent.whole->size > 0) {
    const tensor found = tensors::any(handles::wrap(combine(op::less, exponent.whole, 0)));
    const queue& q = found.queue();
    if (state_of(q).recording() != nullptr)
      return kernels_for(q.device())
          .refuse_negative_power(q, static_cast<const bool*>(elements_of(found).data));
    is_negative = tensors::item(found).as<bool>();
  }
  if (is_negative)
    raise(errc::invalid_argument, "integers can't be raised to negative integer powers",
          "Make the base a float.", {});
}

/// Integers compare exactly, even where no type holds both.
node_ptr compare(const queue& q, op which, std::array<term, 2> terms) {
  dtype type = common_type(terms);
  for (term& each : terms) {
    if (each.whole || !is_integer(type) || fits(each.value, type)) continue;
    each = make_constant(q, each.value.dtype(), each.value);
    type = common_type(terms);
  }
  const auto& [a, b] = terms;
  if (!is_float(type) || !a.whole || !b.whole || is_float(a.whole->type) || is_float(b.whole->type)) {
    return compute(q, which, terms, type);
  }
  const bool first_is_signed = is_signed(a.whole->type);
  const bool if_negative = which == op::not_equal || (which != op::equal && first_is_signed);
  return combine(op::where, combine(op::less, first_is_signed ? a.whole : b.whole, 0), if_negative,
                 compute(q, which, terms, dtype::uint64));
}

node_ptr clip(const queue& q, std::span<const term> terms) {
  const dtype type = common_type(terms);
  std::array<term, 3> bounded{terms[0].whole ? as_type(terms[0].whole, type) : copy_of(q, terms[0], type),
                              terms[1], terms[2]};
  // A bound that lies beyond the type's own is none.
  const auto beyond = [&](const term& bound) {
    return !bound.whole && is_integer(type) && !fits(bound.value, type);
  };
  if (beyond(bounded[1]) && bounded[1].value.as<double>() < 0) bounded[1] = lowest(type);
  if (beyond(bounded[2]) && bounded[2].value.as<double>() > 0) bounded[2] = highest(type);
  return combine(op::minimum, combine(op::maximum, bounded[0].whole, bounded[1]), bounded[2]);
}

/// Neighbouring floats of one sign have neighbouring bits.
node_ptr next_after(const queue& q, std::span<const term> terms, dtype type) {
  const auto typed = [&](const term& given) { return as_type(input_of(q, given, type), type); };
  const node_ptr from = typed(terms[0]);
  const node_ptr to = typed(terms[1]);
  const node_ptr bits =
      make_step(action::reinterpret, dtype_with(family::signed_integer, size_of(type)), {&from, 1});
  const node_ptr shrinks = combine(op::equal, combine(op::less, from, to), combine(op::less, bits, 0));
  const node_ptr next_bits =
      combine(op::where, shrinks, combine(op::subtract, bits, 1), combine(op::add, bits, 1));
  const node_ptr least = combine(op::copysign, make_constant(q, type, number_from(1, type)), to);
  const node_ptr next = combine(op::where, combine(op::equal, from, 0), least,
                                make_step(action::reinterpret, type, {&next_bits, 1}));
  const node_ptr moves = combine(op::bitwise_or, combine(op::less, from, to), combine(op::less, to, from));
  return combine(op::where, moves, next, combine(op::where, combine(op::isnan, from), from, to));
}

node_ptr compose(const queue& q, op which, std::span<const term> terms, dtype type) {
  const term& a = terms.front();
  const term& b = terms.back();
  switch (which) {
    case op::greater:
      return compare(q, op::less, {b, a});
    case op::greater_equal:
      return compare(q, op::less_equal, {b, a});
    case op::logical_not:
      return compute(q, op::equal, std::array<term, 2>{a, false}, dtype::boolean);
    case op::logical_and:
      return compute(q, op::bitwise_and, terms, dtype::boolean);
    case op::logical_or:
      return compute(q, op::bitwise_or, terms, dtype::boolean);
    case op::logical_xor:
      return compute(q, op::bitwise_xor, terms, dtype::boolean);
    case op::square: {
      const dtype numeric = type == dtype::boolean ? dtype::int8 : type;
      const term both = input_of(q, a, numeric);
      return compute(q, op::multiply, std::array{both, both}, numeric);
    }
    case op::clip:
      return clip(q, terms);
    case op::nextafter:
      return next_after(q, terms, least_float(terms, type));
    case op::imag:
      return make_constant(q, type, false, a.whole ? a.whole->shape : dims{});
    default:
      return copy_of(q, a, type);
  }
}

/// A power that is quicker than `pow`, or null if the exponent has none.
node_ptr simple_power(const queue& q, const term& base, double exponent, dtype type) {
  const std::span<const term> alone{&base, 1};
  if (exponent == 1) return copy_of(q, base, type);
  if (exponent == 2) return compose(q, op::square, alone, type);
  if (exponent == 3) {
    const node_ptr x = input_of(q, base, type);
    return as_type(combine(op::multiply, combine(op::multiply, x, x), x), type);
  }
  if (!is_float(type) || (exponent != -1 && exponent != 0.5)) return nullptr;
  return compute(q, exponent == -1 ? op::reciprocal : op::sqrt, alone, type);
}

node_ptr combine_bools(const queue& q, op which, std::span<const term> terms) {
  switch (which) {
    case op::add:
      return compute(q, op::bitwise_or, terms, dtype::boolean);
    case op::bitwise_invert:
      return compose(q, op::logical_not, terms, dtype::boolean);
    case op::negative:
    case op::sign:
    case op::subtract:
      refuse(which, dtype::boolean, "Use a logical operation, or convert with astype.");
    case op::multiply:
    case op::bitwise_and:
    case op::bitwise_or:
    case op::bitwise_xor:
      return compute(q, which, terms, dtype::boolean);
    default:
      return compute(q, which, terms, dtype::int8);
  }
}

/// The operands on the queue of the first tensor, or on `preferred`.
struct gathered {
  gathered(op which, std::span<const operand> operands, const queue* preferred) : q{preferred} {
    if (to_string(which).empty()) {
      throw error{errc::invalid_argument, formatted("{} is not an operation", static_cast<int>(which))};
    }
    const description about = describe(which);
    if (operands.size() != about.arity) {
      throw error{errc::invalid_argument,
                  formatted("{} takes {} operands, not {}", about.name, about.arity, operands.size())};
    }
    for (const operand& each : operands) {
      const tensor* whole = handles::tensor_in(each);
      if (whole == nullptr) {
        terms[count++] = handles::number_in(each);
        continue;
      }
      if (q == nullptr) q = &whole->queue();
      terms[count++] = whole->queue() == *q ? node_of(*whole) : node_of(on_queue(*q, *whole));
    }
    if (q == nullptr) {
      throw error{errc::type_mismatch, formatted("{} needs a tensor among its operands", about.name)};
    }
  }

  const queue* q;
  std::array<term, 3> terms;
  std::size_t count = 0;
};

}  // namespace

void require_convertible(dtype from, dtype to) {
  if (!is_complex(from) || is_complex(to) || to == dtype::boolean) return;
  throw error{errc::type_mismatch,
              formatted("{} can't become {}, which has no imaginary part", to_string(from), to_string(to)),
              "Take real, imag or abs of it first."};
}

void refuse(op which, dtype type, std::string_view remedy) {
  throw error{errc::type_mismatch, formatted("{} can't take {}", describe(which).name, to_string(type)),
              remedy};
}

void spend(std::span<const operand> operands, const tensor* kept) {
  for (const operand& each : operands) {
    tensor* spent = handles::temporary_in(each);
    if (spent != nullptr && spent != kept) *spent = {};
  }
}

node_ptr combine(const queue& q, op which, std::span<const term> terms) {
  const rule kind = describe(which).kind;
  const dtype type = common_type(kind == rule::choice ? terms.subspan(1) : terms);
  if (is_complex(type)) return combine_complex(q, which, terms, type);
  switch (kind) {
    case rule::real:
    case rule::costly:
    case rule::test:
      return compute(q, which, terms, least_float(terms, type));
    case rule::quotient:
      return compute(q, which, terms, is_float(type) ? type : dtype::float64);
    case rule::rounding:
      return is_float(type) ? compute(q, which, terms, type) : copy_of(q, terms[0], type);
    case rule::comparison:
      return compare(q, which, {terms[0], terms[1]});
    case rule::composed:
      return compose(q, which, terms, type);
    case rule::bits:
      if (is_float(type))
        refuse(which, type, "It takes bools, and integers that have a common integer type.");
      [[fallthrough]];
    case rule::numeric:
      if (type == dtype::boolean) return combine_bools(q, which, terms);
      if (which == op::pow && is_signed(type)) require_no_negative_power(terms[1]);
      if (which == op::pow && !terms[1].whole) {
        if (node_ptr made = simple_power(q, terms[0], terms[1].value.as<double>(), type)) return made;
      }
      [[fallthrough]];
    default:
      return compute(q, which, terms, type);
  }
}

}  // namespace heddle::detail::fusion

namespace heddle::tensors {

using namespace detail::fusion;  // NOLINT(google-build-using-namespace)

std::string_view to_string(op which) { return describe(which).name; }

tensor apply(op which, std::span<const operand> operands) {
  const gathered given{which, operands, nullptr};
  const auto held = lock(*given.q);
  node_ptr made = combine(*given.q, which, {given.terms.data(), given.count});
  spend(operands, nullptr);
  return publish(std::move(made));
}

void apply_into(op which, std::span<const operand> operands, const tensor& target) {
  const gathered given{which, operands, &target.queue()};
  const auto held = lock(*given.q);
  const node_ptr value = combine(*given.q, which, {given.terms.data(), given.count});
  if (kind_of(value->type) > kind_of(target.dtype()) ||
      (is_signed(value->type) && is_unsigned(target.dtype()))) {
    throw error{errc::type_mismatch,
                formatted("{} gives {}, which can't go into a tensor of {}", to_string(which),
                          to_string(value->type), to_string(target.dtype())),
                "Make a new tensor, or convert with astype and assign."};
  }
  spend(operands, &target);
  write(node_of(target), value);
}

tensor astype(const tensor& x, dtype type) {
  const auto held = lock(x.queue());
  type = type_or(type, dtype::none);
  require_convertible(x.dtype(), type);
  return publish(make_copy(node_of(x), type));
}

}  // namespace heddle::tensors
