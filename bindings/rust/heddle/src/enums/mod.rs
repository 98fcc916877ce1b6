//! The enumerations of the C interface.

macro_rules! enumeration {
    ($(#[$doc:meta])* $name:ident; $($(#[$note:meta])* $variant:ident = $value:literal, $text:literal;)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[repr(i32)]
        pub enum $name {
            $($(#[$note])* $variant = $value,)*
        }

        impl $name {
            /// Every value.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The value that has this number in C, if any has.
            pub fn from_raw(raw: i32) -> Option<Self> {
                Self::ALL.iter().copied().find(|each| *each as i32 == raw)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(match self { $(Self::$variant => $text,)* })
            }
        }
    };
}

#[rustfmt::skip]
mod generated;

pub use generated::*;
