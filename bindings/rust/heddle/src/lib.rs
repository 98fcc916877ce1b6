//! Queues, buffers, tensors and kernels on CPU threads or a GPU, chosen at run time.
//!
//! ```
//! use heddle::{Device, Queue, Tensor};
//!
//! let queue = Queue::new(Device::try_default()?)?;
//! let a = Tensor::from_slice(&queue, &[3.0f32, 5.0], &[2])?;
//! let b = Tensor::from_slice(&queue, &[4.0f32, 12.0], &[2])?;
//! let lengths = (&a * &a + &b * &b).sqrt().result()?; // One kernel.
//! assert_eq!(lengths.to_vec::<f32>()?, [5.0, 13.0]);
//! # Ok::<(), heddle::Error>(())
//! ```
//!
//! Work on a [`Queue`] may finish after the call that added it. Safe code still can't touch memory that such
//! work is using: calls that take a Rust slice finish before they return, and a [`Buffer`] remembers the queues
//! that use it. Only running a [`Kernel`], whose text is C++, is `unsafe`. The crate `heddle-kernel` makes safe
//! kernels of Rust functions.
//!
//! Every type here is [`Send`] and [`Sync`] where its elements are, except for [`PointerInfo`].

#![warn(missing_docs, missing_debug_implementations)]

// An unsafe block with no comment is a call of the C interface with handles that `self` or an argument keeps
// alive, and with pointers to locals or to slices whose lengths go with them, none of which the call keeps.

mod argument;
mod buffer;
mod complex;
mod device;
mod element;
mod enums;
mod error;
mod graph;
mod handle;
mod host;
mod indices;
pub mod kernel;
mod queue;
mod tensor;
mod text_kernel;
mod transfer;
mod usage;
mod variables;

pub use argument::{Argument, Arguments, HostArgument, HostArguments, Out};
pub use buffer::{Buffer, Slice, SliceMut};
pub use complex::Complex;
pub use device::{Device, DeviceInfo, PointerInfo, PoolStatistics, devices, pointer_info, version};
pub use element::Element;
pub use enums::{Accessible, Advice, DType, ErrorCode, MemoryKind, Op, Policy, Priority, Reduction};
pub use error::{Error, Result};
pub use graph::Graph;
/// The C interface, for what takes or gives a raw handle.
pub use heddle_sys as sys;
pub use host::{HostRef, HostRefMut};
pub use indices::Indices;
pub use queue::{Event, Queue};
pub use tensor::{Axes, Expr, Number, Operand, ReduceOptions, Subscript, Tensor, Unique};
pub use text_kernel::{Grid, Kernel, Parameter, TeamOptions};

#[cfg(doctest)]
#[doc = include_str!("../tests/compile_fail.md")]
mod compile_fail {}
