//! `x += y` and `x[i]` can't return an error, so tensors have neither. Nothing implements the traits here: they
//! let the compiler say what to write instead.

use std::ops;

use crate::Tensor;

#[diagnostic::on_unimplemented(
    message = "a tensor has no `+=`, `-=`, `*=` or `/=`, since they can't return an error",
    label = "use `x.update(Op::Add, y)?`, or another `Op`"
)]
pub trait InPlace {}

#[diagnostic::on_unimplemented(
    message = "a tensor has no `[]`, since it can't return an error",
    label = "use `x.index(at![i, j])?` or `x.assign(at![i, j], value)?`"
)]
pub trait InBrackets {}

macro_rules! in_place {
    ($($trait:ident $method:ident),*) => {$(
        #[doc(hidden)]
        impl<T: InPlace> ops::$trait<T> for Tensor {
            fn $method(&mut self, _: T) {
                unreachable!()
            }
        }
    )*};
}

in_place!(AddAssign add_assign, SubAssign sub_assign, MulAssign mul_assign, DivAssign div_assign);

#[doc(hidden)]
impl<T: InBrackets> ops::Index<T> for Tensor {
    type Output = Tensor;

    fn index(&self, _: T) -> &Tensor {
        unreachable!()
    }
}
