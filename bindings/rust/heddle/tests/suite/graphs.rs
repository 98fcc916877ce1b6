use std::panic::{AssertUnwindSafe, catch_unwind};

use heddle::*;

use crate::{fails, queue};

#[test]
fn a_graph_runs_only_when_launched_and_keeps_its_buffers() -> Result<()> {
    let queue = queue();
    let from = Buffer::from_slice(&queue, &[1, 2], MemoryKind::Device)?;
    let mut to = Buffer::zeroed(&queue, 2, MemoryKind::Device)?;
    let mut graph = queue.capture(|| queue.copy(&from, &mut to))?;
    drop(from);
    Buffer::from_slice(&queue, &[8, 9], MemoryKind::Device)?;
    assert_eq!(queue.to_vec(&to)?, [0, 0]);
    graph.launch(&crate::queue())?;
    assert_eq!(queue.to_vec(&to)?, [1, 2]);
    Ok(())
}

#[test]
fn a_body_cant_swap_or_reassign_its_data() -> Result<()> {
    let queue = queue();
    let mut now = Buffer::from_slice(&queue, &[1], MemoryKind::Device)?;
    let mut next = Buffer::from_slice(&queue, &[2], MemoryKind::Device)?;
    let mut step = || {
        queue.copy(&now, &mut next)?;
        std::mem::swap(&mut now, &mut next);
        Ok(())
    };
    fails(queue.capture(&mut step), ErrorCode::Capturing, "swaps or reassigns");
    queue.capture(|| step().and_then(|()| step()))?;

    let mut u = heddle::Tensor::from_slice(&queue, &[1.0, 2.0], &[2])?;
    let grow = || {
        u = (&u + 1.0).result()?;
        Ok(())
    };
    fails(queue.capture(grow), ErrorCode::Capturing, "swaps or reassigns");
    Ok(())
}

#[test]
fn an_error_or_a_panic_ends_the_capture() -> Result<()> {
    let queue = queue();
    let mut x = Buffer::from_slice(&queue, &[1], MemoryKind::Pinned)?;
    fails(queue.capture(|| queue.upload(&[2], &mut x)), ErrorCode::Capturing, "capturing");
    fails(queue.capture(|| queue.capture(|| Ok(())).map(drop)), ErrorCode::Capturing, "another capture");
    fails(queue.capture(|| x.slice(..2).map(drop)), ErrorCode::OutOfBounds, "0..2");
    let allocate = || Buffer::<bool>::zeroed(&queue, 1, MemoryKind::Pinned).map(drop);
    fails(queue.capture(allocate), ErrorCode::Capturing, "can't make a buffer");
    let panicked = catch_unwind(AssertUnwindSafe(|| {
        queue.capture(|| {
            queue.fill(&mut x, 3)?;
            std::panic::resume_unwind(Box::new(42))
        })
    }));
    assert_eq!(panicked.unwrap_err().downcast_ref(), Some(&42));
    assert_eq!(*x.host()?, [1]);
    queue.fill(&mut x, 4)?;
    assert_eq!(*x.host()?, [4]);
    Ok(())
}

#[test]
fn a_loop_runs_until_its_condition_or_its_limit() -> Result<()> {
    let queue = queue();
    let step = Kernel::new("step", "int* x, bool* more", "*x *= 2; *more = *x < 100;")?;
    for (limit, expected) in [(usize::MAX, 128), (3, 8), (0, 1)] {
        let mut x = Buffer::from_slice(&queue, &[1], MemoryKind::Pinned)?;
        let mut more = Buffer::from_slice(&queue, &[true], MemoryKind::Device)?;
        queue.repeat_while(&mut more, limit, |more| unsafe { step.launch(&queue, 1, (&mut x, more)) })?;
        assert_eq!(*x.host()?, [expected]);
    }
    let mut two = Buffer::zeroed(&queue, 2, MemoryKind::Device)?;
    fails(queue.repeat_while(&mut two, 1, |_| Ok(())), ErrorCode::ShapeMismatch, "2 elements");
    Ok(())
}
