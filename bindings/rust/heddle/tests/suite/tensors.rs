use heddle::*;

use crate::{fails, queue};

#[track_caller]
fn check(tensor: Result<Tensor>, shape: &[usize], values: &[i32]) {
    let tensor = tensor.unwrap();
    assert_eq!(tensor.shape(), shape);
    let actual: Vec<f64> = tensor.astype(DType::Float64).unwrap().to_vec().unwrap();
    assert_eq!(actual, Vec::from_iter(values.iter().map(|&value| f64::from(value))));
}

fn matrix() -> Result<Tensor> {
    Tensor::from_slice(&queue(), &[3, 1, 2, 0, 5, 4], &[2, 3])
}

#[test]
fn making() -> Result<()> {
    let queue = queue();
    check(Tensor::full(&queue, &[2], -3, DType::Float16), &[2], &[-3, -3]);
    check(Tensor::ones(&queue, &[], DType::Bool), &[], &[1]);
    check(Tensor::zeros(&queue, &[2], DType::UInt8), &[2], &[0, 0]);
    check(Tensor::from_slice::<f32>(&queue, &[], &[5, 0]), &[5, 0], &[]);
    check(Tensor::arange(&queue, 7, 0, -3, None), &[3], &[7, 4, 1]);
    check(Tensor::linspace(&queue, 0.0, 6.0, 3, false, None), &[3], &[0, 2, 4]);
    check(Tensor::eye(&queue, 2, 3, 1, None), &[2, 3], &[0, 1, 0, 0, 0, 1]);
    check(Tensor::normal(&queue, &[2], 1, 5.0, 0.0, None), &[2], &[5, 5]);
    let dice = Tensor::uniform(&queue, &[300], 42, 1..7, DType::Int8)?;
    assert_eq!((dice.min(..)?.item()?, dice.max(..)?.item()?), (Number::Int(1), Number::Int(6)));
    assert_eq!(Tensor::full(&queue, &[], u64::MAX, DType::UInt64)?.item()?, Number::UInt(u64::MAX));
    assert_eq!(
        (dice.dtype(), dice.rank(), dice.size(), dice.device()),
        (DType::Int8, 1, 300, queue.device())
    );
    assert_eq!(dice.queue()?, queue);
    Ok(())
}

#[test]
fn operators_keep_their_operands_in_order() -> Result<()> {
    let x = Tensor::from_slice(&queue(), &[12, -6], &[2])?;
    let cases = [
        (&x + 1, [13, -5]),
        (1 - &x, [-11, 7]),
        (&x * &x - &x, [132, 42]),
        (24.0 / &x, [2, -4]),
        (&x - x.sum(..), [6, -12]),
        (&x % 5, [2, 4]),
        (&x & 6 | 1, [5, 3]),
        (x.clone() ^ 4, [8, -2]),
        (&x << 2 >> 1, [24, -12]),
        (-!&x, [13, -5]),
        (x.less(0).select(100, &x), [12, 100]),
        (x.clip(-1, 5).pow(2), [25, 1]),
        (x.abs().floor_divide(4).maximum(2), [3, 2]),
        (Expr::apply(Op::Subtract, [(&x).into(), 2.into()]), [10, -8]),
    ];
    for (expression, expected) in cases {
        check(expression.result(), &[2], &expected);
    }
    x.update(Op::Subtract, &x * 2)?;
    check(Ok(x), &[2], &[-12, 6]);
    Ok(())
}

#[test]
fn computing() -> Result<()> {
    let x = matrix()?;
    check(x.sum(-1), &[2], &[6, 9]);
    check(x.prod([0]), &[3], &[0, 5, 8]);
    check(x.mean(1), &[2], &[2, 3]);
    check(x.argmax(..), &[], &[4]);
    check(x.argmin(1), &[2], &[1, 0]);
    check(x.all(1), &[2], &[1, 0]);
    let sample = ReduceOptions::new(1).keepdims(true).correction(1.0);
    check(x.reduce(Reduction::Var, &sample), &[2, 1], &[1, 7]);
    assert_eq!(x.reduce(Reduction::Sum, &ReduceOptions::new(..).dtype(DType::Int8))?.to_vec::<i8>()?, [15]);
    assert_eq!((&x * 2).to_vec::<i32>()?, [6, 2, 4, 0, 10, 8]);
    check((&x * &x).sum(1), &[2], &[14, 41]);
    check(x.cumulative_sum(1, None, true), &[2, 4], &[0, 3, 4, 6, 0, 0, 5, 9]);
    check(x.sort(-1, true), &[2, 3], &[3, 2, 1, 5, 4, 0]);
    check(x.take_along_axis(&x.argsort(1, false)?, 1), &[2, 3], &[1, 2, 3, 0, 4, 5]);
    check(x.matmul(&x.transpose()?), &[2, 2], &[14, 13, 13, 41]);
    check(((&x * 0.0).result()?.softmax(0)? * 2).result(), &[2, 3], &[1; 6]);
    Ok(())
}

