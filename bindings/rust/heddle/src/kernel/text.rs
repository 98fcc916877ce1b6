//! What the code from `heddle-kernel`'s macros calls. A macro sees no types, so it leaves holes in its C++, and
//! these fill them when the kernel is first launched.

use std::any::TypeId;
use std::collections::HashMap;
use std::fmt::Write;
use std::iter::{Product, Sum, empty};
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicI32, AtomicI64, AtomicU32, AtomicU64, AtomicUsize};

use super::{Input, Output, Philox, ScatterView, Vector, View};
use crate::complex::Part;
use crate::{Complex, Element, Error, ErrorCode, Indices, Kernel, Result};

pub mod class;

/// The structs and functions that a kernel has used so far.
#[derive(Debug, Default)]
pub struct Text {
    preamble: String,
    /// A definition that is under way has no name yet.
    names: HashMap<TypeId, Option<String>>,
    recursion: Option<&'static str>,
}

impl Text {
    /// The name of the struct or function that `Key` stands for. `define` gives its C++ for that name.
    pub fn define<Key: 'static>(&mut self, define: impl FnOnce(&mut Self, &str) -> String) -> String {
        if let Some(known) = self.names.get(&TypeId::of::<Key>()) {
            self.recursion = self.recursion.or(known.is_none().then(std::any::type_name::<Key>));
            return known.clone().unwrap_or_default();
        }
        let name = format!("rust_item{}", self.names.len());
        self.names.insert(TypeId::of::<Key>(), None);
        let definition = define(self, &name);
        self.preamble += &definition;
        self.names.insert(TypeId::of::<Key>(), Some(name.clone()));
        name
    }
}

/// The kernel that `write` gives the parameters and body of, which is made once.
#[inline]
pub fn kernel(
    made: &'static OnceLock<Kernel>,
    name: &str,
    write: fn(&mut Text) -> [String; 2],
) -> Result<&'static Kernel> {
    if let Some(kernel) = made.get() {
        return Ok(kernel);
    }
    let mut text = Text { preamble: include_str!("prelude.inc").into(), ..Text::default() };
    let [parameters, body] = write(&mut text);
    if let Some(function) = text.recursion {
        let problem = format_args!(
            "`{function}` calls itself, which a kernel can't.\nUse a loop, and an array for its stack"
        );
        return Err(Error::new(ErrorCode::CompileFailed, problem));
    }
    let kernel = Kernel::with_preamble(name, &parameters, &body, &text.preamble)?;
    Ok(made.get_or_init(|| kernel))
}

/// Puts hole k in place of each `@k@`.
pub fn fill(pattern: &str, holes: &[String]) -> String {
    let part = |(at, piece): (usize, &str)| match piece.parse::<usize>() {
        Ok(hole) if at % 2 == 1 => holes[hole].clone(),
        _ => piece.to_owned(),
    };
    pattern.split('@').enumerate().map(part).collect()
}

/// A C++ string literal.
pub fn quoted(text: &str) -> String {
    text.bytes().fold(String::from('"'), |mut literal, byte| {
        let _ = write!(literal, "\\{byte:03o}");
        literal
    }) + "\""
}

pub fn line(file: &str, number: u32) -> String {
    format!("\n#line {number} {}\n", quoted(file))
}

/// Learns an expression's type from a copy of the body that never runs.
#[derive(Debug)]
pub struct Probe<T>(PhantomData<T>);

impl<T> Default for Probe<T> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<T> Probe<T> {
    pub fn see(&self, value: T) -> T {
        value
    }

    pub fn name(&self, text: &mut Text) -> String
    where
        T: Type,
    {
        T::name(text)
    }

    pub fn is<Class>(&self) -> String
    where
        T: class::Of<Class>,
    {
        String::new()
    }

    pub fn literal(&self, digits: &str, text: &mut Text) -> String
    where
        T: Number,
    {
        T::literal(digits).spell(text)
    }

    /// For reals, this is -0.
    pub fn sum_of_none(&self, text: &mut Text) -> String
    where
        T: Number + Sum,
    {
        empty::<T>().sum::<T>().spell(text)
    }

    pub fn product_of_none(&self, text: &mut Text) -> String
    where
        T: Number + Product,
    {
        empty::<T>().product::<T>().spell(text)
    }
}

