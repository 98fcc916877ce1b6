use std::fmt;

use crate::complex::Part;
use crate::{Complex, DType, Element, Result, Tensor, at};

const MOST_SHOWN: usize = 1000;
const SHOWN_AT_EACH_END: usize = 3;

/// The values, as in `[[1, 2],\n [3, 4]]`. It waits for them, and leaves out the middle of a large tensor. If they
/// can't be read, it shows the error in their place.
impl fmt::Display for Tensor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match values(self, self.size() > MOST_SHOWN, 1, formatter.precision()) {
            Ok(text) => formatter.write_str(&text),
            Err(error) => write!(formatter, "<{error}>"),
        }
    }
}

fn values(tensor: &Tensor, is_shortened: bool, indent: usize, precision: Option<usize>) -> Result<String> {
    let (rank, length) = (tensor.rank(), tensor.shape().first().copied().unwrap_or(1));
    let parts = if tensor.size() == 0 || rank == 0 || (rank == 1 && !is_shortened) {
        texts(tensor, precision)?
    } else {
        let part = |k: usize| values(&tensor.index(at![k as isize])?, is_shortened, indent + 1, precision);
        if is_shortened && length > 2 * SHOWN_AT_EACH_END {
            let (first, last) = (0..SHOWN_AT_EACH_END, length - SHOWN_AT_EACH_END..length);
            first.map(part).chain([Ok("...".into())]).chain(last.map(part)).collect::<Result<_>>()?
        } else {
            (0..length).map(part).collect::<Result<_>>()?
        }
    };
    Ok(match rank {
        0 => parts.concat(),
        1 => format!("[{}]", parts.join(", ")),
        _ => format!("[{}]", parts.join(&format!(",\n{:indent$}", ""))),
    })
}

fn texts(tensor: &Tensor, precision: Option<usize>) -> Result<Vec<String>> {
    match tensor.dtype() {
        DType::Bool => texts_as::<bool>(tensor, None),
        DType::Float16 | DType::BFloat16 | DType::Float32 => texts_as::<f32>(tensor, precision),
        DType::Float64 => texts_as::<f64>(tensor, precision),
        DType::Complex64 => complex_texts::<f32>(tensor, precision),
        DType::Complex128 => complex_texts::<f64>(tensor, precision),
        DType::UInt64 => texts_as::<u64>(tensor, None),
        _ => texts_as::<i64>(tensor, None),
    }
}

fn texts_as<T: Element + fmt::Debug>(tensor: &Tensor, precision: Option<usize>) -> Result<Vec<String>> {
    let elements = tensor.astype(T::DTYPE.expect("a number has a dtype"))?.to_vec::<T>()?;
    Ok(elements.into_iter().map(|each| text(each, precision)).collect())
}

fn complex_texts<T: Part + fmt::Debug>(tensor: &Tensor, precision: Option<usize>) -> Result<Vec<String>> {
    let whole = |z: Complex<T>| Complex::new(text(z.re, precision), text(z.im, precision)).to_string();
    Ok(tensor.to_vec()?.into_iter().map(whole).collect())
}

fn text(number: impl fmt::Debug, precision: Option<usize>) -> String {
    precision.map_or_else(|| format!("{number:?}"), |digits| format!("{number:.digits$?}"))
}