#[test]
fn rearranging() -> Result<()> {
    let x = matrix()?;
    check(x.index(at![-1, 1usize..]), &[2], &[5, 4]);
    check(
        x.index(at![Subscript::Ellipsis, Subscript::step(-2), Subscript::NewAxis]),
        &[2, 2, 1],
        &[2, 3, 4, 0],
    );
    check(x.index(at![..1, 1..usize::MAX]), &[1, 2], &[1, 2]);
    check(x.index(at![&x.greater(2).result()?]), &[3], &[3, 5, 4]);
    check(x.reshape(&[-1, 2])?.permute_dims(&[1, 0]), &[2, 3], &[3, 2, 5, 1, 0, 4]);
    check(x.flip(0)?.expand_dims(0)?.squeeze(..), &[2, 3], &[0, 5, 4, 3, 1, 2]);
    let column = x.index(at![.., 1])?;
    check(column.broadcast_to(&[2, 2]), &[2, 2], &[1, 5, 1, 5]);
    check(Tensor::stack([&column, &column], 1), &[2, 2], &[1, 1, 5, 5]);
    check(Tensor::concat(&[column.clone(), x.index(at![0])?], 0), &[5], &[1, 5, 3, 1, 2]);
    check(x.reshape(&[6])?.take(&column, 0), &[2], &[1, 4]);
    check(x.index(at![1])?.nonzero(), &[1, 2], &[1, 2]);

    let copy = x.clone_to(&Queue::new(Device::select("sequential")?)?);
    column.assign(at![], 9)?;
    check(Ok(x), &[2, 3], &[3, 9, 2, 0, 9, 4]);
    check(copy, &[2, 3], &[3, 1, 2, 0, 5, 4]);
    Ok(())
}

#[test]
fn products_and_copies() -> Result<()> {
    let x = matrix()?;
    check(x.cumulative_prod(1, None, true), &[2, 4], &[1, 3, 3, 6, 1, 0, 0, 0]);
    check(x.diff(-1, 2), &[2, 1], &[3, -6]);
    check(x.tensordot(&x.transpose()?, &[1], &[0]), &[2, 2], &[14, 13, 13, 41]);
    check(x.vecdot(&x, -2), &[3], &[9, 26, 20]);
    check(x.expand_dims(0)?.moveaxis(&[0], &[-1]), &[2, 3, 1], &[3, 1, 2, 0, 5, 4]);
    fails(x.moveaxis(&[0], &[0, 1]), ErrorCode::InvalidArgument, "pairs");
    check(x.roll(-1, 1), &[2, 3], &[1, 2, 3, 5, 4, 0]);
    check(x.repeat(x.index(at![.., 0])?.minimum(2), 0), &[2, 3], &[3, 1, 2, 3, 1, 2]);
    check(x.index(at![0])?.tile(&[2, 1]), &[2, 3], &[3, 1, 2, 3, 1, 2]);
    check(x.tril(0), &[2, 3], &[3, 0, 0, 0, 5, 0]);
    check(x.triu(1), &[2, 3], &[0, 1, 2, 0, 0, 4]);
    Ok(())
}

#[test]
fn searching_and_counting() -> Result<()> {
    let queue = queue();
    let x = Tensor::from_slice(&queue, &[3, 1, 3, 0], &[4])?;
    let weights = Tensor::from_slice(&queue, &[1.0, 2.0, 4.0, 8.0], &[4])?;
    check(x.sort(0, false)?.searchsorted(&x, true), &[4], &[4, 2, 4, 1]);
    check(x.isin(&x.index(at![2..])?), &[4], &[1, 0, 1, 1]);
    let all = x.unique_all()?;
    check(Ok(all.indices), &[3], &[3, 1, 0]);
    for (values, inverse, counts) in [
        (all.values, all.inverse_indices, all.counts),
        (x.unique_values()?, x.unique_inverse()?.1, x.unique_counts()?.1),
    ] {
        check(Ok(values), &[3], &[0, 1, 3]);
        check(Ok(inverse), &[4], &[2, 1, 2, 0]);
        check(Ok(counts), &[3], &[1, 1, 2]);
    }
    check(x.bincount(None, 5), &[5], &[1, 1, 0, 2, 0]);
    check(x.bincount(Some(&weights), 0), &[4], &[8, 2, 0, 5]);
    check(x.histogram(&Tensor::from_slice(&queue, &[0, 1, 9], &[3])?, None), &[2], &[1, 3]);
    check(x.histogram_even(2, 1.0..=3.0, Some(&weights)), &[2], &[2, 5]);
    fails(x.histogram_even(2, 1.0..=f64::NAN, None), ErrorCode::InvalidArgument, "rises");
    weights.add_at(at![&x], 10)?;
    check(Ok(weights), &[4], &[11, 12, 4, 28]);
    Ok(())
}