/// # Safety
/// The C++ type has the Rust type's layout, if that is an [`Element`].
#[diagnostic::on_unimplemented(
    message = "a kernel has no values of type `{Self}`",
    note = "it has numbers, real or complex, bools, arrays, tuples, vectors, and structs that derive heddle_kernel::Record"
)]
pub unsafe trait Type {
    fn name(text: &mut Text) -> String;
}

/// # Safety
/// The C++ is an expression with this value.
#[diagnostic::on_unimplemented(message = "a kernel can't use a constant of type `{Self}`")]
pub unsafe trait Constant: Type {
    fn spell(&self, text: &mut Text) -> String;
}

/// # Safety
/// It is one of C++'s numbers.
#[diagnostic::on_unimplemented(message = "a kernel converts only to numbers, and `{Self}` isn't one")]
pub unsafe trait Number: Constant + Element {
    fn literal(digits: &str) -> Self;
}

/// # Safety
/// The C++ is a function that does what the Rust one does.
#[diagnostic::on_unimplemented(
    message = "mark `{Self}` with #[heddle_kernel::function] to call it from a kernel"
)]
pub unsafe trait Function {
    fn name(text: &mut Text) -> String;
}

/// # Safety
/// The C++ is a function that does what `new` does.
#[diagnostic::on_unimplemented(message = "a kernel can't call `{Self}::new`: write the struct's literal")]
pub unsafe trait New: Type {
    fn name(text: &mut Text) -> String;
}

unsafe impl New for Philox {
    fn name(text: &mut Text) -> String {
        text.define::<Self>(|_, name| {
            format!("hd::philox {name}(auto... words) {{ return hd::philox(heddle_halves(words)...); }}\n")
        })
    }
}

/// The indices of a loop of `RANK` dimensions.
///
/// # Safety
/// They have that rank. With more, several iterations would own one element.
#[diagnostic::on_unimplemented(message = "`{Self}` isn't the indices of a loop of {RANK} dimensions")]
pub unsafe trait OfRank<const RANK: usize>: Indices {}

unsafe impl OfRank<1> for usize {}
unsafe impl OfRank<1> for Range<i64> {}
unsafe impl<const RANK: usize> OfRank<RANK> for [usize; RANK] {}
unsafe impl<const RANK: usize> OfRank<RANK> for [Range<i64>; RANK] {}

macro_rules! numbers {
    ($wide:ty, $digits:expr; $($type:ty: $name:literal),*) => {$(
        unsafe impl Type for $type {
            fn name(_: &mut Text) -> String {
                $name.into()
            }
        }

        unsafe impl Constant for $type {
            fn spell(&self, _: &mut Text) -> String {
                format!("{}({})", $name, $digits(*self as $wide))
            }
        }
    )*};
}

fn integer_digits(value: i128) -> String {
    if value.abs() <= i64::MAX.into() { value.to_string() } else { format!("{}ULL", value as u64) }
}

fn real_digits(value: f64) -> String {
    let nan = if value.is_sign_negative() { "-NAN" } else { "NAN" };
    format!("{value:?}").replace("inf", "INFINITY").replace("NaN", nan)
}

numbers!(i128, integer_digits; i8: "int8_t", i16: "int16_t", i32: "int32_t", i64: "int64_t", isize: "int64_t");
numbers!(i128, integer_digits; u8: "uint8_t", u16: "uint16_t", u32: "uint32_t", u64: "uint64_t", usize: "uint64_t");
numbers!(i128, integer_digits; bool: "bool");
numbers!(f64, real_digits; f32: "float", f64: "double");

macro_rules! literals {
    ($($type:ty),*; $($real:ty),*) => {
        $(unsafe impl Number for $type {
            fn literal(digits: &str) -> Self {
                digits.parse::<i128>().expect("the compiler has read this integer") as Self
            }
        })*
        $(unsafe impl Number for $real {
            fn literal(digits: &str) -> Self {
                digits.parse().expect("the compiler has read this number")
            }
        })*
    };
}

literals!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize; f32, f64);

macro_rules! types {
    ($([$($generics:tt)*] $type:ty: |$text:pat_param| $name:expr;)*) => {$(
        unsafe impl<$($generics)*> Type for $type {
            fn name($text: &mut Text) -> String {
                $name
            }
        }
    )*};
}

