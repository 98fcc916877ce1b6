//! Whole kernels and functions: their parameters, and the Rust that launches them.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, ExprBlock, FnArg, ItemFn, Pat, PatType, Result, ReturnType, Type};

use crate::body::{Body, refuse, spelled};

const INDICES: [&str; 4] = ["i", "j", "k", "l"];

fn parameters(item: &ItemFn) -> Result<Vec<&PatType>> {
    let signature = &item.sig;
    if !signature.generics.params.is_empty() || signature.asyncness.is_some() || signature.unsafety.is_some()
    {
        return refuse(
            &signature.ident,
            "a kernel's functions aren't generic, async or unsafe. For several types, use a macro",
        );
    }
    let typed = signature.inputs.iter().map(|each| match each {
        FnArg::Typed(typed) => Ok(typed),
        FnArg::Receiver(own) => refuse(own, "a kernel's functions aren't methods. Move this out of the impl"),
    });
    typed.collect()
}

/// A macro gets the body before `#[cfg]` has removed anything from it.
fn refuse_conditions(tokens: TokenStream) -> Result<()> {
    let mut follows_hash = false;
    for each in tokens {
        if let TokenTree::Group(group) = &each {
            if follows_hash && group.stream().to_string().starts_with("cfg") {
                return refuse(group, "a kernel's body has no #[cfg]. Use `if cfg!(..)`");
            }
            refuse_conditions(group.stream())?;
        }
        follows_hash = matches!(each, TokenTree::Punct(mark) if mark.as_char() == '#' || (follows_hash && mark.as_char() == '!'));
    }
    Ok(())
}

