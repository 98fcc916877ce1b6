using static Heddle.Native;

namespace Heddle;

/// <summary>
/// Takes arrays and spans through a device and back in one call. Pieces are uploaded, computed and downloaded at the
/// same time, so the data may be larger than the device's memory. Every call has finished on return.
/// </summary>
/// <remarks>
/// The parameter <c>queue</c> takes a <see cref="Queue"/> or a <see cref="Device"/>, and null means
/// <see cref="Device.Default"/>. A destination may be one of the inputs.
/// </remarks>
public static unsafe partial class Compute
{
    /// <summary>An operation of one operand, such as <see cref="Op.Sqrt"/>, into a new array of that type.</summary>
    public static T[] Apply<T>(Op op, ReadOnlySpan<T> x, Queue? queue = null) where T : unmanaged
    {
        T[] result = Lengths.NewArray<T>(x.Length);
        ApplyInto<T, T>(op, x, result, queue);
        return result;
    }

    /// <summary>An operation of two operands, such as <see cref="Op.Pow"/>, into a new array of that type.</summary>
    /// <exception cref="ArgumentException">The lengths differ.</exception>
    public static T[] Apply<T>(Op op, ReadOnlySpan<T> a, ReadOnlySpan<T> b, Queue? queue = null) where T : unmanaged
    {
        T[] result = Lengths.NewArray<T>(a.Length);
        ApplyInto<T, T>(op, a, b, result, queue);
        return result;
    }

    /// <summary>An operation of elements and a number, into a new array of that type.</summary>
    public static T[] Apply<T>(Op op, ReadOnlySpan<T> a, T b, Queue? queue = null) where T : unmanaged
    {
        T[] result = Lengths.NewArray<T>(a.Length);
        ApplyInto<T, T>(op, a, b, result, queue);
        return result;
    }

    /// <summary>An operation of one operand, such as <see cref="Op.IsNaN"/>, into existing elements.</summary>
    /// <exception cref="ArgumentException">The lengths differ.</exception>
    public static void ApplyInto<T, TResult>(Op op, ReadOnlySpan<T> x, Span<TResult> destination, Queue? queue = null)
        where T : unmanaged where TResult : unmanaged
    {
        Lengths.RequireSame(x.Length, destination.Length);
        fixed (T* first = x)
        {
            Pipe(op, queue, destination, Numbers(ArgumentKind.ConstPointer, first, x.Length));
        }
    }

    /// <summary>An operation of two operands, such as <see cref="Op.Less"/>, into existing elements.</summary>
    /// <exception cref="ArgumentException">The lengths differ.</exception>
    public static void ApplyInto<T, TResult>(
        Op op, ReadOnlySpan<T> a, ReadOnlySpan<T> b, Span<TResult> destination, Queue? queue = null)
        where T : unmanaged where TResult : unmanaged
    {
        Lengths.RequireSame(a.Length, b.Length);
        Lengths.RequireSame(a.Length, destination.Length);
        fixed (T* left = a, right = b)
        {
            Pipe(op, queue, destination,
                Numbers(ArgumentKind.ConstPointer, left, a.Length),
                Numbers(ArgumentKind.ConstPointer, right, b.Length));
        }
    }

    /// <summary>An operation of elements and a number, into existing elements.</summary>
    /// <exception cref="ArgumentException">The lengths differ.</exception>
    public static void ApplyInto<T, TResult>(
        Op op, ReadOnlySpan<T> a, T b, Span<TResult> destination, Queue? queue = null)
        where T : unmanaged where TResult : unmanaged
    {
        Lengths.RequireSame(a.Length, destination.Length);
        fixed (T* left = a)
        {
            Pipe(op, queue, destination,
                Numbers(ArgumentKind.ConstPointer, left, a.Length), Numbers(ArgumentKind.Value, &b, 1));
        }
    }

    /// <summary>Runs a kernel once for each element of its arrays, on the default device.</summary>
    /// <param name="kernel">A loop in which index <c>i</c> uses only element <c>i</c> of each array.</param>
    /// <param name="arguments">Values, and arrays of one length. Those that aren't const are written back.</param>
    /// <exception cref="ArgumentException">The lengths differ, or there is no array.</exception>
    public static void Pipeline(Kernel kernel, params ReadOnlySpan<Argument> arguments) =>
        Pipeline(null, kernel, arguments);

    /// <summary>Runs a kernel once for each element of its arrays, on a queue or device.</summary>
    /// <param name="queue">Where it runs.</param>
    /// <param name="kernel">A loop in which index <c>i</c> uses only element <c>i</c> of each array.</param>
    /// <param name="arguments">Values, and arrays of one length. Those that aren't const are written back.</param>
    /// <exception cref="ArgumentException">The lengths differ, or there is no array.</exception>
    public static void Pipeline(Queue? queue, Kernel kernel, params ReadOnlySpan<Argument> arguments)
    {
        ArgumentNullException.ThrowIfNull(kernel);
        long length = -1;
        foreach (Argument each in arguments)
        {
            if (each.HasElements)
            {
                length = length < 0 ? each.Length : length;
                Lengths.RequireSame(length, each.Length, "the first array's", "another's");
            }
        }
        if (length < 0)
        {
            throw new ArgumentException("There is no array to run over.", nameof(arguments));
        }
        kernel.Run(Queue.OrDefault(queue), new Kernel.Pipeline(length), arguments);
    }

    /// <summary>Runs a kernel of the form <c>const T* x, TResult* y</c> over spans. It writes every result.</summary>
    /// <exception cref="ArgumentException">The lengths differ.</exception>
    public static void Transform<T, TResult>(
        Kernel kernel, ReadOnlySpan<T> source, Span<TResult> destination, Queue? queue = null)
        where T : unmanaged where TResult : unmanaged
    {
        fixed (T* from = source)
        fixed (TResult* to = destination)
        {
            Pipeline(queue, kernel,
                Argument.OfPinned(ArgumentKind.ConstPointer, from, source.Length),
                Argument.OfPinned(ArgumentKind.OutPointer, to, destination.Length));
        }
    }

    /// <summary>Runs a kernel of the form <c>const TA* a, const TB* b, TResult* c</c> over spans.</summary>
    /// <exception cref="ArgumentException">The lengths differ.</exception>
    public static void Transform<TA, TB, TResult>(
        Kernel kernel, ReadOnlySpan<TA> a, ReadOnlySpan<TB> b, Span<TResult> destination, Queue? queue = null)
        where TA : unmanaged where TB : unmanaged where TResult : unmanaged
    {
        fixed (TA* left = a)
        fixed (TB* right = b)
        fixed (TResult* to = destination)
        {
            Pipeline(queue, kernel,
                Argument.OfPinned(ArgumentKind.ConstPointer, left, a.Length),
                Argument.OfPinned(ArgumentKind.ConstPointer, right, b.Length),
                Argument.OfPinned(ArgumentKind.OutPointer, to, destination.Length));
        }
    }

    private static heddle_argument Numbers<T>(ArgumentKind kind, T* first, long length) where T : unmanaged =>
        new() { kind = kind, dtype = DTypes.OfNumber<T>(), data = first, bytes = (nuint)(length * sizeof(T)) };

    private static void Pipe<T>(Op op, Queue? queue, Span<T> destination, params ReadOnlySpan<heddle_argument> operands)
        where T : unmanaged
    {
        fixed (T* to = destination)
        {
            heddle_argument[] all = [.. operands, Numbers(ArgumentKind.OutPointer, to, destination.Length)];
            Check(heddle_op_pipeline(op, Queue.OrDefault(queue).Handle, destination.Length, all, (nuint)all.Length));
        }
    }
}