types! {
    [] (): |_| "rust_unit".into();
    [] Philox: |_| "hd::philox".into();
    [T: Type, const N: usize] [T; N]: |text| {
        // CUDA gives a thread no more, and a CPU's thread would soon overrun its stack.
        const { assert!(size_of::<[T; N]>() <= 512 << 10, "a kernel's array has at most 512 KiB: pass a buffer") };
        format!("rust_array<{}, {N}>", T::name(text))
    };
    [T: Type, const N: usize] Vector<T, N>: |text| format!("rust_vector<{}, {N}>", T::name(text));
    [T: Type + Part] Complex<T>: |text| {
        text.define::<Complex<()>>(|_, _| include_str!("complex.inc").into());
        format!("rust_complex<{}>", T::name(text))
    };
}

macro_rules! tuples {
    ($(($($each:ident $at:tt),*))*) => {$(
        types! { [$($each: Type),*] ($($each),*): |text| format!("rust_tuple<{}>", [$($each::name(text)),*].join(", ")); }

        unsafe impl<$($each: Constant),*> Constant for ($($each),*) {
            fn spell(&self, text: &mut Text) -> String {
                format!("({}{{{}}})", Self::name(text), [$(self.$at.spell(text)),*].join(", "))
            }
        }
    )*};
}

tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

unsafe impl<T: Constant, const N: usize> Constant for [T; N] {
    fn spell(&self, text: &mut Text) -> String {
        format!("({}{{{{{}}}}})", Self::name(text), self.each_ref().map(|each| each.spell(text)).join(", "))
    }
}

unsafe impl<T: Constant, const N: usize> Constant for Vector<T, N> {
    fn spell(&self, text: &mut Text) -> String {
        format!("({}{{{}}})", Self::name(text), self.0.spell(text))
    }
}

unsafe impl<T: Constant + Part> Constant for Complex<T> {
    fn spell(&self, text: &mut Text) -> String {
        format!("({}{{{}, {}}})", Self::name(text), self.re.spell(text), self.im.spell(text))
    }
}

/// A kernel's parameter that is a reference, in a loop of `RANK` dimensions.
///
/// # Safety
/// Iterations can't race through it, and its C++ type fits its argument.
#[diagnostic::on_unimplemented(
    message = "a kernel can't take `{Self}`",
    note = "it reads `&[T]` or `&View<T, N>`, and writes its own element, `&mut T`",
    note = "to write elsewhere, take a slice of atomics, or `&mut ScatterView<T, N>`"
)]
pub unsafe trait Parameter<const RANK: usize> {
    type Argument<'a>;

    fn declare(text: &mut Text) -> String;
}

macro_rules! parameters {
    ($([$($generics:tt)*] $type:ty: $argument:ident<$element:ty, $rank:tt> $qualifier:literal;)*) => {$(
        unsafe impl<const RANK: usize, $($generics)*> Parameter<RANK> for $type {
            type Argument<'a> = $argument<'a, $element, $rank>;

            fn declare(text: &mut Text) -> String {
                format!("hd::view<{}{}, {}>", $qualifier, <$element>::name(text), $rank)
            }
        }
    )*};
}

parameters! {
    [T: Type + Element] &[T]: Input<T, 1> "const ";
    [T: Type + Element, const N: usize] &View<T, N>: Input<T, N> "const ";
    [T: Type + Element] &mut T: Output<T, RANK> "";
    [T: Number, const N: usize] &mut ScatterView<T, N>: Output<T, N> "";
    [] &[AtomicI32]: Output<i32, 1> "";
    [] &[AtomicU32]: Output<u32, 1> "";
    [] &[AtomicI64]: Output<i64, 1> "";
    [] &[AtomicU64]: Output<u64, 1> "";
    [] &[AtomicUsize]: Output<usize, 1> "";
}

/// Fails to compile unless a parameter that a macro took for cells is that.
pub fn are_cells<T, const N: usize>(_: PhantomData<&mut ScatterView<T, N>>) {}

/// Fails to compile unless a parameter that a macro took for the iteration's own element is that.
pub fn is_element<T: Element>(_: PhantomData<&mut T>) {}
