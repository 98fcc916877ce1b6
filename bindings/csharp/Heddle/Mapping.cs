using System.Buffers;

namespace Heddle;

/// <summary>
/// The host's access to a buffer's elements, from <see cref="Queue.Map"/>. The memory stays until this is disposed,
/// whatever happens to the buffer. It has no finaliser, since the collector can't see a span of native memory.
/// </summary>
/// <remarks>After adding work that uses the elements, wait for it before touching them again.</remarks>
/// <typeparam name="T">The type of the elements.</typeparam>
public sealed unsafe class Mapping<T> : MemoryManager<T> where T : unmanaged
{
    private readonly NativeHandle? owner;
    private readonly T* first;
    private readonly int length;
    private bool disposed;

    internal Mapping(BufferView<T> view)
    {
        length = Lengths.Managed(view.Length);
        using var holds = new Holds();
        first = length > 0 ? BufferView<T>.OnHost(view.Keep(holds)) : view.Keep(holds);
        owner = view.Owner;
        owner?.Retain();
    }

    /// <summary>The elements. Don't keep the span past the mapping's disposal.</summary>
    public Span<T> Span => GetSpan();

    /// <inheritdoc/>
    public override Span<T> GetSpan()
    {
        ObjectDisposedException.ThrowIf(disposed, this);
        return new Span<T>(first, length);
    }

    /// <inheritdoc/>
    public override MemoryHandle Pin(int elementIndex = 0)
    {
        ObjectDisposedException.ThrowIf(disposed, this);
        ArgumentOutOfRangeException.ThrowIfGreaterThan((uint)elementIndex, (uint)length, nameof(elementIndex));
        owner?.Retain();
        return new MemoryHandle(first + elementIndex, pinnable: this);
    }

    /// <inheritdoc/>
    public override void Unpin() => owner?.DangerousRelease();

    /// <summary>Ends the access.</summary>
    public void Dispose() => Dispose(true);

    /// <inheritdoc/>
    protected override void Dispose(bool disposing)
    {
        if (!Interlocked.Exchange(ref disposed, true))
        {
            owner?.DangerousRelease();
        }
    }
}
