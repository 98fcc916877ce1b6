//! Blocks, branches, loops and jumps. One that has a value leaves it in a variable.

use proc_macro2::Span;
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Block, Expr, ExprMacro, ExprMatch, Item, Label, Lifetime, Local, Pat, Result, Stmt, Token};

use crate::body::{Body, Loop, refuse};
use crate::expressions::UNIT;

impl Body {
    fn deliver(&mut self, expr: &mut Expr, result: Option<&str>) -> Result<()> {
        let span = expr.span();
        match expr {
            Expr::Block(inner) if inner.label.is_none() => {
                self.scope(None, |body| body.block(&mut inner.block, result))
            }
            Expr::If(branch) => {
                let condition = self.expr(&mut branch.cond)?;
                self.scope(Some((span, format!("if ({condition})"))), |body| {
                    body.block(&mut branch.then_branch, result)
                })?;
                let Some((_, other)) = &mut branch.else_branch else { return Ok(()) };
                self.mark("else");
                self.scope(None, |body| body.deliver(other, result))
            }
            Expr::Match(choice) => self.choose(choice, result),
            Expr::Loop(endless) => {
                self.repeat(&endless.label, result, (span, "while (true)".into()), |body| {
                    body.block(&mut endless.body, None)
                })
            }
            Expr::While(repeated) => {
                self.repeat(&repeated.label, None, (span, "while (true)".into()), |body| {
                    let condition = body.expr(&mut repeated.cond)?;
                    body.add(span, format!("if (!({condition})) break;"));
                    body.block(&mut repeated.body, None)
                })
            }
            Expr::ForLoop(each) => {
                let chain = self.chain(&mut each.expr)?;
                self.go_through(chain, &each.label, |body, item| {
                    body.unpack(&each.pat, &item)?;
                    body.block(&mut each.body, None)
                })
            }
            Expr::Break(jump) => {
                let at = self.target(&jump.label, jump.break_token)?;
                if let Some(value) = &mut jump.expr {
                    self.deliver(value, self.loops[at].result.clone().as_deref())?;
                }
                self.jump(at, "break");
                Ok(())
            }
            Expr::Continue(jump) => {
                self.target(&jump.label, jump.continue_token).map(|at| self.jump(at, "continue"))
            }
            Expr::Return(leave) if self.is_in_closure => {
                refuse(leave, "in a kernel, a closure has no `return`. Use `if` and `else`")
            }
            Expr::Return(leave) => {
                let value = leave.expr.as_mut().map_or(Ok(UNIT.into()), |value| self.expr(value))?;
                if self.is_void {
                    self.mark("return;")
                } else {
                    self.add(span, self.returning(&value))
                }
                Ok(())
            }
            Expr::Macro(call) if !call.mac.path.is_ident("cfg") => self.check(call).map(|copy| *expr = copy),
            _ => {
                let value = self.expr(expr)?;
                if value != UNIT {
                    self.add(
                        span,
                        result.map_or(format!("(void)({value});"), |to| format!("{to} = {value};")),
                    );
                }
                Ok(())
            }
        }
    }

    /// Any other expression, or else the reason why a kernel can't have it.
    pub fn flow(&mut self, expr: &mut Expr) -> Result<String> {
        let advice = match expr {
            Expr::Block(inner) if inner.label.is_some() => {
                "a kernel's blocks have no labels. Use a function, and `return`"
            }
            Expr::Block(_)
            | Expr::If(_)
            | Expr::Match(_)
            | Expr::Loop(_)
            | Expr::While(_)
            | Expr::ForLoop(_) => "",
            Expr::Break(_) | Expr::Continue(_) | Expr::Return(_) | Expr::Macro(_) => "",
            Expr::Unsafe(_) => "a kernel has no unsafe code",
            Expr::Closure(_) => {
                "in a kernel, a closure is only for a method such as `map`. Use a #[heddle_kernel::function]"
            }
            Expr::Reference(_) => "in a kernel, `&mut` is only for a function's argument",
            Expr::Range(_) => "in a kernel, a range is only to go through. Add an offset to the index",
            Expr::Let(_) => "a kernel has no `if let` and no enums. Test with `if`",
            _ => "a kernel doesn't have this expression. Compute it outside, and pass the result",
        };
        if !advice.is_empty() {
            return refuse(expr, advice);
        }
        let (name, at) = (self.name(), self.statements.len());
        self.deliver(expr, Some(&name))?;
        let sort = self.type_of(expr);
        self.statements.insert(at, format!("{sort} {name}{{}};"));
        Ok(name)
    }

    pub fn block(&mut self, block: &mut Block, result: Option<&str>) -> Result<()> {
        let count = block.stmts.len();
        for (at, statement) in block.stmts.iter_mut().enumerate() {
            if let Stmt::Item(Item::Macro(call)) = statement {
                let call = ExprMacro { attrs: vec![], mac: call.mac.clone() };
                *statement = Stmt::Semi(Expr::Macro(call), Default::default());
            }
            match statement {
                Stmt::Local(local) => self.local(local)?,
                Stmt::Expr(expr) if at + 1 == count => self.deliver(expr, result)?,
                Stmt::Expr(expr) | Stmt::Semi(expr, _) => self.deliver(expr, None)?,
                Stmt::Item(item @ (Item::Const(_) | Item::Use(_))) if self.depth == 1 => {
                    self.items.push(item.to_token_stream())
                }
                Stmt::Item(item) => {
                    return refuse(item, "move this out of the kernel, or a `const` to its outermost block");
                }
            }
        }
        Ok(())
    }

