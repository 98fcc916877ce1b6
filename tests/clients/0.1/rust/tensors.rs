//! A client of Heddle 0.1: tensors, on the default device.

use heddle::{
    Buffer, DType, Device, ErrorCode, MemoryKind, Op, Queue, ReduceOptions, Reduction, Result, Subscript,
    Tensor, at,
};

#[track_caller]
fn holds<T: Copy + Into<f64>>(x: Result<Tensor>, expected: &[T]) {
    let found = x.and_then(|x| x.astype(DType::Float64)?.to_vec::<f64>()).unwrap();
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(a, &b)| (a - b.into()).abs() < 1e-5), "found {found:?}");
}

fn make(queue: &Queue) -> Result<()> {
    holds(Tensor::full(queue, &[3], 9, DType::UInt8), &[9, 9, 9]);
    holds((Tensor::zeros(queue, &[2], None)? - Tensor::ones(queue, &[2], None)?).result(), &[-1, -1]);
    holds(Tensor::arange(queue, 2, 9, 2, None), &[2, 4, 6, 8]);
    holds(Tensor::linspace(queue, 0.0, 1.0, 3, true, DType::Float16), &[0.0, 0.5, 1.0]);
    holds(Tensor::eye(queue, 2, 3, 1, None), &[0, 1, 0, 0, 0, 1]);
    let mean = Tensor::uniform(queue, &[10000], 1, 1.0..3.0, None)?.mean(..)?;
    let deviation = Tensor::normal(queue, &[10000], 1, 5.0, 2.0, None)?.std(..)?;
    assert!((mean.item()?.to_f64() - 2.0).abs() < 0.05);
    assert!((deviation.item()?.to_f64() - 2.0).abs() < 0.1);
    Ok(())
}

fn compute(x: &Tensor) -> Result<()> {
    holds(((x * x).sqrt() * 2 - x.index(at![0])?).result(), &[3, 1, 2, -3, 9, 6]);
    holds(x.greater(2).select(x, 0.5).result(), &[3.0, 0.5, 0.5, 0.5, 5.0, 4.0]);
    holds((x.clip(1, 4) % 3).result(), &[0, 1, 2, 1, 1, 1]);
    holds((x * x).sum(0), &[9, 26, 20]);
    holds(x.reduce(Reduction::Var, &ReduceOptions::new(1).keepdims(true).correction(1.0)), &[1, 7]);
    holds(x.argmax(-1), &[0, 1]);
    holds(x.softmax(1)?.index(at![0, 0]), &[3f64.exp() / (3f64.exp() + 1f64.exp() + 2f64.exp())]);
    holds(x.cumulative_sum(1, None, false), &[3, 4, 6, 0, 5, 9]);
    holds(x.sort(1, true), &[3, 2, 1, 5, 4, 0]);
    holds(x.take_along_axis(&x.argsort(1, false)?, 1), &[1, 2, 3, 0, 4, 5]);
    holds(x.greater(2).result()?.nonzero(), &[0, 1, 1, 0, 1, 2]);
    holds(x.matmul(&x.transpose()?), &[14, 13, 13, 41]);
    assert_eq!(x.matmul(x).unwrap_err().code(), ErrorCode::ShapeMismatch);
    assert_eq!(x.index(at![2]).unwrap_err().code(), ErrorCode::OutOfBounds);
    Ok(())
}

fn rearrange(original: &Tensor) -> Result<()> {
    let x = original.clone_to(&original.queue()?)?;
    let column = x.index(at![.., -1])?;
    holds(x.index(at![&x.greater(2).result()?]), &[3, 5, 4]);
    holds(x.index(at![Subscript::NewAxis, 1, Subscript::step(-1)]), &[4, 5, 0]);
    holds(Tensor::concat([&column, &column.flip(..)?], 0), &[2, 4, 4, 2]);
    holds(Tensor::stack([&column, &column], 1), &[2, 2, 4, 4]);
    holds(column.expand_dims(1)?.broadcast_to(&[2, 2]), &[2, 2, 4, 4]);
    holds(x.reshape(&[-1, 2])?.permute_dims(&[1, 0]), &[3, 2, 5, 1, 0, 4]);

    // A write shows through views, and not in results from before it.
    let before = (&x + 1).result();
    x.assign(at![.., -1], 9)?;
    x.update(Op::Multiply, 2)?;
    holds(Ok(x), &[6, 2, 18, 0, 10, 18]);
    holds(Ok(column), &[18, 18]);
    holds(before, &[4, 2, 3, 1, 6, 5]);
    Ok(())
}

fn share(queue: &Queue, x: &Tensor) -> Result<()> {
    let path = std::env::temp_dir().join(format!("heddle_client_{}.npy", std::process::id()));
    x.save(&path)?;
    holds(Tensor::load(queue, &path), &[3, 1, 2, 0, 5, 4]);
    std::fs::remove_file(path).unwrap();

    let buffer = Buffer::from_slice(queue, &[1, 2, 3, 4], MemoryKind::Device)?;
    holds(Tensor::from_buffer(queue, &buffer, &[2, 2])?.prod(0), &[3, 8]);
    holds(std::thread::scope(|threads| threads.spawn(|| x.max(1)).join().unwrap()), &[3, 5]);
    Ok(())
}

fn main() -> Result<()> {
    let queue = Device::try_default()?.default_queue()?;
    let x = Tensor::from_slice(&queue, &[3.0f32, 1.0, 2.0, 0.0, 5.0, 4.0], &[2, 3])?;
    assert_eq!((x.shape(), x.rank(), x.size()), (vec![2, 3], 2, 6));
    assert_eq!((x.dtype(), x.device()), (DType::Float32, queue.device()));
    make(&queue)?;
    compute(&x)?;
    rearrange(&x)?;
    share(&queue, &x)
}
