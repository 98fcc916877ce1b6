//! Adds two vectors on the best device, or on the one in `HEDDLE_DEVICE`.

use heddle::{Device, Queue, Tensor};

fn main() -> heddle::Result<()> {
    let v0: Vec<f32> = (0..1000).map(|i| i as f32).collect();
    let v1: Vec<f32> = (0..1000).map(|i| 1000.0 * i as f32).collect();

    let queue = Queue::new(Device::try_default()?)?;
    let a = Tensor::from_slice(&queue, &v0, &[1000])?;
    let b = Tensor::from_slice(&queue, &v1, &[1000])?;
    let sum: Vec<f32> = (a + b).result()?.to_vec()?;

    assert!(sum.iter().copied().eq((0..1000).map(|i| 1001.0 * i as f32)));
    println!("On {}, {} + {} = {}", queue.device(), v0[999], v1[999], sum[999]);
    Ok(())
}
