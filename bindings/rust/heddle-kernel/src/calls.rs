//! Calls of the user's functions, and the methods that a kernel has.

use proc_macro2::Span;
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{Expr, ExprCall, ExprMethodCall, Ident, Path, Result};

use crate::body::{Body, refuse};
use crate::expressions::UNIT;
use crate::series::{ENDS, is_iterator};

const SAME_IN_CPP: &str = "sqrt cbrt exp exp2 log2 log10 sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh \
                           atanh hypot floor ceil trunc round copysign";
const NUMBERS: &str = "f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize";

/// The class of the receivers that have a method, and its C++. `$0` is the receiver, and `$*` all the operands.
fn method(name: &str) -> Option<(&'static str, String)> {
    let of_reals = match name {
        _ if SAME_IN_CPP.split(' ').any(|each| each == name) => "#($*)",
        "ln" => "log($0)",
        "ln_1p" => "log1p($0)",
        "exp_m1" => "expm1($0)",
        "log" => "(log($0) / log($1))",
        "powf" => "pow($*)",
        "powi" => "rust_power($*)",
        "mul_add" => "fma($*)",
        "recip" => "(1 / $0)",
        "fract" => "($0 - trunc($0))",
        "round_ties_even" => "rint($0)",
        "sin_cos" => "rust_pair(sin($0), cos($0))",
        "to_radians" => "($0 * (rust_like($0, M_PI) / 180))",
        "to_degrees" => "($0 * rust_like($0, 180 / M_PI))",
        "is_nan" => "isnan($0)",
        "is_infinite" => "isinf($0)",
        "is_finite" => "isfinite($0)",
        "is_sign_negative" => "signbit($0)",
        "is_sign_positive" => "(!signbit($0))",
        "to_bits" => "rust_bits($0)",
        _ => "",
    };
    let of_integers = match name {
        "pow" | "wrapping_pow" => "rust_power($*)",
        "saturating_add" => "rust_saturated(heddle_add($*), $0, $1 < 0, $1 > 0)",
        "saturating_sub" => "rust_saturated(heddle_subtract($*), $0, $1 > 0, $1 < 0)",
        "abs_diff" => "rust_unsigned(heddle_subtract(heddle_max($*), heddle_min($*)))",
        "wrapping_add" => "heddle_add($*)",
        "wrapping_sub" => "heddle_subtract($*)",
        "wrapping_mul" => "heddle_multiply($*)",
        "wrapping_neg" => "heddle_negate($0)",
        "wrapping_shl" => "heddle_shift_left($0, rust_like($0, heddle_shift_count($*)))",
        "wrapping_shr" => "heddle_shift_right($0, rust_like($0, heddle_shift_count($*)))",
        "div_euclid" => "rust_like($0, heddle_divide($*) - (heddle_remainder($*) < 0 ? rust_signum($1) : 0))",
        "ilog2" => {
            "uint32_t(heddle_require($0 > 0, \"ilog2 needs a number above zero\") ? 8 * sizeof($0) - 1 - heddle_leading_zeros($0) : 0)"
        }
        "rotate_left" => "rust_rotate($*)",
        "rotate_right" => "rust_rotate($0, -$1)",
        "count_ones" | "leading_zeros" | "trailing_zeros" => "uint32_t(heddle_#($0))",
        _ => "",
    };
    let (class, form) = match name {
        "sqrt" | "exp" | "ln" | "powi" => ("RealOrComplex", of_reals),
        "conj" | "norm" | "norm_sqr" | "arg" => ("Complex", "$0.#()"),
        _ if !of_reals.is_empty() => ("Real", of_reals),
        _ if !of_integers.is_empty() => ("Integer", of_integers),
        "abs" => ("Signed", "heddle_abs($0)"),
        "signum" => ("Signed", "rust_signum($0)"),
        "div_ceil" => ("Unsigned", "rust_like($0, heddle_divide($*) + (heddle_remainder($*) != 0))"),
        "is_power_of_two" => ("Unsigned", "(heddle_count_ones($0) == 1)"),
        "wrapping_add_signed" => ("Unsigned", "heddle_add($0, rust_like($*))"),
        "min" | "max" => ("Number", "($0 != $0 ? $1 : heddle_#($*))"),
        "clamp" => {
            ("Number", "rust_clamp($*, heddle_require($1 <= $2, \"clamp's bounds must be in order\"))")
        }
        "rem_euclid" => ("Number", "rust_above_zero(heddle_remainder($*), $1)"),
        "dot" | "cross" => ("Vector", "$0.#($1)"),
        _ => return None,
    };
    Some((class, form.replace('#', name)))
}

