using static Heddle.Native;

namespace Heddle;

/// <summary>Elements in memory from a device's pool.</summary>
/// <remarks>The collector is told how much memory finalising it would free.</remarks>
/// <typeparam name="T">A number, or a struct without references.</typeparam>
public sealed class Buffer<T> : BufferView<T>, IDisposable where T : unmanaged
{
    /// <summary>Uninitialised elements.</summary>
    /// <param name="queue">A queue of the device, or the device itself.</param>
    /// <param name="length">How many elements there are.</param>
    /// <param name="kind">The kind of memory.</param>
    /// <param name="name">What errors call the buffer.</param>
    /// <exception cref="HeddleException">There isn't enough memory, even after a garbage collection.</exception>
    public Buffer(Queue queue, long length, MemoryKind kind = MemoryKind.Device, string? name = null)
        : this(Allocate(queue, length, kind, name), length, queue.Device, kind)
    {
    }

    /// <summary>A copy of managed elements.</summary>
    /// <param name="queue">A queue of the device, or the device itself.</param>
    /// <param name="elements">What the buffer holds on return.</param>
    /// <param name="kind">The kind of memory.</param>
    /// <param name="name">What errors call the buffer.</param>
    public Buffer(Queue queue, ReadOnlySpan<T> elements, MemoryKind kind = MemoryKind.Device, string? name = null)
        : this(queue, elements.Length, kind, name)
    {
        try
        {
            queue.Copy(elements, this);
        }
        catch
        {
            Dispose();
            throw;
        }
    }

    internal Buffer((NativeHandle Owner, nint First) memory, long length, Device device, MemoryKind kind)
        : base(memory, length) => (Device, Kind) = (device, kind);

    /// <summary>The device that the memory belongs to.</summary>
    public Device Device { get; }

    /// <summary>The kind of memory.</summary>
    public MemoryKind Kind { get; }

    /// <summary>Frees the memory, once queued work, graphs, mappings and tensors have finished with it.</summary>
    public void Dispose() => Owner!.Dispose();

    private static unsafe (NativeHandle, nint) Allocate(Queue queue, long length, MemoryKind kind, string? name)
    {
        ArgumentNullException.ThrowIfNull(queue);
        ArgumentOutOfRangeException.ThrowIfNegative(length);
        BufferHandle made = null!;
        CheckAllocating(
            () => heddle_buffer_create(queue.Handle, (nuint)length, (nuint)sizeof(T), kind, name, out made));
        made.Weigh(length * sizeof(T));
        Check(heddle_buffer_get_data(made, out void* data));
        return (made, (nint)data);
    }
}
