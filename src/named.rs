//! Enums whose variants have names in files, such as a problem's heuristics.

/// Declares the enum with `ALL`, `LISTED`, `name` and `named`. Each variant gives its name and the line that
/// `metasched list` shows, which also opens its docs. One that holds a value gives that which its name stands for.
macro_rules! named_enum {
    (
        $(#[$meta:meta])*
        pub enum $enum:ident as $kind:literal {
            $($(#[$doc:meta])* $variant:ident $(($field:ty = $default:expr))? = $name:literal: $about:literal,)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $enum {
            $(#[doc = concat!("`", $name, "`: ", $about, ".")] $(#[$doc])* $variant $(($field))?,)*
        }

        impl $enum {
            /// All of them.
            pub const ALL: [Self; Self::LISTED.len()] = [$(Self::$variant $(($default))?),*];

            /// Their names and summaries, in the same order.
            pub(crate) const LISTED: &'static [(&'static str, &'static str)] = &[$(($name, $about)),*];

            /// Its name in files and flags.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant { .. } => $name,)*
                }
            }

            /// The one of this name.
            pub fn named(name: &str) -> $crate::Result<Self> {
                let found = Self::ALL.into_iter().find(|one| one.name() == name);
                found.ok_or_else(|| $crate::Error::unknown($kind, name, Self::ALL.map(Self::name)))
            }
        }
    };
}

pub(crate) use named_enum;
