namespace Heddle;

/// <summary>
/// Elements that lie side by side in any kind of memory: a whole <see cref="Buffer{T}"/>, or a part of one.
/// A view keeps its buffer from being collected. Once the buffer is disposed, using the view throws.
/// </summary>
/// <typeparam name="T">A number, or a struct without references.</typeparam>
public unsafe class BufferView<T> : IElements where T : unmanaged
{
    private readonly T* first;

    /// <summary>A view of memory that something else owns, and keeps alive until all work on it has finished.</summary>
    public BufferView(T* first, long length)
        : this((null, (nint)first), length)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(length);
        ArgumentOutOfRangeException.ThrowIfGreaterThan(length, long.MaxValue / sizeof(T));
    }

    private protected BufferView((NativeHandle? Owner, nint First) memory, long length)
    {
        Owner = memory.Owner;
        first = (T*)memory.First;
        Length = length;
    }

    /// <summary>How many elements there are.</summary>
    public long Length { get; }

    /// <summary>
    /// Where the elements start. An address keeps nothing alive, so dispose the buffer after its last use.
    /// </summary>
    public nint Address
    {
        get
        {
            if (Owner?.IsDisposed == true)
            {
                Native.ThrowDisposed("Buffer");
            }
            return (nint)first;
        }
    }

    nint IElements.FirstElement => (nint)first;

    internal NativeHandle? Owner { get; }

    internal nuint Bytes => (nuint)(Length * sizeof(T));

    /// <summary>An element, in a kernel's lambda.</summary>
    /// <remarks>Elsewhere it reaches the element only if the host can, and doesn't wait for any queue.</remarks>
    public ref T this[long index]
    {
        get
        {
            ArgumentOutOfRangeException.ThrowIfGreaterThanOrEqual((ulong)index, (ulong)Length, nameof(index));
            return ref *OnHost((T*)Address + index);
        }
    }

    /// <summary>A part of the elements, such as <c>view[1..^1]</c>.</summary>
    public BufferView<T> this[Range range]
    {
        get
        {
            long start = Position(range.Start);
            return Slice(start, Position(range.End) - start);
        }
    }

    /// <summary>Passes the elements to a kernel's pointer parameter.</summary>
    public static implicit operator Argument(BufferView<T> view)
    {
        ArgumentNullException.ThrowIfNull(view);
        return Argument.OfView(view);
    }

    /// <summary>A part of the elements.</summary>
    /// <exception cref="ArgumentOutOfRangeException">The part doesn't lie inside the view.</exception>
    public BufferView<T> Slice(long start, long length)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(start);
        ArgumentOutOfRangeException.ThrowIfNegative(length);
        ArgumentOutOfRangeException.ThrowIfGreaterThan(start, Length);
        ArgumentOutOfRangeException.ThrowIfGreaterThan(length, Length - start);
        return new BufferView<T>((Owner, (nint)(first + start)), length);
    }

    /// <summary>A tensor over the elements, in index order, with no copy. It keeps their memory alive.</summary>
    /// <param name="queue">The tensor's queue, whose device can reach the memory.</param>
    /// <param name="shape">By default, a vector's.</param>
    public Tensor AsTensor(Queue queue, long[]? shape = null) => Tensor.Over(queue, this, shape);

    /// <summary>Where the host finds that element.</summary>
    internal static T* OnHost(T* element)
    {
        PointerInfo place = PointerInfo.Of((nint)element);
        return place.HostAlias != 0 ? (T*)place.HostAlias : throw new HeddleException(
            ErrorCode.NotAccessible,
            $"heddle: the host can't reach this view: it is device memory of {place.Device}.\n" +
            "Fetch it with Copy or ToArray, or allocate it as MemoryKind.Pinned or MemoryKind.Unified.");
    }

    /// <summary>The address, which stays valid as long as the holds do.</summary>
    internal T* Keep(Holds holds)
    {
        var address = (T*)Address;
        if (Owner is not null)
        {
            holds.Keep(Owner);
        }
        return address;
    }

    private long Position(Index index) => index.IsFromEnd ? Length - index.Value : index.Value;
}
