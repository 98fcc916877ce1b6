//! What kernels that are Rust functions use. The crate `heddle-kernel` has their attributes.
//!
//! Every type here works in plain Rust too, so a test can call a kernel's function.

mod arguments;
mod philox;
#[doc(hidden)]
pub mod text;
mod vector;
mod view;

pub use arguments::{Input, Output};
pub use philox::Philox;
pub use vector::Vector;
pub use view::{ScatterView, View};
