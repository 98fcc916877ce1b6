using static Heddle.Native;

namespace Heddle;

/// <summary>What a device is and what it can do. Sizes are in bytes.</summary>
public sealed record DeviceInfo
{
    internal unsafe DeviceInfo(heddle_device_info info)
    {
        Name = Text(info.name);
        Uuid = Text(info.uuid);
        Architecture = Text(info.architecture);
        TotalMemory = (long)info.total_memory;
        FreeMemory = (long)info.free_memory;
        SharedMemoryPerBlock = (long)info.shared_memory_per_block;
        MaxSharedMemoryPerBlock = (long)info.max_shared_memory_per_block;
        MaxGridSize = new Dim3(info.max_grid_size[0], info.max_grid_size[1], info.max_grid_size[2]);
        ComputeCapability = new Version(info.compute_capability_major, info.compute_capability_minor);
        Multiprocessors = info.multiprocessors;
        WarpSize = info.warp_size;
        MaxBlockSize = info.max_block_size;
        UnifiedMemory = info.unified_memory != 0;
        ConcurrentUnifiedAccess = info.concurrent_unified_access != 0;
        PageableMemoryAccess = info.pageable_memory_access != 0;
        PciAddress = Text(info.pci_address);
        ConstantMemory = (long)info.constant_memory;
        PeakBandwidth = info.peak_bandwidth;
    }

    /// <summary>The product.</summary>
    public string Name { get; }

    /// <summary>The device's unique identifier, or empty where it has none.</summary>
    public string Uuid { get; }

    /// <summary>What kernels are compiled for, such as "sm_90".</summary>
    public string Architecture { get; }

    /// <summary>All of the device's memory.</summary>
    public long TotalMemory { get; }

    /// <summary>The memory that was free when this was asked for.</summary>
    public long FreeMemory { get; }

    /// <summary>The shared memory that any block may have.</summary>
    public long SharedMemoryPerBlock { get; }

    /// <summary>The shared memory of a block whose kernel opts in to more.</summary>
    public long MaxSharedMemoryPerBlock { get; }

    /// <summary>The most blocks along each axis of a grid.</summary>
    public Dim3 MaxGridSize { get; }

    /// <summary>The GPU's generation, or 0.0.</summary>
    public Version ComputeCapability { get; }

    /// <summary>The GPU's multiprocessors, or the CPU's threads.</summary>
    public int Multiprocessors { get; }

    /// <summary>How many threads run in step.</summary>
    public int WarpSize { get; }

    /// <summary>The most threads in a block.</summary>
    public int MaxBlockSize { get; }

    /// <summary>Whether the device has <see cref="MemoryKind.Unified"/> memory.</summary>
    public bool UnifiedMemory { get; }

    /// <summary>Whether the host may use unified memory while kernels run.</summary>
    public bool ConcurrentUnifiedAccess { get; }

    /// <summary>Whether kernels can reach ordinary host memory.</summary>
    public bool PageableMemoryAccess { get; }

    /// <summary>Such as "0000:3b:00.0", or empty where the device has none.</summary>
    public string PciAddress { get; }

    /// <summary>The constant memory, or zero where the device has none or doesn't say.</summary>
    public long ConstantMemory { get; }

    /// <summary>The most bytes a second that its memory moves, or zero where it doesn't say.</summary>
    public double PeakBandwidth { get; }
}

/// <summary>The state of one device's pool for one kind of memory.</summary>
public readonly record struct PoolStatistics
{
    internal PoolStatistics(heddle_pool_statistics pool) =>
        (InUse, Peak, Cached, UpstreamCalls) =
            ((long)pool.in_use, (long)pool.peak, (long)pool.cached, (long)pool.upstream_calls);

    /// <summary>The bytes that buffers and tensors hold.</summary>
    public long InUse { get; }

    /// <summary>The most bytes that have been in use.</summary>
    public long Peak { get; }

    /// <summary>The bytes held for reuse.</summary>
    public long Cached { get; }

    /// <summary>How many allocations were asked of the system or the vendor.</summary>
    public long UpstreamCalls { get; }
}
