//! One program, so that it links once. It tests the device in `HEDDLE_DEVICE`.

mod buffers;
mod devices;
mod graphs;
mod kernels;
mod safety;
mod tensors;

use heddle::{Device, ErrorCode, MemoryKind, Policy, Queue, Result};

const HOST_KINDS: [MemoryKind; 3] = [MemoryKind::Host, MemoryKind::Pinned, MemoryKind::Unified];

fn queue() -> Queue {
    Queue::new(Device::try_default().unwrap()).unwrap()
}

fn is_cpu(queue: &Queue) -> bool {
    matches!(queue.device().policy(), Policy::Sequential | Policy::Threads)
}

#[track_caller]
fn fails<T>(result: Result<T>, code: ErrorCode, words: &str) {
    let Err(error) = result else { panic!("there was no {code}") };
    assert!(error.code() == code && error.to_string().contains(words), "{error:?}");
}