#[test]
fn complex_numbers_and_bfloat16() -> Result<()> {
    let z = Tensor::from_slice(&queue(), &[Complex::new(1.0f32, 2.0), Complex::new(0.1, -4.0)], &[2])?;
    let turned = (Complex::new(0.0, 1.0) * z.conj() + Complex::new(1.0f32, 0.0)).result()?;
    assert_eq!(turned.to_vec::<Complex<f32>>()?, [Complex::new(3.0, 1.0), Complex::new(-3.0, 0.1)]);
    check(z.imag().result(), &[2], &[2, -4]);
    let first = z.index(at![0])?.item()?;
    assert!(first.to_complex() == Complex::new(1.0, 2.0) && first.to_f64().is_nan());
    assert_eq!(format!("{z} {first:.2}"), "[1.0+2.0i, 0.1-4.0i] 1.00+2.00i");
    assert_eq!(z.real().result()?.astype(DType::BFloat16)?.to_string(), "[1.0, 0.100097656]");
    Ok(())
}

#[test]
fn complex_arithmetic_agrees_with_that_of_tensors() -> Result<()> {
    let queue = queue();
    for z in [Complex::new(-3.0, 0.5), Complex::new(0.25, -2.0)] {
        let x = Tensor::full(&queue, &[], z, None)?;
        let cases = [
            (z.sqrt(), x.sqrt()),
            (z.exp(), x.exp()),
            (z.ln(), x.log()),
            (z.powi(-3), x.pow(-3)),
            ((1.0 - z) / z.conj(), (1.0 - &x) / x.conj()),
            (2.0 / z + z.norm_sqr(), 2.0 / &x + x.abs().square()),
        ];
        for (own, expected) in cases {
            assert!((own - expected.result()?.item()?.to_complex()).norm() < 1e-14, "{own} from {z}");
        }
    }
    Ok(())
}

#[test]
fn mistakes_are_errors() -> Result<()> {
    let (queue, x) = (queue(), matrix()?);
    fails((1 + (&x + x.transpose()?).sqrt()).result(), ErrorCode::ShapeMismatch, "(3, 2)");
    fails(x.assign(at![], &x + x.transpose()?), ErrorCode::ShapeMismatch, "(3, 2)");
    fails((&x + x.transpose()?).sum(..), ErrorCode::ShapeMismatch, "(3, 2)");
    fails((&x - x.sum(2)).result(), ErrorCode::OutOfBounds, "no axis 2");
    let elsewhere = x.clone_to(&Queue::new(Device::select("sim")?)?)?;
    let here = x.clone_to(&Queue::new(Device::select("threads")?)?)?;
    fails((here + elsewhere).result(), ErrorCode::NotAccessible, "on threads and another on sim");
    fails(x.to_vec::<u32>(), ErrorCode::TypeMismatch, "int32 as u32");
    assert!(x.copy_to_slice(&mut [0; 5]).is_err());
    fails(x.index(at![usize::MAX]), ErrorCode::OutOfBounds, "");
    fails(Tensor::from_slice(&queue, &[1, 2], &[3]), ErrorCode::ShapeMismatch, "2 elements");
    fails(Tensor::from_slice::<u8>(&queue, &[], &[1 << 32, 1 << 32]), ErrorCode::ShapeMismatch, "0 elements");
    fails(Tensor::from_slice(&queue, &[1], &[1; 9]), ErrorCode::InvalidArgument, "9");
    fails(Tensor::from_slice(&queue, &[[1, 2]], &[1]), ErrorCode::TypeMismatch, "[i32; 2]");
    fails(Tensor::zeros(&queue, &[usize::MAX], None), ErrorCode::InvalidArgument, "too large");
    fails(Tensor::load(&queue, "/nowhere/x.npy"), ErrorCode::File, "/nowhere/x.npy");
    Ok(())
}

#[test]
fn a_file_cannot_make_an_invalid_bool() -> Result<()> {
    let queue = queue();
    let path = std::env::temp_dir().join(format!("heddle-rust-{}.npy", std::process::id()));
    Tensor::from_slice(&queue, &[false, true], &[2])?.save(&path)?;
    let mut bytes = std::fs::read(&path).unwrap();
    *bytes.last_mut().unwrap() = 0xfe;
    std::fs::write(&path, bytes).unwrap();
    let loaded = Tensor::load(&queue, &path);
    std::fs::remove_file(&path).unwrap();
    let mut flags = [true; 2];
    loaded?.copy_to_slice(&mut flags)?;
    assert_eq!(unsafe { std::mem::transmute::<[bool; 2], [u8; 2]>(flags) }, [0, 1]);
    Ok(())
}

#[test]
fn a_tensor_displays_its_values() -> Result<()> {
    let small = Tensor::from_slice(&queue(), &[0.1f32, 2.0, 3.0, 4.0], &[2, 2])?;
    assert_eq!(small.to_string(), "[[0.1, 2.0],\n [3.0, 4.0]]");
    assert_eq!(format!("{:.2}", small.sum(..)?), "9.10");
    assert_eq!(Tensor::arange(&queue(), 0, 2000, 1, None)?.to_string(), "[0, 1, 2, ..., 1997, 1998, 1999]");
    Ok(())
}
