//! Each expression gives C++ with no side effect, after any statements that it needs.

use quote::quote;
use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprBinary, ExprStruct, Lit, Result, UnOp};

use crate::body::{Body, field, refuse};

pub const UNIT: &str = "rust_unit{}";

fn is_literal(expr: &Expr) -> bool {
    match expr {
        Expr::Paren(inner) => is_literal(&inner.expr),
        Expr::Unary(inner) => is_literal(&inner.expr),
        _ => matches!(expr, Expr::Lit(_)),
    }
}

fn operation(op: BinOp, a: &str, b: &str) -> String {
    let call = |name| format!("heddle_{name}({a}, {b})");
    let bits = |mark| format!("rust_like({a}, {a} {mark} {b})");
    match op {
        BinOp::Add(_) | BinOp::AddEq(_) => call("add"),
        BinOp::Sub(_) | BinOp::SubEq(_) => call("subtract"),
        BinOp::Mul(_) | BinOp::MulEq(_) => call("multiply"),
        BinOp::Div(_) | BinOp::DivEq(_) => call("divide"),
        BinOp::Rem(_) | BinOp::RemEq(_) => call("remainder"),
        BinOp::BitAnd(_) | BinOp::BitAndEq(_) => bits("bitand"),
        BinOp::BitOr(_) | BinOp::BitOrEq(_) => bits("|"),
        BinOp::BitXor(_) | BinOp::BitXorEq(_) => bits("^"),
        BinOp::Shl(_) | BinOp::ShlEq(_) => {
            format!("rust_like({a}, rust_bits({a}) << heddle_shift_count({a}, {b}))")
        }
        BinOp::Shr(_) | BinOp::ShrEq(_) => format!("rust_like({a}, {a} >> heddle_shift_count({a}, {b}))"),
        _ => format!("({a} {} {b})", quote!(#op)),
    }
}

impl Body {
    /// Computes an operand where it stands if a later one's statements might change it. A `&mut` stays a place.
    pub fn in_order<'a>(
        &mut self,
        operands: impl IntoIterator<Item = &'a mut Expr>,
        takes_places: bool,
    ) -> Result<Vec<String>> {
        let mut found = vec![];
        for each in operands {
            let is_place = takes_places
                && (matches!(each, Expr::Reference(_)) || self.variable(each).is_some_and(|x| x.is_borrowed));
            let text = match each {
                Expr::Reference(inner) if is_place => self.place(&mut inner.expr)?,
                _ if is_place => self.place(each)?,
                _ => self.expr(each)?,
            };
            found.push((text, is_place, self.statements.len()));
        }
        let end = self.statements.len();
        for (text, _, at) in found.iter_mut().rev().filter(|(_, is_place, at)| !is_place && *at < end) {
            let name = self.name();
            self.statements.insert(*at, format!("const auto {name} = {text};"));
            *text = name;
        }
        Ok(found.into_iter().map(|(text, ..)| text).collect())
    }

    /// Something that is assigned to, or borrowed. Later statements can't change which element it is.
    pub fn place(&mut self, expr: &mut Expr) -> Result<String> {
        self.element(expr, true)
    }

    fn element(&mut self, expr: &mut Expr, is_kept: bool) -> Result<String> {
        if let Some(variable) = self.variable(expr) {
            return Ok(variable.text.clone());
        }
        match expr {
            Expr::Paren(inner) => self.element(&mut inner.expr, is_kept),
            Expr::Unary(inner) if matches!(inner.op, UnOp::Deref(_)) => {
                self.element(&mut inner.expr, is_kept)
            }
            Expr::Field(inner) => {
                Ok(format!("{}.{}", self.element(&mut inner.base, is_kept)?, field(&inner.member)))
            }
            Expr::Index(inner) => {
                let (array, span) = (self.element(&mut inner.expr, true)?, inner.index.span());
                let (indices, [open, close]) = match &mut *inner.index {
                    Expr::Array(several) => (self.in_order(&mut several.elems, false)?, ['(', ')']),
                    index => (vec![self.expr(index)?], ['[', ']']),
                };
                let indices = indices.into_iter().map(|x| if is_kept { self.bind(span, x) } else { x });
                Ok(format!("{array}{open}{}{close}", indices.collect::<Vec<_>>().join(", ")))
            }
            _ => {
                let (span, value, name) = (expr.span(), self.expr(expr)?, self.name());
                self.add(span, format!("auto {name} = {value};"));
                Ok(name)
            }
        }
    }

    pub fn expr(&mut self, expr: &mut Expr) -> Result<String> {
        if let Some(variable) = self.variable(expr) {
            if variable.is_borrowed {
                return refuse(
                    &expr,
                    "a kernel can't copy a `&mut`. Use it through `*`, or pass it to a function",
                );
            }
            return Ok(variable.text.clone());
        }
        let span = expr.span();
        Ok(match expr {
            Expr::Lit(literal) => match &literal.lit {
                Lit::Int(number) => self.literal(number.base10_digits().to_owned(), expr),
                Lit::Float(number) => self.literal(number.base10_digits().to_owned(), expr),
                other => self.constant(other),
            },
            Expr::Path(path) => self.constant(path),
            Expr::Macro(call) if call.mac.path.is_ident("cfg") => self.constant(call),
            // The cast may decide the literal's type.
            Expr::Cast(cast) if is_literal(&cast.expr) => self.constant(cast),
            Expr::Cast(cast) => {
                let (value, to) = (self.expr(&mut cast.expr)?, self.type_name(&cast.ty));
                format!("heddle_saturate({to}(), {value})")
            }
            Expr::Paren(inner) => self.expr(&mut inner.expr)?,
            Expr::Group(inner) => self.expr(&mut inner.expr)?,
            Expr::Reference(inner) if inner.mutability.is_none() => self.element(&mut inner.expr, false)?,
            Expr::Unary(inner) => match inner.op {
                UnOp::Deref(_) => self.element(&mut inner.expr, false)?,
                UnOp::Not(_) => format!("rust_not({})", self.expr(&mut inner.expr)?),
                UnOp::Neg(_) => format!("heddle_negate({})", self.expr(&mut inner.expr)?),
            },
            Expr::Field(_) | Expr::Index(_) => self.element(expr, false)?,
            Expr::Binary(binary) if matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) => {
                self.lazily(binary)?
            }
            Expr::Binary(binary) => {
                let operands = self.in_order([&mut *binary.left, &mut *binary.right], false)?;
                let class = match binary.op {
                    BinOp::Add(_) | BinOp::Sub(_) | BinOp::Mul(_) | BinOp::Div(_) => "Arithmetic",
                    BinOp::Eq(_) | BinOp::Ne(_) => "Equatable",
                    _ => "Number",
                };
                self.require(&mut binary.left, class);
                let is_repeated = operation(binary.op, "@", "").matches('@').count() > 1;
                let left =
                    if is_repeated { self.bind(span, operands[0].clone()) } else { operands[0].clone() };
                operation(binary.op, &left, &operands[1])
            }
            Expr::Assign(assign) => {
                let value = self.expr(&mut assign.right)?;
                let value = self.bind(span, value);
                self.assign(&mut assign.left, value)?;
                UNIT.into()
            }
            Expr::AssignOp(update) => {
                let value = self.expr(&mut update.right)?;
                let (value, place) = (self.bind(span, value), self.place(&mut update.left)?);
                self.add(span, format!("{place} = {};", operation(update.op, &place, &value)));
                UNIT.into()
            }
            Expr::Tuple(tuple) if tuple.elems.is_empty() => UNIT.into(),
            Expr::Tuple(tuple) => {
                let items = self.in_order(&mut tuple.elems, false)?.join(", ");
                format!("({}{{{items}}})", self.type_of(expr))
            }
            Expr::Array(array) => {
                let items = self.in_order(&mut array.elems, false)?.join(", ");
                format!("({}{{{{{items}}}}})", self.type_of(expr))
            }
            Expr::Repeat(repeat) => {
                let item = self.expr(&mut repeat.expr)?;
                let (item, name, sort) = (self.bind(span, item), self.name(), self.type_of(expr));
                self.add(
                    span,
                    format!(
                        "{sort} {name}; for (int at = 0; at < {name}.size(); ++at) {name}.at[at] = {item};"
                    ),
                );
                name
            }
            Expr::Struct(literal) => {
                let (name, initialiser) = self.record(literal)?;
                let sort = self.type_of(expr);
                self.add(span, format!("{sort} {name} = {initialiser}"));
                name
            }
            Expr::Call(_) | Expr::MethodCall(_) => self.call(expr)?,
            _ => self.flow(expr)?,
        })
    }

    fn literal(&mut self, digits: String, expr: &mut Expr) -> String {
        let probe = self.probe(expr);
        self.hole(quote!(#probe.literal(#digits, heddle_text)))
    }

    fn assign(&mut self, target: &mut Expr, value: String) -> Result<()> {
        match target {
            Expr::Tuple(tuple) => tuple
                .elems
                .iter_mut()
                .enumerate()
                .try_for_each(|(k, each)| self.assign(each, format!("{value}.f{k}"))),
            Expr::Array(array) => array
                .elems
                .iter_mut()
                .enumerate()
                .try_for_each(|(k, each)| self.assign(each, format!("{value}.at[{k}]"))),
            Expr::Struct(_) | Expr::Call(_) => {
                refuse(target, "in a kernel, assign to a struct's fields one by one")
            }
            _ if self.variable(target).is_some_and(|x| x.is_borrowed) => {
                refuse(target, "a kernel can't redirect a `&mut`")
            }
            _ => {
                let place = self.place(target)?;
                self.add(target.span(), format!("{place} = {value};"));
                Ok(())
            }
        }
    }

    fn lazily(&mut self, binary: &mut ExprBinary) -> Result<String> {
        let left = self.expr(&mut binary.left)?;
        let before = self.statements.len();
        let right = self.expr(&mut binary.right)?;
        if self.statements.len() == before {
            return Ok(operation(binary.op, &left, &right));
        }
        let (name, not) = (self.name(), if matches!(binary.op, BinOp::Or(_)) { "!" } else { "" });
        self.statements.insert(before, format!("bool {name} = {left}; if ({not}{name}) {{"));
        self.add(binary.right.span(), format!("{name} = {right}; }}"));
        Ok(name)
    }

    /// A new variable's name, and the statements that follow its `=`.
    fn record(&mut self, literal: &mut ExprStruct) -> Result<(String, String)> {
        let members: Vec<_> = literal.fields.iter().map(|each| field(&each.member)).collect();
        let parts = literal.fields.iter_mut().map(|each| &mut each.expr).chain(literal.rest.as_deref_mut());
        let values = self.in_order(parts, false)?;
        let name = self.name();
        let base = values.get(members.len()).map_or("{}", String::as_str);
        let fields: String =
            members.iter().zip(&values).map(|(to, value)| format!(" {name}.{to} = {value};")).collect();
        Ok((name, format!("{base};{fields}")))
    }
}
