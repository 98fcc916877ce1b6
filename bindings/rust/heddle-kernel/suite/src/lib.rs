//! The samples of the manual, and programs that must not compile.

#[cfg(doctest)]
#[doc = include_str!("../../../../../docs/rust.md")]
mod manual {}

#[cfg(doctest)]
#[doc = include_str!("../tests/compile_fail.md")]
mod compile_fail {}
