//! Patterns, in `let`, `for`, `match` and parameters.

use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{Pat, PatIdent, RangeLimits, Result};

use crate::body::{Body, field, refuse};

fn is_constant(name: &PatIdent) -> bool {
    name.ident.to_string().starts_with(char::is_uppercase)
}

/// The patterns inside this one, each with the C++ for its part of the value.
fn parts<'a>(pattern: &'a Pat, value: &str) -> Result<Vec<(&'a Pat, String)>> {
    let numbered = |each: Vec<&'a Pat>, part: &dyn Fn(usize) -> String| match each
        .iter()
        .rev()
        .skip(1)
        .find(|inner| matches!(inner, Pat::Rest(_)))
    {
        Some(rest) => refuse(rest, "in a kernel, `..` comes last in a pattern"),
        None => Ok(each.into_iter().enumerate().map(|(k, inner)| (inner, part(k))).collect()),
    };
    match pattern {
        // syn 1 has no other form for a pattern in parentheses.
        Pat::Tuple(tuple) if tuple.elems.len() == 1 && !tuple.elems.trailing_punct() => {
            Ok(vec![(&tuple.elems[0], value.into())])
        }
        Pat::Tuple(tuple) => numbered(tuple.elems.iter().collect(), &|k| format!("{value}.f{k}")),
        Pat::TupleStruct(tuple) => numbered(tuple.pat.elems.iter().collect(), &|k| format!("{value}.f{k}")),
        Pat::Slice(array) => numbered(array.elems.iter().collect(), &|k| format!("{value}.at[{k}]")),
        Pat::Struct(record) => Ok(record
            .fields
            .iter()
            .map(|each| (&*each.pat, format!("{value}.{}", field(&each.member))))
            .collect()),
        Pat::Type(typed) => Ok(vec![(&*typed.pat, value.into())]),
        Pat::Reference(inner) => Ok(vec![(&*inner.pat, value.into())]),
        Pat::Ident(PatIdent { by_ref: None, subpat: None, .. }) => Ok(vec![]),
        Pat::Wild(_)
        | Pat::Rest(_)
        | Pat::Lit(_)
        | Pat::Range(_)
        | Pat::Path(_)
        | Pat::Or(_)
        | Pat::Verbatim(_) => Ok(vec![]),
        _ => refuse(pattern, "a kernel doesn't have this pattern. Bind the value to a name"),
    }
}

impl Body {
    /// Declares the pattern's variables.
    pub fn unpack(&mut self, pattern: &Pat, value: &str) -> Result<()> {
        self.unpack_arm(pattern, value, false)
    }

    /// In an arm of a `match`, a name may be a constant's.
    pub fn unpack_arm(&mut self, pattern: &Pat, value: &str, is_arm: bool) -> Result<()> {
        let inner = parts(pattern, value)?;
        if let Pat::Ident(name) = pattern {
            if !(is_arm && is_constant(name)) {
                if is_arm {
                    // This doesn't compile for a constant whose name is in lower case.
                    let own = &name.ident;
                    self.items.push(quote!({ let #own @ _ = (); }));
                }
                let (text, qualifier) = (self.name(), if name.mutability.is_some() { "" } else { "const " });
                self.add(name.span(), format!("{qualifier}auto {text} = {value};"));
                self.declare(&name.ident, text, false);
            }
        }
        inner.into_iter().try_for_each(|(each, part)| self.unpack_arm(each, &part, is_arm))
    }

    /// The condition under which the value matches.
    pub fn matches(&mut self, pattern: &Pat, value: &str) -> Result<String> {
        let mut like = |bound: &dyn ToTokens| {
            // A literal takes the value's type, which may be wider than the default one.
            let text = bound.to_token_stream().to_string();
            let is_integer = text.trim_start_matches(['-', ' ']).starts_with(|x: char| x.is_ascii_digit())
                && !text.contains('.');
            let bound = if is_integer { quote!(#bound as i128 as u64) } else { bound.to_token_stream() };
            format!("rust_like({value}, {})", self.constant(&bound))
        };
        let (mark, conditions) = match pattern {
            Pat::Lit(_) | Pat::Path(_) => return Ok(format!("{value} == {}", like(pattern))),
            Pat::Ident(name) if is_constant(name) => return Ok(format!("{value} == {}", like(pattern))),
            // syn 1 has no other form for `5..`.
            Pat::Verbatim(tokens) => {
                let range: syn::ExprRange = syn::parse2(tokens.clone())?;
                return match (range.from, range.to) {
                    (Some(from), None) => Ok(format!("{value} >= {}", like(&from))),
                    _ => refuse(pattern, "in a kernel, give this range its start"),
                };
            }
            Pat::Range(range) => {
                let mark = if matches!(range.limits, RangeLimits::Closed(_)) { "<=" } else { "<" };
                return Ok(format!("({value} >= {} && {value} {mark} {})", like(&range.lo), like(&range.hi)));
            }
            Pat::Or(choices) => (" || ", choices.cases.iter().map(|each| (each, value.into())).collect()),
            _ => (" && ", parts(pattern, value)?),
        };
        let known = self.variables.len();
        let mut texts = vec![];
        for (each, part) in conditions {
            texts.push(self.matches(each, &part)?);
            if mark == " || " {
                self.unpack_arm(each, &part, true)?;
            }
        }
        if self.variables.len() > known {
            return refuse(
                pattern,
                "in a kernel, a pattern with `|` binds no name. Write an arm for each choice",
            );
        }
        Ok(if texts.is_empty() { "true".into() } else { format!("({})", texts.join(mark)) })
    }
}
