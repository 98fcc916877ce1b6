//! Structs that kernels and buffers hold.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Member, Result};

use crate::body::{field, refuse};

pub fn derive(item: DeriveInput) -> Result<TokenStream> {
    let layouts: Vec<_> =
        item.attrs.iter().filter(|x| x.path.is_ident("repr")).map(|x| x.tokens.to_string()).collect();
    let (Data::Struct(record), true) = (&item.data, item.generics.params.is_empty()) else {
        return refuse(&item.ident, "a Record is a struct that isn't generic");
    };
    if layouts != ["(C)"] || record.fields.is_empty() {
        return refuse(&item.ident, "a Record has fields, and #[repr(C)] with no other layout");
    }
    let member = |(k, each): (usize, &syn::Field)| each.ident.clone().map_or(Member::from(k), Member::Named);
    let members: Vec<_> = record.fields.iter().enumerate().map(member).collect();
    let names = members.iter().map(field);
    let types: Vec<_> = record.fields.iter().map(|each| &each.ty).collect();
    let (name, text) = (&item.ident, quote!(::heddle::kernel::text));
    Ok(quote! {
        unsafe impl ::heddle::Element for #name where #(#types: ::heddle::Element),* {}

        unsafe impl #text::Type for #name {
            fn name(text: &mut #text::Text) -> String {
                text.define::<Self>(|text, name| {
                    let fields = [#(format!("{} {};", <#types as #text::Type>::name(text), #names)),*];
                    format!("struct {name} {{ {} }};\n", fields.join(" "))
                })
            }
        }

        unsafe impl #text::Constant for #name {
            fn spell(&self, text: &mut #text::Text) -> String {
                let fields = [#(#text::Constant::spell(&self.#members, text)),*];
                format!("({}{{{}}})", <Self as #text::Type>::name(text), fields.join(", "))
            }
        }
    })
}
