//! The methods that take a closure or use up an iterator. Each becomes a loop, with its closure written in place.

use proc_macro2::Span;
use quote::{format_ident, quote};
use syn::spanned::Spanned;
use syn::{Expr, Ident, Label, Result};

use crate::body::{Body, refuse};
use crate::expressions::UNIT;
use crate::series::is_iterator;

/// An iterator whose ends have been computed.
pub struct Chain<'a> {
    head: (Span, String),
    item: String,
    /// The adaptors from the first closure on, each with its closure if it has one.
    stages: Vec<(&'a Ident, Option<&'a mut Expr>)>,
}

/// Whether the last method must see the items one by one, in order.
fn ends_in_stage(expr: &Expr) -> bool {
    let Expr::MethodCall(call) = expr else { return false };
    match &*call.method.to_string() {
        "map" | "filter" | "take_while" => is_iterator(&call.receiver),
        "copied" | "cloned" | "enumerate" => ends_in_stage(&call.receiver),
        _ => false,
    }
}

impl Body {
    pub fn chain<'a>(&mut self, expr: &'a mut Expr) -> Result<Chain<'a>> {
        match (ends_in_stage(expr), expr) {
            (true, Expr::MethodCall(call)) => {
                let mut chain = self.chain(&mut call.receiver)?;
                chain.stages.push((&call.method, call.args.first_mut()));
                Ok(chain)
            }
            (_, expr) => {
                let span = expr.span();
                self.counting(expr).map(|(head, item)| Chain { head: (span, head), item, stages: vec![] })
            }
        }
    }

    /// Writes the loop, in which `round` gets each item.
    pub fn go_through(
        &mut self,
        Chain { head, mut item, stages }: Chain,
        label: &Option<Label>,
        round: impl FnOnce(&mut Self, String) -> Result<()>,
    ) -> Result<()> {
        let counter = self.name();
        for (at, _) in stages.iter().enumerate().filter(|(_, (name, _))| *name == "enumerate") {
            self.mark(format!("uint64_t {counter}_{at} = 0;"));
        }
        self.repeat(label, None, head, |body| {
            for (at, (name, closure)) in stages.into_iter().enumerate() {
                let given = body.bind(name.span(), item);
                item = match (&*name.to_string(), closure) {
                    ("enumerate", _) => {
                        body.bind(name.span(), format!("rust_pair({counter}_{at}++, {given})"))
                    }
                    ("map", Some(closure)) => body.apply(closure, &[&given])?,
                    (name, Some(closure)) => {
                        let (passes, jump) = (
                            body.apply(closure, &[&given])?,
                            if name == "filter" { "continue" } else { "break" },
                        );
                        body.mark(format!("if (!{passes}) {jump};"));
                        given
                    }
                    _ => given,
                };
            }
            round(body, item)
        })
    }

    /// The variable with what a closure, or a function that is named in its place, gives for these operands.
    fn apply(&mut self, function: &mut Expr, operands: &[&str]) -> Result<String> {
        let span = function.span();
        if matches!(function, Expr::Path(_)) {
            let names: Vec<_> = (0..operands.len()).map(|k| format_ident!("heddle_operand{k}")).collect();
            *function = syn::parse_quote!(|#(#names),*| #function(#(#names),*));
        }
        let Expr::Closure(closure) = function else {
            return refuse(function, "in a kernel, write a closure here, or name a function");
        };
        if let Some(word) = closure.capture {
            return refuse(word, "a kernel's closure borrows what it uses. Leave out `move`");
        }
        let (known, was_in_closure) =
            (self.variables.len(), std::mem::replace(&mut self.is_in_closure, true));
        for (pattern, operand) in closure.inputs.iter().zip(operands) {
            self.unpack(pattern, operand)?;
        }
        let value = self.expr(&mut closure.body)?;
        self.variables.truncate(known);
        self.is_in_closure = was_in_closure;
        // A closure that states its type needs its braces outside any probe.
        let inner = &closure.body;
        *closure.body = syn::parse_quote!({ #inner });
        Ok(self.bind(span, value))
    }

    /// A call of one of `series::ENDS`.
    pub fn use_up(&mut self, expr: &mut Expr) -> Result<String> {
        let Expr::MethodCall(call) = expr else { unreachable!("only methods come here") };
        let (name, span, total) = (call.method.to_string(), call.method.span(), self.name());
        let chain = self.chain(&mut call.receiver)?;
        let mut operands = call.args.iter_mut();
        let start = match &*name {
            "fold" => operands.next().map(|each| self.expr(each)).transpose()?,
            "count" => Some("uint64_t(0)".into()),
            "any" | "all" => Some((name == "all").to_string()),
            "for_each" => Some(UNIT.into()),
            _ => None,
        };
        let at = self.statements.len();
        self.go_through(chain, &None, |body, item| {
            let step = match (&*name, operands.next()) {
                ("fold", Some(closure)) => format!("{total} = {};", body.apply(closure, &[&total, &item])?),
                ("for_each", Some(closure)) => format!("{total} = {};", body.apply(closure, &[&item])?),
                (_, Some(closure)) => {
                    format!(
                        "if ({} != {total}) {{ {total} = !{total}; break; }}",
                        body.apply(closure, &[&item])?
                    )
                }
                ("sum", _) => format!("{total} = heddle_add({total}, {item});"),
                ("product", _) => format!("{total} = heddle_multiply({total}, {item});"),
                _ => format!("(void)({item}); ++{total};"),
            };
            body.add(span, step);
            Ok(())
        })?;
        let start = start.unwrap_or_else(|| {
            let (probe, of_none) = (self.probe(expr), format_ident!("{name}_of_none", span = span));
            self.hole(quote!(#probe.#of_none(heddle_text)))
        });
        self.statements.insert(at, format!("auto {total} = {start};"));
        Ok(total)
    }

    /// An array's `map`, or `array::from_fn`.
    pub fn tabulate(&mut self, expr: &mut Expr) -> Result<String> {
        let (span, made, counter) = (expr.span(), self.name(), self.name());
        let (operand, closure) = match expr {
            Expr::MethodCall(call) => {
                let array = self.expr(&mut call.receiver)?;
                self.require(&mut call.receiver, "Array");
                (format!("{}.at[{counter}]", self.bind(span, array)), call.args.first_mut())
            }
            Expr::Call(call) => (counter.clone(), call.args.first_mut()),
            _ => unreachable!("only calls come here"),
        };
        let Some(closure) = closure else { return refuse(expr, "this needs a closure") };
        let head = format!("for (uint64_t {counter} = 0; {counter} < uint64_t({made}.size()); ++{counter})");
        let at = self.statements.len();
        self.scope(Some((span, head)), |body| {
            let value = body.apply(closure, &[&operand])?;
            body.mark(format!("{made}.at[{counter}] = {value};"));
            Ok(())
        })?;
        let sort = self.type_of(expr);
        self.statements.insert(at, format!("{sort} {made}{{}};"));
        Ok(made)
    }
}
