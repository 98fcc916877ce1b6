using System.Buffers;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static Heddle.Native;

namespace Heddle;

/// <summary>
/// What is passed for one of a kernel's parameters. Numbers, buffers, views and tensors convert to it, and so do
/// arrays, which only <see cref="Compute"/> takes.
/// </summary>
public readonly unsafe struct Argument
{
    // What must stay in place during the call: a handle, a function that pins managed memory, or nothing.
    private readonly object? owner;
    // A small value's bytes, or the address of native elements.
    private readonly long bits;
    private readonly nuint bytes;
    private readonly ArgumentKind kind;
    private readonly DType dtype;

    private Argument(ArgumentKind kind, DType dtype, long length, int size, object? owner, long bits = 0)
    {
        (this.kind, this.dtype, this.owner, this.bits) = (kind, dtype, owner, bits);
        bytes = (nuint)(length * size);
        Length = length;
    }

    internal long Length { get; }

    internal bool HasElements => kind != ArgumentKind.Value;

    /// <summary>A value for a parameter of type <c>bool</c>.</summary>
    public static implicit operator Argument(bool value) => Value(value);

    /// <summary>A value for a parameter of type <c>int8_t</c>.</summary>
    public static implicit operator Argument(sbyte value) => Value(value);

    /// <summary>A value for a parameter of type <c>int16_t</c>.</summary>
    public static implicit operator Argument(short value) => Value(value);

    /// <summary>A value for a parameter of type <c>int32_t</c>.</summary>
    public static implicit operator Argument(int value) => Value(value);

    /// <summary>A value for a parameter of type <c>int64_t</c>.</summary>
    public static implicit operator Argument(long value) => Value(value);

    /// <summary>A value for a parameter of type <c>uint8_t</c>.</summary>
    public static implicit operator Argument(byte value) => Value(value);

    /// <summary>A value for a parameter of type <c>uint16_t</c>.</summary>
    public static implicit operator Argument(ushort value) => Value(value);

    /// <summary>A value for a parameter of type <c>uint32_t</c>.</summary>
    public static implicit operator Argument(uint value) => Value(value);

    /// <summary>A value for a parameter of type <c>uint64_t</c>.</summary>
    public static implicit operator Argument(ulong value) => Value(value);

    /// <summary>A value for a parameter of type <c>float</c>.</summary>
    public static implicit operator Argument(float value) => Value(value);

    /// <summary>A value for a parameter of type <c>double</c>.</summary>
    public static implicit operator Argument(double value) => Value(value);

    /// <summary>A value for a parameter of type <c>hd::complex&lt;double&gt;</c>.</summary>
    public static implicit operator Argument(Complex value) => Value(value);

    /// <summary>A value for a parameter of type <c>hd::complex&lt;float&gt;</c>.</summary>
    public static implicit operator Argument(ComplexF value) => Value(value);

    /// <summary>A tensor. For a pointer, its elements must lie side by side.</summary>
    public static implicit operator Argument(Tensor tensor)
    {
        ArgumentNullException.ThrowIfNull(tensor);
        return new Argument(ArgumentKind.Tensor, tensor.DType, tensor.Size, 0, tensor.Handle);
    }

    /// <summary>An array of any rank, of numbers or of structs without references.</summary>
    public static implicit operator Argument(Array array)
    {
        ArgumentNullException.ThrowIfNull(array);
        Type element = array.GetType().GetElementType()!;
        int size = RuntimeHelpers.SizeOf(element.TypeHandle);
        return new Argument(ArgumentKind.Pointer, DTypes.Of(element), array.LongLength, size, () =>
        {
            var pin = GCHandle.Alloc(array, GCHandleType.Pinned);
            return new MemoryHandle((void*)pin.AddrOfPinnedObject(), pin);
        });
    }

    /// <summary>A copy of a number, or of a struct that is laid out as the kernel's is.</summary>
    public static Argument Value<T>(T value) where T : unmanaged
    {
        if (sizeof(T) > sizeof(long))
        {
            return Managed<T>(ArgumentKind.Value, new[] { value });
        }
        long bits = 0;
        *(T*)&bits = value;
        return new Argument(ArgumentKind.Value, DTypes.Of<T>(), 1, sizeof(T), null, bits);
    }

    /// <summary>Managed elements, which the kernel may read and write.</summary>
    public static Argument Of<T>(Memory<T> elements) where T : unmanaged =>
        Managed<T>(ArgumentKind.Pointer, elements);

    /// <summary>Managed elements, for a parameter that points to const.</summary>
    public static Argument Of<T>(ReadOnlyMemory<T> elements) where T : unmanaged =>
        Managed(ArgumentKind.ConstPointer, elements);

    /// <summary>Managed elements of which the kernel writes every one, so that the old ones aren't uploaded.</summary>
    public static Argument Out<T>(Memory<T> elements) where T : unmanaged =>
        Managed<T>(ArgumentKind.OutPointer, elements);

    /// <inheritdoc cref="Out{T}(Memory{T})"/>
    public static Argument Out<T>(T[] elements) where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(elements);
        return Out(elements.AsMemory());
    }

    internal static Argument OfView<T>(BufferView<T> view) where T : unmanaged =>
        new(ArgumentKind.Pointer, DTypes.Of<T>(), view.Length, sizeof(T), view.Owner, view.Address);

    /// <summary>Elements that the caller has pinned.</summary>
    internal static Argument OfPinned<T>(ArgumentKind kind, T* first, long length) where T : unmanaged =>
        new(kind, DTypes.Of<T>(), length, sizeof(T), null, (nint)first);

    /// <summary>The caller keeps this struct in place, and says if the work is over before the holds are.</summary>
    internal heddle_argument ToNative(Holds holds, bool finishes)
    {
        void* data = HasElements ? (void*)bits : Unsafe.AsPointer(in bits);
        if (owner is NativeHandle handle)
        {
            nint held = holds.Keep(handle);
            data = kind == ArgumentKind.Tensor ? (void*)held : data;
        }
        else if (owner is Func<MemoryHandle> pin)
        {
            data = finishes || !HasElements ? holds.Keep(pin()) : throw new ArgumentException(
                "A launch can't take managed memory, which may move before the kernel runs. " +
                "Copy it into a Buffer, or use Compute.Pipeline.");
        }
        return new heddle_argument { kind = kind, dtype = dtype, data = data, bytes = bytes };
    }

    private static Argument Managed<T>(ArgumentKind kind, ReadOnlyMemory<T> elements) where T : unmanaged =>
        new(kind, DTypes.Of<T>(), elements.Length, sizeof(T), new Func<MemoryHandle>(elements.Pin));
}
