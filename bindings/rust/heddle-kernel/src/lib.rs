//! Attributes that turn Rust functions into Heddle's kernels. The manual's page on Rust shows them at work.
//!
//! Each leaves its function as it is, and adds a type of the same name that holds its translation.

#![warn(missing_docs)]

mod body;
mod calls;
mod closures;
mod expressions;
mod flow;
mod items;
mod patterns;
mod record;
mod series;

use proc_macro::TokenStream;
use proc_macro2::{Delimiter, Group, Punct, Spacing, TokenTree};
use syn::parse::{Nothing, Parse};

/// syn 1 takes `'a: loop {} *x = 1;` for a product, so a statement that is a labelled loop gets a semicolon.
fn with_loops_ended(tokens: proc_macro2::TokenStream) -> proc_macro2::TokenStream {
    let mut ended = vec![];
    let (mut starts_statement, mut has_label) = (true, false);
    let mut tokens = tokens.into_iter().peekable();
    while let Some(mut each) = tokens.next() {
        let is_block = matches!(&each, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
        let mark = if let TokenTree::Punct(mark) = &each { mark.as_char() } else { ' ' };
        has_label |= starts_statement && mark == '\'';
        starts_statement = is_block || mark == ';';
        if let TokenTree::Group(group) = &mut each {
            let span = group.span();
            *group = Group::new(group.delimiter(), with_loops_ended(group.stream()));
            group.set_span(span);
        }
        ended.push(each);
        if is_block && std::mem::take(&mut has_label) && tokens.peek().is_some() {
            ended.push(Punct::new(';', Spacing::Alone).into());
        }
    }
    ended.into_iter().collect()
}

fn beside<Item: Parse>(
    options: TokenStream,
    item: TokenStream,
    translate: fn(Item) -> syn::Result<proc_macro2::TokenStream>,
) -> TokenStream {
    let added = syn::parse::<Nothing>(options)
        .and_then(|_| syn::parse2(with_loops_ended(item.clone().into())))
        .and_then(translate);
    // These mostly have more parameters than clippy likes, and are never called from Rust.
    let mut all = TokenStream::from(quote::quote!(#[allow(dead_code, clippy::too_many_arguments)]));
    all.extend([item, added.unwrap_or_else(syn::Error::into_compile_error).into()]);
    all
}

/// Makes a function the body of a loop. Its first parameter is the index: `i: usize`, or `[i, j]: [usize; 2]`.
///
/// `name::for_each` launches it. A function that returns a number has `name::reduce`, and one whose last
/// parameter is `&mut ScatterView` has `name::scatter_sum`.
///
/// An iterator starts from a range, or from `iter` of a slice or an array. It takes `rev`, `enumerate`, `zip`,
/// `step_by`, `skip` and `take`, and after those `map`, `filter`, `take_while` and `enumerate`. It ends in `for`,
/// `sum`, `product`, `count`, `fold`, `any`, `all` or `for_each`. Arrays have `map` and `array::from_fn` too. A
/// closure is written in the call that takes it, with no `move` or `return`.
///
/// In a kernel, `Complex<T>` has the operators, `==`, `re`, `im`, `new`, `from_polar`, `conj`, `norm`,
/// `norm_sqr`, `arg`, `exp`, `ln`, `sqrt` and `powi`. A reduction of complex numbers is a sum or a product.
#[proc_macro_attribute]
pub fn kernel(options: TokenStream, item: TokenStream) -> TokenStream {
    beside(options, item, items::kernel)
}

/// Lets kernels call a function. It may take `&` and `&mut`.
/// It can't be generic, be a method or call itself.
#[proc_macro_attribute]
pub fn function(options: TokenStream, item: TokenStream) -> TokenStream {
    beside(options, item, items::function)
}

/// Lets kernels and buffers hold a `#[repr(C)]` struct whose fields they can hold.
#[proc_macro_derive(Record)]
pub fn record(item: TokenStream) -> TokenStream {
    syn::parse(item).and_then(record::derive).unwrap_or_else(syn::Error::into_compile_error).into()
}
