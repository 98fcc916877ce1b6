use std::ffi::c_void;
use std::sync::{Mutex, PoisonError};
use std::{fmt, ptr};

use crate::error::{ask, c_text, call, known, load, text};
use crate::{Accessible, Error, ErrorCode, MemoryKind, Policy, Queue, Result, sys};

/// A CPU, a GPU or the simulator. It lasts as long as the process, and displays as the name that selects it.
///
/// ```
/// for device in heddle::devices()? {
///     println!("{device} is {}", device.info()?.name);
/// }
/// # Ok::<(), heddle::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Device {
    raw: sys::heddle_device,
    policy: Policy,
}

// SAFETY: the handle is never released, and any thread may use it.
unsafe impl Send for Device {}
unsafe impl Sync for Device {}

/// What a device is and what it can do. Sizes are in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// The product.
    pub name: String,
    /// Empty where the device has none.
    pub uuid: String,
    /// What kernels are compiled for, such as `sm_90`.
    pub architecture: String,
    /// Major and minor.
    pub compute_capability: (u32, u32),
    /// The size of its memory.
    pub total_memory: usize,
    /// At the time of the call. Heddle's cached memory is not free.
    pub free_memory: usize,
    /// Threads, on a CPU.
    pub multiprocessors: u32,
    /// The threads that run in step.
    pub warp_size: u32,
    /// The most threads in a block.
    pub max_block_size: u32,
    /// The most blocks along each axis.
    pub max_grid_size: [usize; 3],
    /// What any kernel may use.
    pub shared_memory_per_block: usize,
    /// What a kernel may opt in to.
    pub max_shared_memory_per_block: usize,
    /// It has unified memory.
    pub unified_memory: bool,
    /// The host may use unified memory while kernels run.
    pub concurrent_unified_access: bool,
    /// Kernels can reach ordinary host memory.
    pub pageable_memory_access: bool,
    /// Such as `0000:3b:00.0`. Empty where the device has none.
    pub pci_address: String,
    /// Zero where the device has none, or doesn't say.
    pub constant_memory: usize,
    /// Of its memory, in bytes a second. Zero where it doesn't say.
    pub peak_bandwidth: u64,
}

/// The state of one device's pool for one kind of memory. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PoolStatistics {
    /// Held by buffers, tensors and graphs.
    pub in_use: usize,
    /// The most that has been in use.
    pub peak: usize,
    /// Held for reuse.
    pub cached: usize,
    /// Allocations asked of the system or the vendor.
    pub upstream_calls: usize,
}

impl Device {
    /// The device in `HEDDLE_DEVICE`, else a GPU, else the CPU's threads.
    pub fn try_default() -> Result<Self> {
        Self::select("")
    }

    /// The device with this name, such as `threads` or `cuda:1`, or an error that says why it isn't there.
    pub fn select(name: &str) -> Result<Self> {
        let name = c_text(name, "a device's name")?;
        unsafe { Self::from_raw(ask(|out| sys::heddle_device_select(name.as_ptr(), out))?) }
    }

    fn list(policy: sys::heddle_policy) -> Result<Vec<Self>> {
        let most = unsafe { ask(|out| sys::heddle_devices(policy, 0, ptr::null_mut(), out)) }?;
        let mut raw = vec![ptr::null_mut(); most];
        let count = unsafe { ask(|out| sys::heddle_devices(policy, most, raw.as_mut_ptr(), out)) }?;
        raw.into_iter().take(count).map(|each| unsafe { Self::from_raw(each) }).collect()
    }

    /// The device behind a handle of the C interface.
    ///
    /// # Safety
    /// The handle is null, or comes from this process's Heddle.
    pub unsafe fn from_raw(raw: sys::heddle_device) -> Result<Self> {
        let policy = unsafe { ask(|out| sys::heddle_device_get_policy(raw, out)) }?;
        Ok(Self { raw, policy: known(policy, Policy::from_raw)? })
    }

    /// Its handle in the C interface.
    pub fn as_raw(self) -> sys::heddle_device {
        self.raw
    }

    /// The name that selects it.
    pub fn name(self) -> String {
        unsafe { text(ask(|out| sys::heddle_device_get_name(self.raw, out)).expect("a device has a name")) }
    }

    /// Its back end.
    pub fn policy(self) -> Policy {
        self.policy
    }

    /// Its position among its back end's devices.
    pub fn index(self) -> usize {
        unsafe { ask(|out| sys::heddle_device_get_index(self.raw, out)) }.expect("a device has an index")
            as usize
    }

