using System.Collections.Immutable;
using System.Numerics;
using static Heddle.Native;

namespace Heddle;

/// <summary>
/// Elements whose type, shape and strides are known at run time. Names, broadcasting and promotion follow the Python
/// array API standard. Element-wise steps are fused into one kernel, with results as if each had run at once.
/// </summary>
/// <remarks>
/// A tensor belongs to a queue, on which all work on it runs. Where a method takes a queue, a device will do, and null
/// means <see cref="Device.Default"/>. Every operation gives a new object: see <see cref="Scope(Func{Tensor})"/>.
/// </remarks>
public sealed unsafe partial class Tensor : IDisposable
{
    [ThreadStatic]
    private static List<Tensor>? scoped;

    private readonly TensorHandle handle;

    internal Tensor(TensorHandle handle)
    {
        this.handle = handle;
        Check(heddle_tensor_get_info(handle, out heddle_tensor_info info));
        (Device, DType, Size) = (Device.Of(info.device), info.dtype, info.size);
        Shape = [.. new ReadOnlySpan<long>(info.shape, info.rank)];
        scoped?.Add(this);
    }

    private delegate ErrorCode Maker(out TensorHandle result);

    /// <summary>The device that holds the elements.</summary>
    public Device Device { get; }

    /// <summary>The type of the elements.</summary>
    public DType DType { get; }

    /// <summary>The length of each axis. The last is the fastest.</summary>
    public ImmutableArray<long> Shape { get; }

    /// <summary>How many axes there are.</summary>
    public int Rank => Shape.Length;

    /// <summary>How many elements there are.</summary>
    public long Size { get; }

    internal TensorHandle Handle =>
        Live(handle, nameof(Tensor), "The Tensor was disposed, perhaps by the Tensor.Scope that it was made in.");

    /// <summary>
    /// Calls <paramref name="body"/>, and then disposes every tensor that it made on this thread, except its result.
    /// That frees an expression's intermediate tensors at once, where they would otherwise wait for the collector.
    /// </summary>
    public static Tensor Scope(Func<Tensor> body)
    {
        ArgumentNullException.ThrowIfNull(body);
        List<Tensor>? outer = scoped;
        List<Tensor> made = scoped = [];
        try
        {
            Tensor result = body();
            if (made.Remove(result))
            {
                outer?.Add(result);
            }
            return result;
        }
        finally
        {
            scoped = outer;
            made.ForEach(each => each.Dispose());
        }
    }

    /// <summary>Calls <paramref name="body"/>, and then disposes every tensor that it made on this thread.</summary>
    public static void Scope(Action body)
    {
        ArgumentNullException.ThrowIfNull(body);
        _ = Scope(() =>
        {
            body();
            return null!;
        });
    }

    /// <summary>The type that two types promote to.</summary>
    public static DType ResultType(DType a, DType b)
    {
        Check(heddle_result_type(a, b, out DType result));
        return result;
    }

    /// <summary>The tensor's queue, as a new object to dispose.</summary>
    public Queue GetQueue()
    {
        Check(heddle_tensor_get_queue(Handle, out QueueHandle queue));
        return new Queue(Device, queue);
    }

    /// <summary>Adds the steps that are waiting to be fused to the queue now. No result depends on this.</summary>
    public void Evaluate() => CheckAllocating(() => heddle_tensor_evaluate(Handle));

    /// <summary>Copies the elements in index order, and has finished on return.</summary>
    /// <typeparam name="T">Exactly the tensor's type. <see cref="AsType"/> converts.</typeparam>
    /// <exception cref="ArgumentException">The lengths differ.</exception>
    public void CopyTo<T>(Span<T> destination) where T : unmanaged
    {
        RequireType<T>();
        Lengths.RequireSame(Size, destination.Length);
        fixed (T* pinned = destination)
        {
            T* to = pinned;
            CheckAllocating(() => heddle_tensor_copy_to(Handle, to, (nuint)(Size * sizeof(T))));
        }
    }

    /// <summary>The elements in index order, in a new array.</summary>
    /// <typeparam name="T">Exactly the tensor's type. <see cref="AsType"/> converts.</typeparam>
    public T[] ToArray<T>() where T : unmanaged
    {
        T[] elements = Lengths.NewArray<T>(Size);
        CopyTo<T>(elements);
        return elements;
    }

    /// <summary>The value of a tensor of one element, converted to any type of number.</summary>
    /// <exception cref="OverflowException">
    /// That type can't hold the value, as a real type can't if there is an imaginary part.
    /// </exception>
    public T Item<T>() where T : INumberBase<T>
    {
        heddle_number value = default;
        CheckAllocating(() => heddle_tensor_item(Handle, out value));
        return value.dtype switch
        {
            DType.Complex128 => FromParts<T>(value.real, BitConverter.Int64BitsToDouble(value.integer)),
            DType.Float64 => T.CreateChecked(value.real),
            DType.UInt64 => T.CreateChecked((ulong)value.integer),
            _ => T.CreateChecked(value.integer),
        };
    }

    /// <summary>Whether a tensor of one element is true, or other than zero.</summary>
    public bool IsTrue() => Item<Complex>() != Complex.Zero;

    /// <summary>A copy on any queue or device, or by default on the tensor's own queue.</summary>
    public Tensor Clone(Queue? queue = null)
    {
        using Queue? own = queue is null ? GetQueue() : null;
        return Make((out made) => heddle_tensor_clone(Handle, (queue ?? own)!.Handle, out made));
    }

    /// <summary>Writes a .npy file, whole or not at all.</summary>
    public void Save(string path)
    {
        ArgumentNullException.ThrowIfNull(path);
        CheckAllocating(() => heddle_tensor_save(Handle, path));
    }

    /// <summary>Ends this use of the elements. Views, results and queued work that need them keep them.</summary>
    public void Dispose() => handle.Dispose();

    private static T FromParts<T>(double real, double imaginary) where T : INumberBase<T> =>
        new Complex(real, imaginary) is T whole ? whole
        : imaginary == 0 ? T.CreateChecked(real)
        : throw new OverflowException($"{typeof(T).Name} can't hold an imaginary part. Use Item<Complex>().");

    private static Tensor MakeView(Maker make)
    {
        TensorHandle made = null!;
        CheckAllocating(() => make(out made));
        return new Tensor(made);
    }

    /// <summary>For a result that has, or will have, memory of its own.</summary>
    private static Tensor Make(Maker make) => Weighed(MakeView(make));

    private static Tensor Weighed(Tensor made)
    {
        // A tensor that is never computed may be vast.
        const long MostElementsWeighed = 1L << 36;
        made.Handle.Weigh(Math.Min(made.Size, MostElementsWeighed) * (long)heddle_dtype_size(made.DType));
        return made;
    }

    private void RequireType<T>() where T : unmanaged
    {
        if (DTypes.OfNumber<T>() != DType)
        {
            throw new HeddleException(
                ErrorCode.TypeMismatch,
                $"heddle: the tensor holds {DTypes.Name(DType)}, not {DTypes.Name(DTypes.Of<T>())}.\n" +
                "Convert it with AsType first.");
        }
    }
}
