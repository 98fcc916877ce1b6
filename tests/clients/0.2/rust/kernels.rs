//! A client of Heddle 0.2: functions as kernels, on the default device.

use heddle::kernel::{Input, Output, View};
use heddle::{Buffer, Device, MemoryKind, Queue, Reduction};
use heddle_kernel::{function, kernel};

#[function]
fn digits(tens: usize, ones: usize) -> f64 {
    (10 * tens + ones) as f64
}

#[kernel]
fn number([i, j]: [usize; 2], u: &mut f64) {
    *u = digits(i, j);
}

#[kernel]
fn square([i, j]: [usize; 2], u: &View<f64, 2>) -> f64 {
    u[[i, j]] * u[[i, j]]
}

fn main() -> heddle::Result<()> {
    let (queue, shape) = (Queue::new(Device::try_default()?)?, [2, 3]);
    let mut u = Buffer::zeroed(&queue, 6, MemoryKind::Device)?;
    number::for_each(&queue, [0..2, 1..3], Output::shaped(&mut u, shape)?)?;
    assert_eq!(queue.to_vec(&u)?, [0.0, 1.0, 2.0, 0.0, 11.0, 12.0]);
    let total = square::reduce(&queue, Reduction::Sum, shape, Input::shaped(&u, shape)?)?;
    assert_eq!(format!("{total:.1}"), "270.0");
    Ok(())
}
