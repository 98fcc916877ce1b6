//! The time of one launch, on the device in `HEDDLE_DEVICE`. `bench/c/launch.c` times the same from C.

use std::time::Instant;

use heddle::{Buffer, Device, Kernel, MemoryKind, Queue};

const ELEMENTS: usize = 256;
const LAUNCHES: usize = 20_000;
const BATCHES: usize = 15;

fn main() -> heddle::Result<()> {
    let queue = Queue::new(Device::try_default()?)?;
    let saxpy = Kernel::new("saxpy", "float a, const float* x, float* y", "y[i] += a * x[i];")?;
    let x = Buffer::from_slice(&queue, &[1.0f32; ELEMENTS], MemoryKind::Device)?;
    let mut y = Buffer::<f32>::zeroed(&queue, ELEMENTS, MemoryKind::Device)?;
    // SAFETY: there is no preamble.
    unsafe { saxpy.compile(queue.device()) }?;

    let mut times = Vec::new();
    for _ in 0..BATCHES {
        let start = Instant::now();
        for _ in 0..LAUNCHES {
            // SAFETY: index i uses only element i, and both buffers have that many.
            unsafe { saxpy.launch(&queue, ELEMENTS, (2.0f32, &x, &mut y)) }?;
        }
        queue.wait()?;
        times.push(start.elapsed());
    }

    assert_eq!(queue.to_vec(&y)?, [(2 * LAUNCHES * BATCHES) as f32; ELEMENTS]);
    times.sort();
    println!("launch: {:.3} us", 1e6 * times[BATCHES / 2].as_secs_f64() / LAUNCHES as f64);
    Ok(())
}
