//! Lists of types, through which every solver is compiled for every problem.

/// The list of these types, as nested pairs that end in `()`.
macro_rules! types {
    () => { () };
    ($first:ty $(, $rest:ty)* $(,)?) => { ($first, $crate::types![$($rest),*]) };
}
pub(crate) use types as list;
