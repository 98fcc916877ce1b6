//! Counts each number's Collatz steps with a kernel from text.

use heddle::{Buffer, Device, Kernel, MemoryKind, Queue};

const BODY: &str = "
    int count = 0;
    for (long long x = first + i; x != 1; ++count) x = x % 2 == 0 ? x / 2 : 3 * x + 1;
    steps[i] = count;
";

fn main() -> heddle::Result<()> {
    let queue = Queue::new(Device::try_default()?)?;
    let collatz = Kernel::new("collatz", "long long first, int* steps", BODY)?;
    let mut steps = Buffer::<i32>::zeroed(&queue, 10_000, MemoryKind::Device)?;

    // SAFETY: index i writes only element i, and no value in these sequences overflows.
    unsafe { collatz.launch(&queue, steps.len(), (1i64, &mut steps)) }?;

    let (most, number) = queue.to_vec(&steps)?.into_iter().zip(1..).max().expect("there are elements");
    assert_eq!((most, number), (261, 6171));
    println!("On {}, the longest way to 1 is from {number}, in {most} steps", queue.device());
    Ok(())
}
