//! Ranges, slices and arrays, with the adaptors whose item follows from its position.

use syn::spanned::Spanned;
use syn::{Expr, ExprMethodCall, RangeLimits, Result};

use crate::body::{Body, refuse};

/// What a `for` goes through: `item` with `$` for each position below `count`.
struct Series {
    /// For all 2^64 values it is one short, which no loop lasts long enough to show.
    count: String,
    /// The last position, if there is any. This is exact.
    last: String,
    item: String,
}

/// The methods that use up an iterator, and give a value that a kernel can hold.
pub const ENDS: [&str; 7] = ["sum", "product", "count", "fold", "any", "all", "for_each"];

/// A macro sees no types, but in a kernel only a range or one of these methods starts an iterator.
pub fn is_iterator(expr: &Expr) -> bool {
    const STARTS: [&str; 6] = ["iter", "into_iter", "iter_mut", "windows", "chunks", "chunks_exact"];
    match expr {
        Expr::Paren(inner) => is_iterator(&inner.expr),
        Expr::MethodCall(call) => {
            let is_among = |names: &[&str]| names.iter().any(|each| call.method == each);
            is_among(&STARTS) || (!is_among(&ENDS) && is_iterator(&call.receiver))
        }
        _ => matches!(expr, Expr::Range(_)),
    }
}

impl Body {
    /// The head of a `for`, and its item.
    pub fn counting(&mut self, through: &mut Expr) -> Result<(String, String)> {
        let counter = self.name();
        let (first, stop, item) = match self.ends(through)? {
            Some((first, stop, false)) => (first, stop, counter.clone()),
            ends => {
                let Series { count, item, .. } = self.series(through, ends)?;
                ("uint64_t(0)".into(), count, item.replace('$', &counter))
            }
        };
        Ok((format!("for (auto {counter} = {first}; {counter} < {stop}; ++{counter})"), item))
    }

    /// Those of a range, and whether it has the last.
    fn ends(&mut self, expr: &mut Expr) -> Result<Option<(String, String, bool)>> {
        let span = expr.span();
        let range = match expr {
            Expr::Paren(inner) => return self.ends(&mut inner.expr),
            Expr::Range(range) => range,
            _ => return Ok(None),
        };
        let (Some(from), Some(to)) = (&mut range.from, &mut range.to) else {
            return refuse(range, "a kernel's range has both ends. Use `loop`, or a comparison");
        };
        let ends = self.in_order([&mut **from, &mut **to], false)?;
        let [first, stop] = [0, 1].map(|k| self.bind(span, ends[k].clone()));
        Ok(Some((first, stop, matches!(range.limits, RangeLimits::Closed(_)))))
    }

    /// A range's `contains`.
    pub fn contains(&mut self, call: &mut ExprMethodCall) -> Result<String> {
        let (Some((first, stop, is_closed)), Some(value)) =
            (self.ends(&mut call.receiver)?, call.args.first_mut())
        else {
            return refuse(&call.method, "in a kernel, only a range has `contains`. Use `any`");
        };
        let (span, text) = (value.span(), self.expr(value)?);
        self.require(value, "Number");
        let (value, mark) = (self.bind(span, text), if is_closed { "<=" } else { "<" });
        Ok(format!("({first} <= {value} && {value} {mark} {stop})"))
    }

    fn inner_series(&mut self, expr: &mut Expr) -> Result<Series> {
        let ends = self.ends(expr)?;
        self.series(expr, ends)
    }