/// Those that must reach the receiver itself, and not a copy.
fn method_of_place(name: &str) -> Option<&'static str> {
    Some(match name {
        "len" => "uint64_t($0.size())",
        "is_empty" => "($0.size() == 0)",
        "extent" => "uint64_t($0.extent(int(heddle_within($1, 4))))",
        "next_u32" => "$0()",
        "next_f32" => "$0.template uniform<float>()",
        "next_f64" => "$0.uniform()",
        "next_normal" => "$0.normal()",
        "next_below" => "$0.integer($1)",
        _ => return None,
    })
}

fn is_from_fn(function: &Expr) -> bool {
    let Expr::Path(function) = function else { return false };
    function.path.segments.iter().rev().map(|each| &each.ident).take(2).eq(["from_fn", "array"])
}

fn filled(form: &str, operands: &[String]) -> String {
    let each = |text: String, (k, operand): (usize, &String)| text.replace(&format!("${k}"), operand);
    operands.iter().enumerate().fold(form.replace("$*", &operands.join(", ")), each)
}

impl Body {
    pub fn call(&mut self, expr: &mut Expr) -> Result<String> {
        match expr {
            Expr::MethodCall(call) if call.method == "into" => {
                let value = self.expr(&mut call.receiver)?;
                self.require(&mut call.receiver, "Number");
                let probe = self.probe(expr);
                let model = self.hole(quote!(#probe.literal("0", heddle_text)));
                Ok(format!("rust_like({model}, {value})"))
            }
            Expr::MethodCall(call) if is_iterator(&call.receiver) => {
                if call.method == "contains" {
                    return self.contains(call);
                }
                if ENDS.iter().any(|each| call.method == each) {
                    return self.use_up(expr);
                }
                refuse(
                    &call.method,
                    &format!("a kernel's iterator ends in `for`, or one of {}", ENDS.join(", ")),
                )
            }
            Expr::MethodCall(call) if call.method == "map" => self.tabulate(expr),
            Expr::MethodCall(call) => self.method_call(call),
            Expr::Call(call) if is_from_fn(&call.func) => self.tabulate(expr),
            Expr::Call(call) => self.function_call(call),
            _ => unreachable!("only calls come here"),
        }
    }

    fn of_numbers<'a>(
        &mut self,
        name: &Ident,
        operands: impl IntoIterator<Item = &'a mut Expr>,
    ) -> Result<String> {
        let Some((class, form)) = method(&name.to_string()) else {
            return refuse(
                name,
                &format!("a kernel has no method `{name}`. Write it out, or as a #[heddle_kernel::function]"),
            );
        };
        let mut given: Vec<_> = operands.into_iter().collect();
        let operands = self.in_order(given.iter_mut().map(|each| &mut **each), false)?;
        if let Some(receiver) = given.first_mut() {
            self.require(receiver, class);
        }
        let operands: Vec<_> = operands.into_iter().map(|each| self.bind(name.span(), each)).collect();
        Ok(filled(&form, &operands))
    }

    fn method_call(&mut self, call: &mut ExprMethodCall) -> Result<String> {
        let (name, span) = (call.method.to_string(), call.method.span());
        if let Some(form) = method_of_place(&name) {
            let operands =
                [vec![self.place(&mut call.receiver)?], self.in_order(&mut call.args, false)?].concat();
            let text = filled(form, &operands);
            return Ok(if name.starts_with("next") { self.bind(span, text) } else { text });
        }
        if name == "swap" && !matches!(*call.receiver, Expr::Index(_)) {
            let array = self.place(&mut call.receiver)?;
            let elements =
                self.in_order(&mut call.args, false)?.into_iter().map(|at| format!("{array}[{at}]"));
            self.add(span, format!("std::swap({});", elements.collect::<Vec<_>>().join(", ")));
            return Ok(UNIT.into());
        }
        if name.starts_with("fetch_") || ["load", "store", "swap"].contains(&&*name) {
            return self.atomically(call, span);
        }
        let mut operands = call.args.iter_mut();
        if let ("add", Some(Expr::Array(index)), Some(term)) = (&*name, operands.next(), operands.next()) {
            let cells = self.place(&mut call.receiver)?;
            let mut indices = self.in_order(index.elems.iter_mut().chain([term]), false)?;
            let term = indices.pop().unwrap_or_default();
            self.add(span, format!("{cells}({}) += {term};", indices.join(", ")));
            return Ok(UNIT.into());
        }
        self.of_numbers(&call.method, [&mut *call.receiver].into_iter().chain(&mut call.args))
    }

    fn atomically(&mut self, call: &mut ExprMethodCall, span: Span) -> Result<String> {
        let (Expr::Index(_), Some(order)) = (&*call.receiver, call.args.last()) else {
            return refuse(
                call,
                "in a kernel, an atomic's method follows its subscript: `counts[k].fetch_add(..)`",
            );
        };
        let order =
            if order.to_token_stream().to_string().ends_with("Relaxed") { "relaxed" } else { "seq_cst" };
        let (element, count) = (self.place(&mut call.receiver)?, call.args.len() - 1);
        let mut operands = self.in_order(call.args.iter_mut().take(count), false)?;
        operands.push(format!("std::memory_order_{order}"));
        let name = if call.method == "swap" || call.method == "store" {
            "exchange".into()
        } else {
            call.method.to_string()
        };
        let old = self.bind(span, format!("hd::atomic_ref{{{element}}}.{name}({})", operands.join(", ")));
        Ok(if call.method == "store" { UNIT.into() } else { old })
    }

    /// For a call whose path may leave out the type's parameters. The type must be of `class`, if there is one.
    fn type_made_by(&mut self, call: &mut ExprCall, class: Option<&str>) -> String {
        let mut made = Expr::Call(call.clone());
        let sort = self.type_of(&mut made);
        if let Some(class) = class {
            self.require(&mut made, class);
        }
        *call = syn::parse_quote!(::core::convert::identity(#made));
        sort
    }

    fn function_call(&mut self, call: &mut ExprCall) -> Result<String> {
        let (Expr::Path(function), None) = (&*call.func, self.variable(&call.func)) else {
            return refuse(
                &call.func,
                "a kernel can't call a value. Call a #[heddle_kernel::function] by its name",
            );
        };
        let (span, path) = (function.span(), &function.path);
        let names: Vec<_> = path.segments.iter().map(|each| each.ident.clone()).collect();
        let is_type = |name: &Ident| name.to_string().starts_with(char::is_uppercase);
        let owner =
            Path { segments: path.segments.iter().take(names.len() - 1).cloned().collect(), ..path.clone() };
        let text = match &names[..] {
            [.., sort, name] if NUMBERS.split(' ').any(|each| sort == each) => {
                if name != "from" && name != "from_bits" {
                    return self.of_numbers(name, &mut call.args);
                }
                let (to, value) = (self.type_name(sort), self.in_order(&mut call.args, false)?.concat());
                return Ok(if name == "from" {
                    format!("{to}({value})")
                } else {
                    format!("bit_cast<{to}>({value})")
                });
            }
            [.., module, name] if module == "cmp" => return self.of_numbers(name, &mut call.args),
            [.., module, name] if module == "mem" && name == "swap" => {
                let places = self.in_order(&mut call.args, true)?.join(", ");
                self.add(span, format!("std::swap({places});"));
                return Ok(UNIT.into());
            }
            [.., name] if ["Some", "Ok", "Err"].iter().any(|each| name == each) => {
                return refuse(path, "a kernel has no enums. Return a tuple with a bool");
            }
            [.., name] if is_type(name) => {
                let fields = self.in_order(&mut call.args, false)?.join(", ");
                format!("{}{{{fields}}}", self.type_made_by(call, None))
            }
            [.., sort, name] if sort == "Complex" && (name == "new" || name == "from_polar") => {
                let parts = self.in_order(&mut call.args, false)?.join(", ");
                let sort = self.type_made_by(call, Some("Complex"));
                if name == "new" { format!("{sort}{{{parts}}}") } else { format!("{sort}::{name}({parts})") }
            }
            [.., sort, name] if is_type(sort) && name == "new" => {
                let sort = self.ask(&owner, quote!(New));
                format!("{sort}({})", self.in_order(&mut call.args, false)?.join(", "))
            }
            [.., sort, _] if is_type(sort) => {
                return refuse(
                    path,
                    "a kernel can't call a type's own functions. Call a #[heddle_kernel::function]",
                );
            }
            _ => {
                let function = self.ask(path, quote!(Function));
                format!("{function}({})", self.in_order(&mut call.args, true)?.join(", "))
            }
        };
        Ok(self.bind(span, text))
    }
}
