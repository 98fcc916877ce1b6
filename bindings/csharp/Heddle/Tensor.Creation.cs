using static Heddle.Native;

namespace Heddle;

// DType.None asks for the standard's default type.
public sealed unsafe partial class Tensor
{
    /// <summary>A vector that holds a copy of the elements.</summary>
    public static Tensor From<T>(ReadOnlySpan<T> elements, Queue? queue = null) where T : unmanaged =>
        From(elements, [elements.Length], queue);

    /// <summary>A matrix that holds a copy of the elements.</summary>
    public static Tensor From<T>(T[,] elements, Queue? queue = null) where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(elements);
        fixed (T* first = elements)
        {
            return CopyOf(LayoutOf(first, elements.LongLength, [elements.GetLength(0), elements.GetLength(1)]), queue);
        }
    }

    /// <summary>A tensor of this shape that holds a copy of the elements, which are in index order.</summary>
    /// <exception cref="ArgumentException">The shape doesn't have that many elements.</exception>
    public static Tensor From<T>(ReadOnlySpan<T> elements, long[] shape, Queue? queue = null) where T : unmanaged
    {
        fixed (T* first = elements)
        {
            return CopyOf(LayoutOf(first, elements.Length, shape), queue);
        }
    }

    /// <summary>Uninitialised elements.</summary>
    public static Tensor Empty(long[] shape, DType dtype = DType.None, Queue? queue = null) =>
        Make((out made) => heddle_tensor_empty(On(queue), shape, RankOf(shape), dtype, out made));

    /// <summary>Every element is <paramref name="value"/>.</summary>
    public static Tensor Full(long[] shape, Number value, DType dtype = DType.None, Queue? queue = null) =>
        Make((out made) => heddle_tensor_full(On(queue), shape, RankOf(shape), [value.ToNative()], dtype, out made));

    /// <summary>Every element is zero.</summary>
    public static Tensor Zeros(long[] shape, DType dtype = DType.None, Queue? queue = null) =>
        Full(shape, 0.0, dtype, queue);

    /// <summary>Every element is one.</summary>
    public static Tensor Ones(long[] shape, DType dtype = DType.None, Queue? queue = null) =>
        Full(shape, 1.0, dtype, queue);

    /// <summary>From the start up to, but without, the stop. By default the step is one.</summary>
    public static Tensor Arange(
        Number start, Number stop, Number? step = null, DType dtype = DType.None, Queue? queue = null) =>
        Make((out made) => heddle_tensor_arange(
            On(queue), [start.ToNative()], [stop.ToNative()], [(step ?? 1).ToNative()], dtype, out made));

    /// <summary>Evenly spaced values, of which the last is <paramref name="stop"/> unless that is left out.</summary>
    public static Tensor Linspace(
        double start, double stop, long count, bool endpoint = true, DType dtype = DType.None, Queue? queue = null) =>
        Make((out made) => heddle_tensor_linspace(On(queue), start, stop, count, endpoint ? 1 : 0, dtype, out made));

    /// <summary>Ones on the diagonal that is <paramref name="k"/> above the main one, by default square.</summary>
    public static Tensor Eye(
        long rows, long? columns = null, long k = 0, DType dtype = DType.None, Queue? queue = null) =>
        Make((out made) => heddle_tensor_eye(On(queue), rows, columns ?? rows, k, dtype, out made));

    /// <summary>
    /// Random reals or integers in [<paramref name="low"/>, <paramref name="high"/>), by default [0.0, 1.0).
    /// They depend on the seed and the position alone. Integers need an integer <paramref name="dtype"/>.
    /// </summary>
    public static Tensor Uniform(
        long[] shape, ulong seed, Number? low = null, Number? high = null, DType dtype = DType.None,
        Queue? queue = null) => Random(shape, Distribution.Uniform, low ?? 0, high ?? 1.0, seed, dtype, queue);

    /// <summary>Normally distributed numbers, which depend on the seed and the position alone.</summary>
    public static Tensor Normal(
        long[] shape, ulong seed, double mean = 0, double std = 1, DType dtype = DType.None,
        Queue? queue = null) => Random(shape, Distribution.Normal, mean, std, seed, dtype, queue);

    /// <summary>Reads a .npy file.</summary>
    public static Tensor Load(string path, Queue? queue = null)
    {
        ArgumentNullException.ThrowIfNull(path);
        return Make((out made) => heddle_tensor_load(On(queue), path, out made));
    }

    private static QueueHandle On(Queue? queue) => Queue.OrDefault(queue).Handle;

    private static int RankOf(long[] shape) => shape?.Length ?? throw new ArgumentNullException(nameof(shape));

    private static Tensor Random(
        long[] shape, Distribution distribution, Number a, Number b, ulong seed, DType dtype, Queue? queue) =>
        Make((out made) => heddle_tensor_random(
            On(queue), shape, RankOf(shape), distribution, [a.ToNative()], [b.ToNative()], seed, dtype, out made));

    private static Tensor CopyOf(heddle_layout elements, Queue? queue) =>
        Make((out made) => heddle_tensor_copy_from(On(queue), [elements], out made));

    /// <summary>A layout has no length, so this is the only check that the shape stays inside the elements.</summary>
    private static heddle_layout LayoutOf<T>(T* first, long length, long[] shape) where T : unmanaged
    {
        ArgumentOutOfRangeException.ThrowIfGreaterThan(RankOf(shape), HEDDLE_TENSOR_MAX_RANK, nameof(shape));
        var layout = new heddle_layout { data = first, dtype = DTypes.OfNumber<T>(), rank = shape.Length };
        long size = 1;
        for (int axis = shape.Length - 1; axis >= 0; axis--)
        {
            long extent = layout.shape[axis] = shape[axis];
            ArgumentOutOfRangeException.ThrowIfNegative(extent, nameof(shape));
            layout.strides[axis] = size;
            size = long.CreateSaturating(Math.BigMul(size, extent));
        }
        return size == length ? layout : throw new ArgumentException(
            $"The shape [{string.Join(", ", shape)}] doesn't have the {length} elements given.", nameof(shape));
    }
}