    fn series(&mut self, expr: &mut Expr, ends: Option<(String, String, bool)>) -> Result<Series> {
        let span = expr.span();
        let up_to = |last: &str| format!("heddle_max({last}, {last} + 1)");
        let (count, last, item) = match (ends, expr) {
            (Some((first, stop, is_closed)), _) => {
                let width = format!("(uint64_t({stop}) - uint64_t({first}))");
                (
                    format!(
                        "{first} > {stop} ? 0 : {}",
                        if is_closed { up_to(&width) } else { width.clone() }
                    ),
                    is_closed.then_some(width),
                    format!("heddle_add({first}, rust_like({first}, $))"),
                )
            }
            (_, Expr::MethodCall(call)) if call.method != "map" || is_iterator(&call.receiver) => {
                let Series { count, last, item } = self.inner_series(&mut call.receiver)?;
                match (&*call.method.to_string(), call.args.first_mut()) {
                    ("iter" | "into_iter" | "copied" | "cloned", None) => (count, Some(last), item),
                    ("rev", None) => (count, Some(last.clone()), item.replace('$', &format!("({last} - $)"))),
                    ("enumerate", None) => (count, Some(last), format!("rust_pair(uint64_t($), {item})")),
                    ("zip", Some(other)) => {
                        let other = self.inner_series(other)?;
                        (
                            format!("heddle_min({count}, {})", other.count),
                            Some(format!("heddle_min({last}, {})", other.last)),
                            format!("rust_pair({item}, {})", other.item),
                        )
                    }
                    ("step_by", Some(step)) => {
                        let step = self.expr(step)?;
                        let step = self.bind(span, step);
                        let moves = format!("heddle_require({step} != 0, \"a step must not be zero\")");
                        let last = self.bind(span, format!("({moves} ? {last} / {step} : 0)"));
                        (
                            format!("{count} == 0 ? 0 : {}", up_to(&last)),
                            Some(last),
                            item.replace('$', &format!("($ * {step})")),
                        )
                    }
                    ("take", Some(most)) => {
                        let most = self.expr(most)?;
                        let most = self.bind(span, most);
                        (
                            format!("heddle_min({count}, {most})"),
                            Some(format!("heddle_min({last}, {most} - 1)")),
                            item,
                        )
                    }
                    ("skip", Some(passed)) => {
                        let passed = self.expr(passed)?;
                        let passed = self.bind(span, passed);
                        let rest = format!("({last} - {passed})");
                        (
                            format!("{count} == 0 || {last} < {passed} ? 0 : {}", up_to(&rest)),
                            Some(rest),
                            item.replace('$', &format!("($ + {passed})")),
                        )
                    }
                    _ => {
                        return refuse(
                            &call.method,
                            "a kernel's iterator has iter, rev, enumerate, zip, step_by, skip and take, and after \
                             those map, filter and take_while. Change their order, or use an index",
                        );
                    }
                }
            }
            (_, Expr::Reference(inner)) if inner.mutability.is_none() => {
                return self.inner_series(&mut inner.expr);
            }
            (_, Expr::Index(part)) if matches!(&*part.index, Expr::Range(range) if matches!(range.limits, RangeLimits::HalfOpen(_))) =>
            {
                let Series { count, item, .. } = self.inner_series(&mut part.expr)?;
                let Expr::Range(range) = &mut *part.index else { unreachable!("the guard has tested it") };
                let mut end = |given: &mut Option<Box<Expr>>, default: &str| {
                    let value = given.as_mut().map_or(Ok(default.into()), |each| self.expr(each))?;
                    Result::Ok(self.bind(span, value))
                };
                let (first, stop) = (end(&mut range.from, "uint64_t(0)")?, end(&mut range.to, &count)?);
                let fits = format!(
                    "heddle_require({first} <= {stop} && {stop} <= {count}, \"a range must be within its slice\")"
                );
                (format!("{fits} ? {stop} - {first} : 0"), None, item.replace('$', &format!("({first} + $)")))
            }
            (_, array) => {
                let value = match self.variable(array) {
                    Some(variable) if !variable.is_borrowed => variable.text.clone(),
                    _ => self.expr(array)?,
                };
                let array = self.bind(span, value);
                (format!("{array}.size()"), None, format!("{array}[$]"))
            }
        };
        let count = self.bind(span, format!("uint64_t({count})"));
        Ok(Series { last: last.unwrap_or_else(|| format!("({count} - 1)")), count, item })
    }
}
