using static Heddle.Native;

namespace Heddle;

/// <summary>What an address points to.</summary>
/// <param name="Kind">The kind of memory.</param>
/// <param name="Device">The owner, or null for memory that no back end knows.</param>
/// <param name="HostAlias">The address to use on the host, or zero.</param>
/// <param name="DeviceAlias">The address to use in the owner's kernels, or zero.</param>
public readonly record struct PointerInfo(MemoryKind Kind, Device? Device, nint HostAlias, nint DeviceAlias)
{
    /// <summary>Looks up any address, also one inside an allocation or from another library.</summary>
    public static unsafe PointerInfo Of(nint address)
    {
        Check(heddle_pointer_info((void*)address, out heddle_pointer_attributes found));
        Device? owner = found.device == 0 ? null : Device.Of(found.device);
        return new PointerInfo(found.kind, owner, (nint)found.host_alias, (nint)found.device_alias);
    }
}
