using System.Numerics;
using static Heddle.Native;

namespace Heddle;

/// <summary>
/// A tensor's elements, with any strides, for a kernel's lambda to capture. It has an index for each axis.
/// </summary>
/// <remarks>
/// Outside a kernel, an indexer reaches the elements only if the host can, and doesn't wait for the queue.
/// </remarks>
/// <typeparam name="T">Exactly the tensor's type.</typeparam>
public sealed class TensorView<T> : IElements where T : unmanaged
{
    private readonly Tensor tensor;

    internal TensorView(Tensor tensor) => (this.tensor, Extents) = (tensor, [.. tensor.Shape]);

    /// <summary>How many elements there are.</summary>
    public long Length => tensor.Size;

    nint IElements.FirstElement => ((IElements)tensor).FirstElement;

    internal long[] Extents { get; }

    /// <summary>An element of a vector.</summary>
    public ref T this[long i] => ref At(i);

    /// <summary>An element of a matrix.</summary>
    public ref T this[long i, long j] => ref At(i, j);

    /// <summary>An element in three dimensions.</summary>
    public ref T this[long i, long j, long k] => ref At(i, j, k);

    /// <summary>An element in four dimensions.</summary>
    public ref T this[long i, long j, long k, long l] => ref At(i, j, k, l);

    /// <summary>Passes the tensor to a kernel.</summary>
    public static implicit operator Argument(TensorView<T> view)
    {
        ArgumentNullException.ThrowIfNull(view);
        return view.tensor;
    }

    /// <summary>The length of an axis.</summary>
    public long Extent(int axis) => Extents[axis];

    internal unsafe ref T At(params ReadOnlySpan<long> index)
    {
        ArgumentOutOfRangeException.ThrowIfNotEqual(index.Length, Extents.Length);
        Check(heddle_tensor_lend(tensor.Handle, out heddle_layout memory, out LoanHandle loan));
        loan.Dispose();
        var element = (T*)memory.data;
        for (int axis = 0; axis < index.Length; axis++)
        {
            ArgumentOutOfRangeException.ThrowIfGreaterThanOrEqual(
                (ulong)index[axis], (ulong)Extents[axis], nameof(index));
            element += index[axis] * memory.strides[axis];
        }
        return ref *BufferView<T>.OnHost(element);
    }
}

/// <summary>The cells that a scatter sum's lambda adds to.</summary>
/// <param name="cells">What the terms go to when C# itself calls the lambda.</param>
/// <typeparam name="T">float, double, or an integer of 32 or 64 bits.</typeparam>
public sealed class ScatterView<T>(TensorView<T> cells) where T : unmanaged, INumber<T>
{
    /// <summary>Adds to a cell of a vector.</summary>
    public void Add(long i, T term) => cells.At(i) += term;

    /// <summary>Adds to a cell of a matrix.</summary>
    public void Add(long i, long j, T term) => cells.At(i, j) += term;

    /// <summary>Adds to a cell in three dimensions.</summary>
    public void Add(long i, long j, long k, T term) => cells.At(i, j, k) += term;
}