/// Translates the body, and gives Rust that fills the holes of `patterns`, where `$body` stands for its C++.
fn finish(mut body: Body, item: &ItemFn, patterns: &[String]) -> Result<TokenStream> {
    refuse_conditions(item.block.to_token_stream())?;
    let mut copy = Expr::Block(ExprBlock { attrs: vec![], label: None, block: (*item.block).clone() });
    let result = body.expr(&mut copy)?;
    if !body.is_void {
        body.mark(body.returning(&result));
    }
    let (inputs, output) = (&item.sig.inputs, &item.sig.output);
    let text = body.line(item.sig.ident.span()) + &body.statements.join(" ");
    let patterns: Vec<_> = patterns.iter().map(|each| each.replace("$body", &text)).collect();
    Ok(body.finish(quote!(|#inputs| #output { #copy }), &patterns))
}

fn result_type(body: &mut Body, item: &ItemFn) -> String {
    let sort = match &item.sig.output {
        ReturnType::Type(_, sort) => body.type_name(sort),
        ReturnType::Default => "rust_unit".into(),
    };
    body.exit = body.returning(&format!("{sort}{{}}"));
    sort
}

fn declare(body: &mut Body, parameter: &PatType, text: String) -> Result<()> {
    match (&*parameter.pat, &*parameter.ty) {
        (Pat::Ident(name), Type::Reference(to)) => body.declare(&name.ident, text, to.mutability.is_some()),
        (Pat::Ident(name), _) if name.mutability.is_none() => body.declare(&name.ident, text, false),
        (pattern, Type::Reference(to)) if to.mutability.is_some() => {
            return refuse(pattern, "give this `&mut` a name");
        }
        (pattern, _) => body.unpack(pattern, &text)?,
    }
    Ok(())
}

fn holder(item: &ItemFn) -> TokenStream {
    let (visibility, name) = (&item.vis, &item.sig.ident);
    let summary = format!("The translation of [`{name}()`] for Heddle's devices.");
    quote! {
        #[doc = #summary]
        #[allow(non_camel_case_types)]
        #[derive(Debug)]
        #visibility enum #name {}
    }
}

pub fn function(item: ItemFn) -> Result<TokenStream> {
    let mut body = Body::default();
    let mut declared = vec![];
    for each in parameters(&item)? {
        let name = body.name();
        declared.push(match &*each.ty {
            Type::Reference(to) => {
                format!("{}auto& {name}", if to.mutability.is_some() { "" } else { "const " })
            }
            sort => format!("const {} {name}", body.type_name(sort)),
        });
        declare(&mut body, each, name)?;
    }
    let (result, own) = (result_type(&mut body, &item), body.hole(quote!(heddle_name.to_owned())));
    let pattern =
        format!("inline __attribute__((always_inline)) {result} {own}({}) {{$body}}\n", declared.join(", "));
    let (filled, holder, name) = (finish(body, &item, &[pattern])?, holder(&item), &item.sig.ident);
    Ok(quote! {
        #holder

        #[allow(warnings, overflowing_literals, clippy::all)]
        unsafe impl ::heddle::kernel::text::Function for #name {
            fn name(heddle_text: &mut ::heddle::kernel::text::Text) -> String {
                heddle_text.define::<Self>(|heddle_text, heddle_name| { #filled }.concat())
            }
        }
    })
}

/// Declares the first parameter, and gives the loop's rank.
fn indices(body: &mut Body, item: &ItemFn, first: Option<&PatType>) -> Result<usize> {
    let sort = first.map(|first| first.ty.to_token_stream().to_string().replace(' ', "")).unwrap_or_default();
    let patterns = match first.map(|first| &*first.pat) {
        Some(one) if sort == "usize" => vec![one],
        Some(Pat::Slice(all))
            if (1..=4).contains(&all.elems.len()) && sort == format!("[usize;{}]", all.elems.len()) =>
        {
            all.elems.iter().collect()
        }
        _ => {
            return refuse(
                &item.sig,
                "a kernel's first parameter is its index: `i: usize`, or `[i, j]: [usize; 2]`",
            );
        }
    };
    patterns
        .iter()
        .zip(INDICES)
        .try_for_each(|(each, index)| body.unpack(each, &format!("uint64_t({index})")))?;
    Ok(patterns.len())
}

fn are_cells(sort: &Type) -> bool {
    matches!(sort, Type::Path(path) if path.path.segments.last().is_some_and(|last| last.ident == "ScatterView"))
}

/// A kernel's parameters after the index, as C++ and a launch have them.
#[derive(Default)]
struct Launch {
    declared: Vec<String>,
    taken: Vec<TokenStream>,
    passed: Vec<TokenStream>,
    /// Rust that compiles only if the macro has read the types rightly.
    proofs: Vec<TokenStream>,
    has_cells: bool,
}

impl Launch {
    fn add(&mut self, body: &mut Body, parameter: &PatType, rank: usize) -> Result<()> {
        if self.has_cells {
            return refuse(parameter, "a scatter sum's cells are its last parameter");
        }
        let name = match &*parameter.pat {
            Pat::Ident(name) => name.ident.clone(),
            _ => format_ident!("argument{}", self.taken.len()),
        };
        let (mut text, traits) = (spelled(&name), quote!(::heddle::kernel::text));
        if let Type::Reference(to) = &*parameter.ty {
            let (mutable, inner) = (to.mutability, &to.elem);
            let sort = quote_spanned!(to.span()=> <&'static #mutable #inner as #traits::Parameter<#rank>>);
            self.declared.push(format!("{} {text}", body.hole(quote!(#sort::declare(heddle_text)))));
            self.taken.push(quote!(#name: impl Into<#sort::Argument<'heddle>>));
            self.passed.push(quote!(#name.into()));
            if mutable.is_some() {
                self.has_cells = are_cells(inner);
                let proof = if self.has_cells { quote!(are_cells) } else { quote!(is_element) };
                self.proofs.push(quote!(#traits::#proof(::core::marker::PhantomData::<&mut #inner>);));
                text +=
                    &if self.has_cells { String::new() } else { format!("({})", INDICES[..rank].join(", ")) };
            }
        } else {
            let sort = &parameter.ty;
            self.declared.push(format!("const {} {text}", body.type_name(sort)));
            self.taken.push(quote!(#name: #sort));
            self.passed.push(quote!(#name));
        }
        declare(body, parameter, text)
    }
}

pub fn kernel(item: ItemFn) -> Result<TokenStream> {
    let (mut body, mut launch) = (Body::default(), Launch::default());
    let all = parameters(&item)?;
    let rank = indices(&mut body, &item, all.first().copied())?;
    all[1..].iter().try_for_each(|each| launch.add(&mut body, each, rank))?;
    body.is_kernel = true;
    body.is_void = matches!(item.sig.output, ReturnType::Default);
    result_type(&mut body, &item);
    if body.is_void {
        body.exit = "return;".into();
    }

    let (summary, method, before, call, result) = match (body.is_void, launch.has_cells) {
        (true, false) => (
            "Adds the loop to a queue.",
            quote!(for_each),
            quote!(),
            quote!(launch_over(heddle_queue,)),
            quote!(()),
        ),
        (true, true) => (
            "Adds the loop to a queue. Reals are added in fixed point, which needs a bound on the size of a term.",
            quote!(scatter_sum),
            quote!(largest_term: f64,),
            quote!(scatter_sum(heddle_queue, largest_term,)),
            quote!(()),
        ),
        (false, false) => (
            "Combines the results in a fixed order, into a tensor of no dimensions.",
            quote!(reduce),
            quote!(heddle_how: ::heddle::Reduction,),
            quote!(reduce(heddle_queue, heddle_how,)),
            quote!(::heddle::Tensor),
        ),
        (false, true) => return refuse(&item.sig.output, "a scatter sum's kernel returns nothing"),
    };
    let mut call: syn::ExprCall = syn::parse2(call)?;
    let Launch { declared, taken, passed, proofs, .. } = launch;
    call.args.extend::<[Expr; 2]>([syn::parse_quote!(heddle_indices), syn::parse_quote!((#(#passed,)*))]);
    let filled = finish(body, &item, &[declared.join(", "), "$body".into()])?;
    let (holder, name, visibility) = (holder(&item), &item.sig.ident, &item.vis);
    let shown = spelled(name);
    let shown = shown.strip_suffix('_');
    Ok(quote! {
        #holder

        #[allow(warnings, overflowing_literals, clippy::all)]
        impl #name {
            #[doc = #summary]
            #visibility fn #method<'heddle>(
                heddle_queue: &::heddle::Queue,
                #before
                heddle_indices: impl ::heddle::kernel::text::OfRank<#rank>,
                #(#taken),*
            ) -> ::heddle::Result<#result> {
                fn heddle_write(heddle_text: &mut ::heddle::kernel::text::Text) -> [String; 2] {
                    #(#proofs)*
                    #filled
                }
                static HEDDLE_KERNEL: ::std::sync::OnceLock<::heddle::Kernel> = ::std::sync::OnceLock::new();
                let heddle_kernel = ::heddle::kernel::text::kernel(&HEDDLE_KERNEL, #shown, heddle_write)?;
                // SAFETY: the text does what safe Rust does, with checked subscripts, and writes only to the
                // iteration's own elements, to atomics and to cells.
                unsafe { heddle_kernel.#call }
            }
        }
    })
}
