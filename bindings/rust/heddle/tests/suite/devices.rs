use heddle::*;

use crate::{fails, is_cpu, queue};

#[test]
fn the_runtime_is_this_release() -> Result<()> {
    assert_eq!(version()?, env!("CARGO_PKG_VERSION"));
    Ok(())
}

#[test]
fn devices_are_listed_and_described() -> Result<()> {
    let device = Device::try_default()?;
    assert_eq!(Device::select(&device.name())?, device);
    assert_eq!(device.policy().devices()?[device.index()], device);
    assert!(heddle::devices()?.iter().map(Device::to_string).take(2).eq(["sequential", "threads"]));
    let info = device.info()?;
    assert!(!info.name.is_empty() && info.free_memory <= info.total_memory && info.multiprocessors > 0);
    for &policy in Policy::ALL {
        match Device::select(&policy.to_string()) {
            Ok(first) => assert_eq!(policy.devices()?[0], first),
            Err(_) => fails(policy.devices(), ErrorCode::DeviceUnavailable, "is unavailable: "),
        }
    }
    Ok(())
}

#[test]
fn errors_keep_their_code_and_leave_nothing_behind() -> Result<()> {
    fails(Device::select("abacus"), ErrorCode::InvalidArgument, "\"abacus\" is not the name");
    assert_eq!(unsafe { sys::heddle_peek_last_error() }, sys::HEDDLE_STATUS_OK);
    fails(Device::select("threads\0"), ErrorCode::InvalidArgument, "null character");
    fails(unsafe { Queue::from_raw(std::ptr::null_mut()) }, ErrorCode::InvalidArgument, "null");
    let boxed: Box<dyn std::error::Error + Send + Sync> = Device::select("threads:1").unwrap_err().into();
    assert!(boxed.to_string().starts_with("heddle: there is no threads:1"));
    Ok(())
}

#[test]
fn queues_have_an_identity() -> Result<()> {
    let own = Queue::with_priority(Device::try_default()?, Priority::High)?;
    assert_eq!(own, own.clone());
    assert_eq!(own.device().default_queue()?, own.device().default_queue()?);
    assert_ne!(own, own.device().default_queue()?);
    assert_eq!(own.native()?.is_null(), is_cpu(&own));
    assert_eq!(unsafe { Queue::adopt(own.device(), own.native()?) }?.native()?, own.native()?);
    Ok(())
}

#[test]
fn events_are_reached_in_order() -> Result<()> {
    let (first, second) = (queue(), queue());
    let start = first.record()?;
    Buffer::<u8>::zeroed(&first, 1 << 20, MemoryKind::Device)?;
    let filled = first.record()?;
    second.wait_for(&filled)?;
    second.record()?.wait()?;
    assert!(filled.is_ready()?);
    assert!(!filled.duration_since(&start)?.is_zero());
    assert!(start.duration_since(&filled)?.is_zero());
    Ok(())
}

#[test]
fn pointers_are_known() -> Result<()> {
    let queue = queue();
    for &kind in MemoryKind::ALL {
        let buffer = Buffer::<f32>::zeroed(&queue, 8, kind)?;
        let info = pointer_info(buffer.as_ptr().wrapping_add(3))?;
        assert_eq!((info.kind, info.device), (kind, Some(queue.device())));
        let closed = kind == MemoryKind::Device && !is_cpu(&queue);
        assert_eq!(info.host_alias.is_null(), closed);
        assert_eq!(Device::select("threads")?.accessibility(buffer.as_ptr())? == Accessible::No, closed);
    }
    assert_eq!(pointer_info(&raw const queue)?.device, None);
    Ok(())
}

#[test]
fn handles_cross_threads() {
    fn crosses<T: Send + Sync>() {}
    crosses::<(Device, Queue, Event, Buffer<f32>, Graph, Tensor, Expr, Kernel, Error)>();
    crosses::<(Slice<'_, f32>, SliceMut<'_, f32>, HostRef<'_, f32>, HostRefMut<'_, f32>)>();
    let made = std::thread::spawn(|| Buffer::from_slice(&queue(), &[1, 2], MemoryKind::Device)).join();
    assert_eq!(queue().to_vec(&made.unwrap().unwrap()).unwrap(), [1, 2]);
}
