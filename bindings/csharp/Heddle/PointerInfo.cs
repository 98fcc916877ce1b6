using static Heddle.Native;

namespace Heddle;

/// <summary>What an address points to.</summary>
public readonly record struct PointerInfo
{
    private unsafe PointerInfo(heddle_pointer_attributes found)
    {
        Device = found.device == 0 ? null : Device.Of(found.device);
        (Kind, HostAlias, DeviceAlias) = (found.kind, (nint)found.host_alias, (nint)found.device_alias);
    }

    /// <summary>The kind of memory.</summary>
    public MemoryKind Kind { get; }

    /// <summary>The owner, or null for memory that no back end knows.</summary>
    public Device? Device { get; }

    /// <summary>The address to use on the host, or zero.</summary>
    public nint HostAlias { get; }

    /// <summary>The address to use in the owner's kernels, or zero.</summary>
    public nint DeviceAlias { get; }

    /// <summary>Looks up any address, also one inside an allocation or from another library.</summary>
    public static unsafe PointerInfo Of(nint address)
    {
        Check(heddle_pointer_info((void*)address, out heddle_pointer_attributes found));
        return new PointerInfo(found);
    }
}
