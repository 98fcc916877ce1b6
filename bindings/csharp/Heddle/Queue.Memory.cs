using static Heddle.Native;

namespace Heddle;

// Managed memory reaches the library only inside `fixed`, and only through calls that finish before they return.
// Whatever finishes later goes through a pinned buffer of Heddle's own.
public sealed partial class Queue
{
    /// <summary>Copies elements in the queue's order, and has finished on return.</summary>
    /// <exception cref="ArgumentException">The lengths differ.</exception>
    public unsafe void Copy<T>(ReadOnlySpan<T> source, BufferView<T> destination) where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(destination);
        Lengths.RequireSame(source.Length, destination.Length);
        using var holds = new Holds();
        fixed (T* from = source)
        {
            Check(heddle_copy(Handle, from, destination.Keep(holds), destination.Bytes));
        }
    }

    /// <inheritdoc cref="Copy{T}(ReadOnlySpan{T}, BufferView{T})"/>
    public unsafe void Copy<T>(BufferView<T> source, Span<T> destination) where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(source);
        Lengths.RequireSame(source.Length, destination.Length);
        using var holds = new Holds();
        fixed (T* to = destination)
        {
            Check(heddle_copy(Handle, source.Keep(holds), to, source.Bytes));
        }
    }

    /// <summary>Copies between views, which may overlap or be on any devices, and has finished on return.</summary>
    /// <exception cref="ArgumentException">The lengths differ.</exception>
    public unsafe void Copy<T>(BufferView<T> source, BufferView<T> destination) where T : unmanaged
    {
        RequireSameLength(source, destination);
        using var holds = new Holds();
        Check(heddle_copy(Handle, source.Keep(holds), destination.Keep(holds), source.Bytes));
    }

    /// <summary>Adds a copy between views, which may finish later.</summary>
    /// <exception cref="ArgumentException">The lengths differ.</exception>
    public unsafe void EnqueueCopy<T>(BufferView<T> source, BufferView<T> destination) where T : unmanaged
    {
        RequireSameLength(source, destination);
        using var holds = new Holds();
        Check(heddle_copy_async(Handle, source.Keep(holds), destination.Keep(holds), source.Bytes));
    }

    /// <summary>Adds a copy of the elements as they are now. The source may be changed as soon as it returns.</summary>
    /// <exception cref="ArgumentException">The lengths differ.</exception>
    public void EnqueueCopy<T>(ReadOnlySpan<T> source, BufferView<T> destination) where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(destination);
        Lengths.RequireSame(source.Length, destination.Length);
        using var staging = new Buffer<T>(this, source.Length, MemoryKind.Pinned);
        using (var host = new Mapping<T>(staging))
        {
            source.CopyTo(host.Span);
        }
        EnqueueCopy(staging, destination);
    }

    /// <summary>Adds a copy now, and completes when the elements are in <paramref name="destination"/>.</summary>
    /// <param name="source">The elements, as the work so far leaves them.</param>
    /// <param name="destination">Where they go. It isn't pinned meanwhile.</param>
    /// <param name="cancellationToken">Ends the wait, and leaves the destination as it was.</param>
    public async Task CopyAsync<T>(
        BufferView<T> source, Memory<T> destination, CancellationToken cancellationToken = default)
        where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(source);
        Lengths.RequireSame(source.Length, destination.Length);
        using var staging = new Buffer<T>(this, source.Length, MemoryKind.Pinned);
        EnqueueCopy(source, staging);
        await WaitAsync(cancellationToken).ConfigureAwait(false);
        using var host = new Mapping<T>(staging);
        host.Span.CopyTo(destination.Span);
    }

    /// <summary>The elements as the work so far leaves them, in a new array.</summary>
    public T[] ToArray<T>(BufferView<T> source) where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(source);
        T[] elements = Lengths.NewArray<T>(source.Length);
        Copy(source, elements);
        return elements;
    }

    /// <inheritdoc cref="ToArray"/>
    public async Task<T[]> ToArrayAsync<T>(BufferView<T> source, CancellationToken cancellationToken = default)
        where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(source);
        T[] elements = Lengths.NewArray<T>(source.Length);
        await CopyAsync(source, elements, cancellationToken).ConfigureAwait(false);
        return elements;
    }

    /// <summary>Sets every element in the queue's order, and has finished on return.</summary>
    public unsafe void Fill<T>(BufferView<T> destination, T value) where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(destination);
        using var holds = new Holds();
        Check(heddle_fill(Handle, destination.Keep(holds), destination.Bytes, &value, (nuint)sizeof(T)));
    }

    /// <summary>Adds a fill, which may finish later.</summary>
    public unsafe void EnqueueFill<T>(BufferView<T> destination, T value) where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(destination);
        using var holds = new Holds();
        Check(heddle_fill_async(Handle, destination.Keep(holds), destination.Bytes, &value, (nuint)sizeof(T)));
    }

    /// <summary>Waits for the queue, and gives the host the elements in place.</summary>
    /// <exception cref="HeddleException">The host can't reach the memory.</exception>
    public Mapping<T> Map<T>(BufferView<T> view) where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(view);
        Wait();
        return new Mapping<T>(view);
    }

    /// <summary>Starts moving unified memory to a device. Other kinds of memory stay put.</summary>
    /// <param name="view">The memory.</param>
    /// <param name="device">By default this queue's. A CPU device means the host.</param>
    public unsafe void Prefetch<T>(BufferView<T> view, Device? device = null) where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(view);
        using var holds = new Holds();
        Check(heddle_prefetch(Handle, view.Keep(holds), view.Bytes, (device ?? Device).Handle));
    }

    /// <summary>Says how unified memory will be used, which never changes a result.</summary>
    public unsafe void Advise<T>(BufferView<T> view, Advice advice) where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(view);
        using var holds = new Holds();
        Check(heddle_advise(Handle, view.Keep(holds), view.Bytes, advice));
    }

    private static void RequireSameLength<T>(BufferView<T> source, BufferView<T> destination) where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(source);
        ArgumentNullException.ThrowIfNull(destination);
        Lengths.RequireSame(source.Length, destination.Length);
    }
}
