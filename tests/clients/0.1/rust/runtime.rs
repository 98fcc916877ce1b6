//! A client of Heddle 0.1: memory, queues, events, graphs and kernels from text, on the default device.

use heddle::{
    Accessible, Advice, Buffer, DType, Device, Element, ErrorCode, Kernel, MemoryKind, Op, Out, Priority,
    Queue, Result,
};

const N: usize = 1000;

fn sequence(element: impl Fn(i32) -> i32) -> Vec<i32> {
    (0..).take(N).map(element).collect()
}

fn failure<T>(result: Result<T>) -> Option<ErrorCode> {
    result.err().map(|error| error.code())
}

fn describe(device: Device) -> Result<()> {
    assert_eq!(Device::select(&device.name())?, device);
    assert_eq!(device.policy().devices()?[device.index()], device);
    assert!(heddle::devices()?.contains(&Device::select("threads")?));
    assert!(device.info()?.total_memory > 0);
    assert_eq!(failure(Device::select("abacus")), Some(ErrorCode::InvalidArgument));
    println!("Heddle {} on {device}", heddle::version()?);
    Ok(())
}

/// One queue uploads and fills, and another downloads once an event says so.
fn move_between_queues(queue: &Queue) -> Result<()> {
    let device = queue.device();
    let other = Queue::with_priority(device, Priority::High)?;
    let mut x = Buffer::named(queue, "x", N, MemoryKind::Device)?;
    let mut pinned = Buffer::zeroed(queue, N, MemoryKind::Pinned)?;

    let start = queue.record()?;
    queue.upload(&sequence(|i| i * i), &mut x)?;
    queue.fill(x.slice_mut(600..)?, -7)?;
    let filled = queue.record()?;
    other.wait_for(&filled)?;
    other.copy(&x, &mut pinned)?;
    assert_eq!(*pinned.host()?, sequence(|i| if i < 600 { i * i } else { -7 }));
    filled.wait()?;
    assert!(filled.is_ready()?);
    println!("That took {:?}", filled.duration_since(&start)?);

    pinned.host_mut()?[599] = 5;
    let mut pair = [0; 2];
    queue.download(pinned.slice(599..601)?, &mut pair)?;
    assert_eq!(pair, [5, -7]);

    let pool = device.statistics(MemoryKind::Device)?;
    assert!(pool.in_use >= 4 * x.len() && pool.peak >= pool.in_use);
    assert_eq!(device.accessibility(x.as_ptr())?, Accessible::Yes);
    assert_eq!(heddle::pointer_info(pinned.as_ptr())?.host_alias, pinned.as_ptr().cast());
    assert_eq!(failure(x.slice(..=N)), Some(ErrorCode::OutOfBounds));
    Ok(())
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Line {
    slope: i32,
    offset: i32,
}

// SAFETY: it is two integers, with no padding.
unsafe impl Element for Line {}

fn launch_and_replay(queue: &Queue) -> Result<()> {
    let climb = Kernel::with_preamble(
        "climb",
        "line by, int times, int* x",
        "x[i] += times * (by.slope * int(i) + by.offset);",
        "struct line { int slope, offset; };",
    )?;
    let last = &climb.parameters()?[2];
    assert_eq!((last.name.as_str(), last.dtype, last.is_pointer), ("x", Some(DType::Int32), true));

    let line = Line { slope: 2, offset: 1 };
    let mut x = Buffer::<i32>::zeroed(queue, N, MemoryKind::Unified)?;
    let mut floats = Buffer::<f32>::zeroed(queue, N, MemoryKind::Device)?;
    queue.advise(&x, Advice::PreferDevice)?;
    queue.prefetch(&x, queue.device())?;

    // SAFETY: here and below, index i uses only element i, of N.
    unsafe { climb.launch(queue, N, (line, 10, &mut x)) }?;
    let mut graph = queue.capture(|| unsafe { climb.launch(queue, N, (line, 1, &mut x)) })?;
    for _ in 0..3 {
        graph.launch(queue)?;
    }
    let mut host = queue.to_vec(&x)?;
    assert_eq!(host, sequence(|i| 13 * (2 * i + 1)));

    unsafe { climb.pipeline(queue, N, (line, 2, &mut host)) }?;
    assert_eq!(host, sequence(|i| 15 * (2 * i + 1)));
    let mistyped = unsafe { climb.launch(queue, N, (line, 1, &mut floats)) };
    assert_eq!(failure(mistyped), Some(ErrorCode::TypeMismatch));
    Ok(())
}

/// Collatz's sequence takes 111 steps from 27 to 1.
fn loop_on_the_device(queue: &Queue) -> Result<()> {
    let body = "x[0] = x[0] % 2 ? 3 * x[0] + 1 : x[0] / 2; x[1] += 1; *more = x[0] != 1;";
    let step = Kernel::new("collatz", "int* x, bool* more", body)?;
    let mut x = Buffer::from_slice(queue, &[27, 0], MemoryKind::Device)?;
    let mut more = Buffer::from_slice(queue, &[true], MemoryKind::Device)?;
    // SAFETY: the one index uses two integers and one bool.
    queue.repeat_while(&mut more, 1000, |more| unsafe { step.launch(queue, 1, (&mut x, more)) })?;
    assert_eq!(queue.to_vec(&x)?, [1, 111]);
    Ok(())
}

fn compute_over_slices(queue: &Queue) -> Result<()> {
    let squares = [1.0f32, 4.0, 9.0];
    let mut result = [0.0f32; 3];
    queue.pipeline(Op::Sqrt, (&squares,), &mut result)?;
    assert_eq!(result, [1.0, 2.0, 3.0]);

    let halve = Kernel::new("halve", "const float* x, float* y", "y[i] = x[i] / 2;")?;
    // SAFETY: index i uses only element i, and sets it.
    unsafe { halve.pipeline(queue, 3, (&squares, Out(&mut result))) }?;
    assert_eq!(result, [0.5, 2.0, 4.5]);
    Ok(())
}

fn main() -> Result<()> {
    let device = Device::try_default()?;
    let queue = Queue::new(device)?;
    assert_ne!(queue, device.default_queue()?);
    describe(device)?;
    move_between_queues(&queue)?;
    launch_and_replay(&queue)?;
    loop_on_the_device(&queue)?;
    compute_over_slices(&queue)?;
    device.wait()?;
    device.trim()
}