    fn local(&mut self, local: &mut Local) -> Result<()> {
        if let Some((_, first)) = &mut local.init {
            let (span, value) = (first.span(), self.expr(first)?);
            let value = if matches!(local.pat, Pat::Ident(_)) { value } else { self.bind(span, value) };
            return self.unpack(&local.pat, &value);
        }
        if let Pat::Type(typed) = &local.pat {
            if let Pat::Ident(name) = &*typed.pat {
                let (text, sort) = (self.name(), self.type_name(&typed.ty));
                self.mark(format!("{sort} {text}{{}};"));
                self.declare(&name.ident, text, false);
                return Ok(());
            }
        }
        refuse(local, "in a kernel, a variable that gets its value later needs its type: `let x: f32;`")
    }

    fn choose(&mut self, choice: &mut ExprMatch, result: Option<&str>) -> Result<()> {
        let value = self.expr(&mut choice.expr)?;
        let (value, is_open) = (self.bind(choice.match_token.span, value), self.name());
        self.mark(format!("bool {is_open} = true;"));
        for arm in &mut choice.arms {
            let (span, condition) = (arm.pat.span(), self.matches(&arm.pat, &value)?);
            self.scope(Some((span, format!("if ({is_open} && {condition})"))), |body| {
                body.unpack_arm(&arm.pat, &value, true)?;
                let guard = arm.guard.as_mut().map_or(Ok("true".into()), |(_, guard)| body.expr(guard))?;
                body.scope(Some((span, format!("if ({guard})"))), |body| {
                    body.mark(format!("{is_open} = false;"));
                    body.deliver(&mut arm.body, result)
                })
            })?;
        }
        Ok(())
    }

    pub fn repeat(
        &mut self,
        label: &Option<Label>,
        result: Option<&str>,
        head: (Span, String),
        round: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (label, name) = (label.as_ref().map(|each| each.name.ident.clone()), self.name());
        self.loops.push(Loop {
            label,
            name: name.clone(),
            result: result.map(Into::into),
            is_jumped_to: false,
        });
        let is_jumped_to = self.scope(Some(head), |body| {
            body.scope(None, round)?;
            let is_jumped_to = body.loops.pop().is_some_and(|own| own.is_jumped_to);
            body.mark(if is_jumped_to { format!("{name}_continue:;") } else { String::new() });
            Ok(is_jumped_to)
        })?;
        self.mark(if is_jumped_to { format!("{name}_break:;") } else { String::new() });
        Ok(())
    }

    fn target(&self, label: &Option<Lifetime>, word: impl ToTokens) -> Result<usize> {
        let is_it =
            |each: &Loop| label.as_ref().is_none_or(|wanted| each.label.as_ref() == Some(&wanted.ident));
        self.loops.iter().rposition(is_it).map_or_else(|| refuse(word, "this is in no loop"), Ok)
    }

    fn jump(&mut self, to: usize, word: &str) {
        let is_outer = to + 1 < self.loops.len();
        self.loops[to].is_jumped_to |= is_outer;
        self.mark(if is_outer {
            format!("goto {}_{word};", self.loops[to].name)
        } else {
            format!("{word};")
        });
    }

    /// `assert!` and the like. Gives what stands for it in the copy of the body.
    fn check(&mut self, call: &ExprMacro) -> Result<Expr> {
        let name = call.mac.path.segments.last().map(|each| each.ident.to_string()).unwrap_or_default();
        let (span, source) = (call.span(), call.to_token_stream().to_string());
        let what = self.hole(quote!(::heddle::kernel::text::quoted(#source)));
        if ["panic", "unreachable"].contains(&&*name) {
            self.add(span, format!("heddle_require(false, {what}); {}", self.exit));
            return Ok(syn::parse_quote!(::core::unreachable!()));
        }
        let operands = call.mac.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        let mut condition =
            match (name.trim_start_matches("debug_"), &Vec::from_iter(operands.unwrap_or_default())[..]) {
                ("assert", [condition, ..]) => condition.clone(),
                ("assert_eq", [a, b, ..]) => syn::parse_quote!((#a) == (#b)),
                ("assert_ne", [a, b, ..]) => syn::parse_quote!((#a) != (#b)),
                _ => {
                    return refuse(
                        call,
                        "a kernel's only macros are the asserts, panic!, unreachable! and cfg!",
                    );
                }
            };
        let is_on = if name.starts_with("debug_") {
            self.constant(&quote!(cfg!(debug_assertions)))
        } else {
            "true".into()
        };
        self.scope(Some((span, format!("if ({is_on})"))), |body| {
            let holds = body.expr(&mut condition)?;
            body.add(span, format!("heddle_require({holds}, {what});"));
            Ok(())
        })?;
        Ok(syn::parse_quote!(::core::mem::drop::<bool>(#condition)))
    }
}
