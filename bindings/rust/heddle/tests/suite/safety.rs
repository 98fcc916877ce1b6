//! Safe code can't touch memory that queued work is using. `compile_fail.md` has the other half.

use std::mem;

use heddle::*;

use crate::{HOST_KINDS, fails, is_cpu, queue};

const LEN: usize = 100_000;

/// Keeps a GPU's queue busy for some milliseconds. `sim` puts all work off anyway.
fn stall(queue: &Queue) -> Result<()> {
    if is_cpu(queue) || queue.device().policy() == Policy::Sim {
        return Ok(());
    }
    let mut large = Buffer::<u8>::zeroed(queue, 1 << 28, MemoryKind::Device)?;
    (0..100).try_for_each(|value| queue.fill(&mut large, value))
}

#[test]
fn the_source_of_an_upload_is_changed_or_dropped_only_afterwards() -> Result<()> {
    let queue = queue();
    let values: Vec<f32> = (0..LEN).map(|i| i as f32).collect();
    for kind in HOST_KINDS {
        let mut source = Buffer::from_slice(&queue, &values, kind)?;
        let mut first = Buffer::zeroed(&queue, LEN, MemoryKind::Device)?;
        let mut second = Buffer::zeroed(&queue, LEN, MemoryKind::Device)?;
        stall(&queue)?;
        queue.copy(&source, &mut first)?;
        source.host_mut()?[LEN - 1] = -1.0;

        stall(&queue)?;
        queue.copy(&source, &mut second)?;
        drop(source);
        let other = crate::queue();
        Buffer::<f32>::from_slice(&other, &[9.0; LEN], kind)?;
        assert!(queue.to_vec(&first)? == values);
        let second = queue.to_vec(&second)?;
        assert!(second[..LEN - 1] == values[..LEN - 1] && second[LEN - 1] == -1.0);
    }
    Ok(())
}

#[test]
fn forgetting_a_queue_an_event_or_a_graph_skips_no_wait() -> Result<()> {
    let queue = queue();
    let mut pinned = Buffer::<u32>::zeroed(&queue, LEN, MemoryKind::Pinned)?;
    let mut graph = queue.capture(|| queue.fill(&mut pinned, 7))?;
    stall(&queue)?;
    graph.launch(&queue)?;
    mem::forget((graph, queue.record()?, queue));
    assert!(*pinned.host()? == [7; LEN]);
    Ok(())
}

#[test]
fn forgetting_a_guard_locks_the_buffer_for_good() -> Result<()> {
    let queue = queue();
    let mut pinned = Buffer::from_slice(&queue, &[1], MemoryKind::Pinned)?;
    mem::forget(pinned.host()?);
    assert_eq!(queue.to_vec(&pinned)?, [1]);
    fails(queue.fill(&mut pinned, 2), ErrorCode::DataRace, "in use");
    fails(pinned.host_mut(), ErrorCode::DataRace, "in use");
    Ok(())
}

#[test]
fn a_graph_cannot_run_under_the_hosts_borrow() -> Result<()> {
    let queue = queue();
    let mut from = Buffer::from_slice(&queue, &[1], MemoryKind::Pinned)?;
    let mut to = Buffer::from_slice(&queue, &[0], MemoryKind::Pinned)?;
    // Neither another handle to the queue nor an outer graph hides the buffers.
    let same = Tensor::zeros(&queue, &[], None)?.queue()?;
    let mut inner = queue.capture(|| same.copy(&from, &mut to))?;
    let mut graph = queue.capture(|| inner.launch(&queue))?;

    let read = to.host()?;
    fails(graph.launch(&queue), ErrorCode::DataRace, "in use");
    assert_eq!(*read, [0]);
    drop(read);
    let written = from.host_mut()?;
    fails(graph.launch(&queue), ErrorCode::DataRace, "in use");
    drop(written);
    let read = from.host()?;
    graph.launch(&queue)?;
    assert_eq!(*to.host()?, *read);
    Ok(())
}

#[test]
fn a_graph_cannot_keep_a_slice_of_a_buffer() -> Result<()> {
    let (queue, code) = (queue(), ErrorCode::Capturing);
    let mut x = Buffer::from_slice(&queue, &[1], MemoryKind::Device)?;
    let tensor = Tensor::from_buffer(&queue, &x, &[1])?;
    let mut pinned = Buffer::from_slice(&queue, &[2], MemoryKind::Pinned)?;
    let host = &mut *pinned.host_mut()?;
    fails(queue.capture(|| queue.upload(host, &mut x)), code, "capturing");
    fails(queue.capture(|| queue.download(&x, host)), code, "capturing");
    fails(queue.capture(|| queue.pipeline(Op::Abs, (&[1],), host)), code, "capturing");
    fails(queue.capture(|| tensor.copy_to_slice(host)), code, "capturing");
    fails(queue.capture(|| Tensor::from_slice(&queue, host, &[1]).map(drop)), code, "capturing");
    Ok(())
}

#[test]
fn a_writer_waits_for_readers_on_many_threads_and_queues() -> Result<()> {
    let mut source = Buffer::from_slice(&queue(), &[3u8; LEN], MemoryKind::Pinned)?;
    let read = || -> Result<_> {
        let queue = queue();
        let mut copy = Buffer::zeroed(&queue, LEN, MemoryKind::Device)?;
        queue.copy(&source, &mut copy).map(|()| copy)
    };
    let copies = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(|| [(); 10].map(|()| read()))).map(|thread| thread.join().unwrap())
    });
    source.host_mut()?.fill(4);
    let queue = queue();
    for copy in copies.into_iter().flatten() {
        assert!(queue.to_vec(&copy?)? == [3; LEN]);
    }
    Ok(())
}

#[test]
fn a_view_and_queued_work_outlive_their_owners() -> Result<()> {
    let queue = queue();
    let buffer = Buffer::from_slice(&queue, &[1, 2, 3, 4], MemoryKind::Device)?;
    stall(&queue)?;
    let whole = (Tensor::from_buffer(&queue, &buffer, &[4])? * 10).result()?;
    let view = whole.index(at![2..])?;
    std::thread::spawn(move || drop((buffer, whole, queue))).join().unwrap();
    Buffer::from_slice(&crate::queue(), &[0; 4], MemoryKind::Device)?;
    assert_eq!(view.to_vec::<i32>()?, [30, 40]);
    Ok(())
}

#[test]
fn sim_reports_what_unsafe_code_does_wrong() -> Result<()> {
    if std::env::var_os("MISBEHAVE").is_some() {
        let x = Buffer::<i32>::named(&Queue::new(Device::select("sim")?)?, "x", 4, MemoryKind::Device)?;
        panic!("read {}", unsafe { x.as_ptr().add(3).read_volatile() });
    }
    let mut child = std::process::Command::new(std::env::current_exe().unwrap());
    let output = child.arg("sim_reports").env("MISBEHAVE", "1").output().unwrap();
    let report = String::from_utf8_lossy(&output.stderr);
    assert!(report.contains("the host uses element 3 of \"x\""), "{}: {report}", output.status);
    Ok(())
}
