using System.Collections.Concurrent;
using System.Diagnostics.CodeAnalysis;
using static Heddle.Native;

namespace Heddle;

/// <summary>A CPU core, CPU threads, a GPU or the simulator. One device is always one object.</summary>
public sealed unsafe class Device
{
    private static readonly ConcurrentDictionary<nint, Device> Known = new();
    private static Device? chosen;
    private Queue? defaultQueue;

    private Device(nint handle)
    {
        Handle = handle;
        Check(heddle_device_get_name(handle, out byte* name));
        Check(heddle_device_get_policy(handle, out Policy policy));
        Check(heddle_device_get_index(handle, out int index));
        (Name, Policy, Index) = (Text(name), policy, index);
    }

    /// <summary>The device that the environment variable HEDDLE_DEVICE names, else the best there is.</summary>
    public static Device Default => chosen ??= Select(null);

    /// <summary>The name that selects this device, such as "cuda:0".</summary>
    public string Name { get; }

    /// <summary>The device's back end.</summary>
    public Policy Policy { get; }

    /// <summary>The device's position among its back end's.</summary>
    public int Index { get; }

    /// <summary>The queue that the whole process shares for this device. Disposing it does nothing.</summary>
    public Queue DefaultQueue => defaultQueue ??= Queue.DefaultOf(this);

    internal nint Handle { get; }

    /// <summary>A device stands for its <see cref="DefaultQueue"/> wherever a queue is wanted.</summary>
    [return: NotNullIfNotNull(nameof(device))]
    public static implicit operator Queue?(Device? device) => device?.DefaultQueue;

    /// <summary>The device with this name, such as "threads" or "cuda:1".</summary>
    /// <param name="name">Case doesn't matter. Null, "" and "auto" choose as <see cref="Default"/> does.</param>
    /// <exception cref="HeddleException">There is no such device. The message says why.</exception>
    public static Device Select(string? name)
    {
        Check(heddle_device_select(name, out nint device));
        return Of(device);
    }

    /// <summary>One back end's devices, or by default every real one, which leaves out the simulator.</summary>
    public static IReadOnlyList<Device> List(Policy policy = Policy.None)
    {
        Check(heddle_devices(policy, 0, [], out nuint count));
        var found = new nint[count];
        Check(heddle_devices(policy, count, found, out _));
        return Array.ConvertAll(found, Of);
    }

    /// <summary>What the device is and what it can do, with the memory that is free now.</summary>
    public DeviceInfo GetInfo()
    {
        Check(heddle_device_get_info(Handle, out heddle_device_info info));
        return new DeviceInfo(info);
    }

    /// <summary>Blocks until all of Heddle's queues on the device have finished their work.</summary>
    public void Wait() => Check(heddle_device_wait(Handle));

    /// <summary>Whether this device's kernels can use an address. Zero is always accessible.</summary>
    public Accessible GetAccessibility(nint address)
    {
        Check(heddle_accessibility(Handle, (void*)address, out Accessible answer));
        return answer;
    }

    /// <summary>The state of the device's pool for one kind of memory.</summary>
    public PoolStatistics GetStatistics(MemoryKind kind = MemoryKind.Device)
    {
        Check(heddle_statistics(Handle, kind, out heddle_pool_statistics pool));
        return new PoolStatistics(pool);
    }

    /// <summary>Gives the pools' cached memory back to the system or the vendor.</summary>
    public void Trim() => Check(heddle_trim(Handle));

    /// <summary>The device's <see cref="Name"/>.</summary>
    public override string ToString() => Name;

    internal static Device Of(nint handle) => Known.GetOrAdd(handle, static handle => new Device(handle));
}
