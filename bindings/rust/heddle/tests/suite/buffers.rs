use heddle::*;

use crate::{HOST_KINDS, fails, queue};

#[test]
fn new_buffers_are_zero_even_when_recycled() -> Result<()> {
    let queue = queue();
    for &kind in MemoryKind::ALL {
        drop(Buffer::from_slice(&queue, &[[-1i16; 3]; 333], kind)?);
        let buffer = Buffer::<[i16; 3]>::zeroed(&queue, 333, kind)?;
        assert_eq!((buffer.len(), buffer.kind(), buffer.device()), (333, kind, queue.device()));
        assert_eq!(queue.to_vec(&buffer)?, [[0; 3]; 333]);
    }
    Ok(())
}

#[test]
fn empty_buffers_and_slices_work() -> Result<()> {
    let queue = queue();
    let mut empty = Buffer::<f64>::from_slice(&queue, &[], MemoryKind::Pinned)?;
    let mut other = Buffer::<f64>::zeroed(&queue, 2, MemoryKind::Device)?;
    queue.fill(&mut empty, 1.0)?;
    queue.copy(&empty, other.slice_mut(2..)?)?;
    assert!(empty.is_empty() && empty.host_mut()?.is_empty() && queue.to_vec(&empty)?.is_empty());
    Ok(())
}

#[test]
fn bad_sizes_are_refused() -> Result<()> {
    let queue = queue();
    let mut x = Buffer::<u32>::zeroed(&queue, 4, MemoryKind::Device)?;
    fails(queue.upload(&[1, 2, 3], &mut x), ErrorCode::ShapeMismatch, "3 elements into 4");
    fails(queue.download(&x, &mut [0; 5]), ErrorCode::ShapeMismatch, "4 elements into 5");
    fails(x.slice(2..5), ErrorCode::OutOfBounds, "2..5 is not within a buffer of 4");
    fails(x.slice(5..), ErrorCode::OutOfBounds, "5..4");
    fails(x.slice_mut(..=usize::MAX), ErrorCode::OutOfBounds, "not within");
    fails(x.host(), ErrorCode::NotAccessible, "device memory");
    for len in [usize::MAX, (1 << 61) + 1] {
        fails(
            Buffer::<f64>::named(&queue, "x", len, MemoryKind::Device),
            ErrorCode::OutOfMemory,
            "any machine",
        );
    }
    Ok(())
}

/// There is no wait or event here: the buffers order the queues and the host by themselves.
#[test]
fn random_work_on_many_queues_matches_a_model() -> Result<()> {
    const LEN: usize = 5000;
    let mut seed = 7u64;
    let mut random = |below: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % below
    };
    let queues = [queue(), queue(), queue()];
    let zeroed = |&kind| Ok((Buffer::<usize>::zeroed(&queues[0], LEN, kind)?, vec![0; LEN]));
    let mut pairs = MemoryKind::ALL.iter().map(zeroed).collect::<Result<Vec<_>>>()?;
    for step in 1..600 {
        pairs.swap(0, random(4));
        pairs.swap(1, 1 + random(3));
        let [(to, to_model), (from, from_model), ..] = &mut pairs[..] else { unreachable!() };
        let (queue, len) = (&queues[random(3)], random(LEN));
        let [source, target] = [(); 2].map(|()| random(LEN - len)).map(|start| start..start + len);
        match random(8) {
            0 if HOST_KINDS.contains(&to.kind()) => {
                to.host_mut()?[target.clone()].fill(step);
                to_model[target].fill(step);
            }
            1 if HOST_KINDS.contains(&to.kind()) => assert!(*to.host()? == **to_model, "step {step}"),
            2 => assert!(queue.to_vec(to.slice(target.clone())?)? == to_model[target], "step {step}"),
            3 | 4 => {
                queue.fill(to.slice_mut(target.clone())?, step)?;
                to_model[target].fill(step);
            }
            _ => {
                queue.copy(from.slice(source.clone())?, to.slice_mut(target.clone())?)?;
                to_model[target].copy_from_slice(&from_model[source]);
            }
        }
    }
    for (buffer, model) in &pairs {
        assert!(queues[0].to_vec(buffer)? == *model);
    }
    Ok(())
}

#[test]
fn hints_change_no_result() -> Result<()> {
    let queue = queue();
    let x = Buffer::from_slice(&queue, &[5u8; 9000], MemoryKind::Unified)?;
    queue.advise(&x, Advice::ReadMostly)?;
    queue.prefetch(&x, queue.device())?;
    assert_eq!(*x.host()?, [5; 9000]);
    Ok(())
}

#[test]
fn an_operation_runs_on_slices() -> Result<()> {
    let queue = queue();
    let a: Vec<i32> = (0..1000).collect();
    let mut larger = vec![false; 1000];
    queue.pipeline(Op::Greater, (&a, 899), &mut larger)?;
    assert!(larger.iter().copied().eq((0..1000).map(|i| i >= 900)));
    queue.pipeline::<f32>(Op::Sqrt, (&[0.0f32; 0],), &mut [])?;
    fails(queue.pipeline(Op::Add, (&a, &a[1..]), &mut [0; 1000]), ErrorCode::ShapeMismatch, "999 elements");
    Ok(())
}
