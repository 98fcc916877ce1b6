//! The C++ of one function, with holes for what only the compiler knows: types, constants and lines.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, Expr, Ident, Member, Result};

pub fn refuse<T>(what: impl ToTokens, why: &str) -> Result<T> {
    Err(Error::new_spanned(what, why))
}

/// A name that C++ takes, and that differs from those of its words. Errors leave the last underscore out.
pub fn spelled(name: &Ident) -> String {
    let letter = |each: char| match each {
        _ if each.is_ascii_alphanumeric() || each == '_' => each.to_string(),
        _ => format!("x{:x}", each as u32),
    };
    name.to_string().chars().map(letter).collect::<String>() + "_"
}

pub fn field(member: &Member) -> String {
    match member {
        Member::Named(name) => spelled(name),
        Member::Unnamed(index) => format!("f{}", index.index),
    }
}

pub struct Variable {
    pub name: Ident,
    pub text: String,
    /// It is a `&mut`, which C++ would copy if it were used as a value.
    pub is_borrowed: bool,
}

pub struct Loop {
    pub label: Option<Ident>,
    pub name: String,
    pub result: Option<String>,
    /// An inner loop leaves or continues it.
    pub is_jumped_to: bool,
}

#[derive(Default)]
pub struct Body {
    pub statements: Vec<String>,
    pub variables: Vec<Variable>,
    pub loops: Vec<Loop>,
    /// The function's own `const` and `use` items, which its holes need too.
    pub items: Vec<TokenStream>,
    /// What ends the function when it has failed.
    pub exit: String,
    /// A kernel that returns nothing is `void`.
    pub is_void: bool,
    /// What it returns goes to a reduction.
    pub is_kernel: bool,
    pub is_in_closure: bool,
    /// How many braces are open.
    pub depth: usize,
    probes: Vec<Ident>,
    holes: Vec<TokenStream>,
    names: usize,
}

impl Body {
    pub fn name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    /// `filling` is Rust that gives a `String`, and may use `heddle_text`.
    pub fn hole(&mut self, filling: TokenStream) -> String {
        self.holes.push(filling);
        format!("@{}@", self.holes.len() - 1)
    }

    /// Calls one of the traits of `heddle::kernel::text`, whose complaint then points at the type.
    pub fn ask(&mut self, of: &impl ToTokens, question: TokenStream) -> String {
        let text = Ident::new("heddle_text", Span::call_site());
        self.hole(quote_spanned!(of.span()=> <#of as ::heddle::kernel::text::#question>::name(#text)))
    }

    pub fn type_name(&mut self, of: &impl ToTokens) -> String {
        self.ask(of, quote!(Type))
    }

    pub fn constant(&mut self, value: &impl ToTokens) -> String {
        let text = Ident::new("heddle_text", Span::call_site());
        self.hole(quote_spanned!(value.span()=> ::heddle::kernel::text::Constant::spell(&(#value), #text)))
    }

    /// Has the copy of the body that never runs show this expression to a probe. Translate it before.
    pub fn probe(&mut self, expr: &mut Expr) -> Ident {
        let probe = format_ident!("heddle_probe{}", self.probes.len(), span = expr.span());
        self.probes.push(probe.clone());
        *expr = Expr::Verbatim(quote!(#probe.see(#expr)));
        probe
    }

    pub fn type_of(&mut self, expr: &mut Expr) -> String {
        let probe = self.probe(expr);
        let text = Ident::new("heddle_text", Span::call_site());
        self.hole(quote_spanned!(probe.span()=> #probe.name(#text)))
    }

    /// Lets the code compile only if the expression's type is of that class in `heddle::kernel::text`. With any
    /// other, a method or an operator would be the user's own.
    pub fn require(&mut self, expr: &mut Expr, class: &str) {
        let probe = self.probe(expr);
        let class = Ident::new(class, probe.span());
        self.hole(quote_spanned!(probe.span()=> #probe.is::<::heddle::kernel::text::class::#class>()));
    }

    pub fn line(&mut self, span: Span) -> String {
        let place = quote_spanned!(span=> ::core::file!(), ::core::line!());
        self.hole(quote!(::heddle::kernel::text::line(#place)))
    }

    pub fn add(&mut self, span: Span, statement: String) {
        let line = self.line(span);
        self.statements.push(line + &statement);
    }

    /// A jump or a brace, which needs no line.
    pub fn mark(&mut self, text: impl Into<String>) {
        self.statements.push(text.into());
    }

    /// The statement that returns a value.
    pub fn returning(&self, value: &str) -> String {
        if self.is_kernel { format!("return rust_term({value});") } else { format!("return {value};") }
    }

    pub fn bind(&mut self, span: Span, value: String) -> String {
        let name = self.name();
        self.add(span, format!("const auto {name} = {value};"));
        name
    }

    pub fn declare(&mut self, name: &Ident, text: String, is_borrowed: bool) {
        self.variables.push(Variable { name: name.clone(), text, is_borrowed });
    }

    pub fn variable(&self, expr: &Expr) -> Option<&Variable> {
        let Expr::Path(path) = expr else { return None };
        self.variables.iter().rev().find(|each| path.path.is_ident(&each.name))
    }

    /// Runs `inner` between braces, after `head`.
    pub fn scope<R>(
        &mut self,
        head: Option<(Span, String)>,
        inner: impl FnOnce(&mut Self) -> Result<R>,
    ) -> Result<R> {
        match head {
            Some((span, head)) => self.add(span, head + " {"),
            None => self.mark("{"),
        }
        let known = self.variables.len();
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        self.variables.truncate(known);
        self.mark("}");
        result
    }

    /// Rust that gives each pattern with its holes filled. `copy` is the body that the probes are in.
    pub fn finish(self, copy: TokenStream, patterns: &[String]) -> TokenStream {
        let Self { items, probes, holes, .. } = self;
        quote! {
            #(#items)*
            #(let #probes = ::heddle::kernel::text::Probe::default();)*
            let _ = #copy;
            let heddle_holes = [#(#holes),*];
            [#(::heddle::kernel::text::fill(#patterns, &heddle_holes)),*]
        }
    }
}
