using System.Buffers;
using System.Runtime.InteropServices;

namespace Heddle;

/// <summary>
/// Keeps handles open and managed memory pinned for the length of one call, where the marshaller can't see them:
/// inside structs and behind addresses. Each thread has one stack of them, so a launch allocates nothing.
/// </summary>
internal readonly struct Holds : IDisposable
{
    [ThreadStatic]
    private static List<(NativeHandle? Handle, MemoryHandle Pin)>? threadStack;

    private readonly List<(NativeHandle? Handle, MemoryHandle Pin)> stack;
    private readonly int bottom;

    public Holds()
    {
        stack = threadStack ??= [];
        bottom = stack.Count;
    }

    internal nint Keep(NativeHandle handle)
    {
        handle.Retain();
        stack.Add((handle, default));
        return handle.DangerousGetHandle();
    }

    internal unsafe void* Keep(MemoryHandle pin)
    {
        stack.Add((null, pin));
        return pin.Pointer;
    }

    public void Dispose()
    {
        foreach (ref var held in CollectionsMarshal.AsSpan(stack)[bottom..])
        {
            held.Handle?.DangerousRelease();
            held.Pin.Dispose();
        }
        CollectionsMarshal.SetCount(stack, bottom);
    }
}