    /// Its properties.
    pub fn info(self) -> Result<DeviceInfo> {
        let raw = unsafe { ask(|out| sys::heddle_device_get_info(self.raw, out)) }?;
        Ok(DeviceInfo {
            name: unsafe { text(raw.name) },
            uuid: unsafe { text(raw.uuid) },
            architecture: unsafe { text(raw.architecture) },
            compute_capability: (raw.compute_capability_major as u32, raw.compute_capability_minor as u32),
            total_memory: raw.total_memory,
            free_memory: raw.free_memory,
            multiprocessors: raw.multiprocessors as u32,
            warp_size: raw.warp_size as u32,
            max_block_size: raw.max_block_size as u32,
            max_grid_size: raw.max_grid_size.map(|blocks| blocks as usize),
            shared_memory_per_block: raw.shared_memory_per_block,
            max_shared_memory_per_block: raw.max_shared_memory_per_block,
            unified_memory: raw.unified_memory != 0,
            concurrent_unified_access: raw.concurrent_unified_access != 0,
            pageable_memory_access: raw.pageable_memory_access != 0,
            pci_address: unsafe { text(raw.pci_address) },
            constant_memory: raw.constant_memory,
            peak_bandwidth: raw.peak_bandwidth as u64,
        })
    }

    /// Remembered, since `info` asks the driver how much memory is free.
    pub(crate) fn shares_unified_memory(self) -> Result<bool> {
        static SHARING: Mutex<Vec<Device>> = Mutex::new(Vec::new());
        let mut sharing = SHARING.lock().unwrap_or_else(PoisonError::into_inner);
        if !sharing.contains(&self) && self.info()?.concurrent_unified_access {
            sharing.push(self);
        }
        Ok(sharing.contains(&self))
    }

    /// The queue that all languages in the process share.
    pub fn default_queue(self) -> Result<Queue> {
        unsafe { Queue::from_raw(ask(|out| sys::heddle_device_default_queue(self.raw, out))?) }
    }

    /// Waits for all of Heddle's queues on it.
    pub fn wait(self) -> Result<()> {
        call(|| unsafe { sys::heddle_device_wait(self.raw) })
    }

    /// The state of its pool for a kind of memory.
    pub fn statistics(self, kind: MemoryKind) -> Result<PoolStatistics> {
        let sys::heddle_pool_statistics { in_use, peak, cached, upstream_calls, .. } =
            unsafe { ask(|out| sys::heddle_statistics(self.raw, kind as i32, out)) }?;
        Ok(PoolStatistics { in_use, peak, cached, upstream_calls })
    }

    /// Gives cached memory back to the system or the vendor.
    pub fn trim(self) -> Result<()> {
        call(|| unsafe { sys::heddle_trim(self.raw) })
    }

    /// Whether its kernels can use a pointer. Any address may be asked about.
    pub fn accessibility<T>(self, pointer: *const T) -> Result<Accessible> {
        let answer = unsafe { ask(|out| sys::heddle_accessibility(self.raw, pointer.cast(), out)) }?;
        known(answer, Accessible::from_raw)
    }
}

impl fmt::Display for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.name())
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Device({self})")
    }
}

/// Every real device, which leaves out the simulator.
pub fn devices() -> Result<Vec<Device>> {
    Device::list(sys::HEDDLE_POLICY_NONE)
}

impl Policy {
    /// The back end's devices, or an error that says why it has none.
    pub fn devices(self) -> Result<Vec<Device>> {
        let mut available = 0;
        let reason =
            unsafe { text(ask(|out| sys::heddle_backend_available(self as i32, &mut available, out))?) };
        if available == 0 {
            return Err(Error::new(
                ErrorCode::DeviceUnavailable,
                format_args!("{self} is unavailable: {reason}"),
            ));
        }
        Device::list(self as i32)
    }
}

/// What a pointer points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PointerInfo {
    /// The kind of memory.
    pub kind: MemoryKind,
    /// The owner, if a back end knows the memory.
    pub device: Option<Device>,
    /// The address to use on the host, or null.
    pub host_alias: *mut c_void,
    /// The address to use in the owner's kernels, or null.
    pub device_alias: *mut c_void,
}

/// Works on any address, also inside an allocation or from another library.
pub fn pointer_info<T>(pointer: *const T) -> Result<PointerInfo> {
    let raw = unsafe { ask(|out| sys::heddle_pointer_info(pointer.cast(), out)) }?;
    Ok(PointerInfo {
        kind: known(raw.kind, MemoryKind::from_raw)?,
        device: (!raw.device.is_null()).then(|| unsafe { Device::from_raw(raw.device) }).transpose()?,
        host_alias: raw.host_alias,
        device_alias: raw.device_alias,
    })
}

/// The version of the runtime that is loaded, such as `0.1.0`.
pub fn version() -> Result<String> {
    load()?;
    Ok(unsafe { text(sys::heddle_version()) })
}
