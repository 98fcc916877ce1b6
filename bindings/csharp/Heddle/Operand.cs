using System.Numerics;
using static Heddle.Native;

namespace Heddle;

// C# finds a conversion ambiguous for each unsigned type that it isn't given, and doesn't chain two of them.

/// <summary>A plain number, which takes on the type of the tensors beside it.</summary>
public readonly struct Number
{
    private readonly DType dtype;
    private readonly long integer;
    private readonly double real;

    private Number(DType dtype, long integer, double real = 0) =>
        (this.dtype, this.integer, this.real) = (dtype, integer, real);

    /// <summary>A truth value.</summary>
    public static implicit operator Number(bool value) => new(DType.Bool, value ? 1 : 0);

    /// <summary>An integer.</summary>
    public static implicit operator Number(int value) => new(DType.Int64, value);

    /// <summary>An integer.</summary>
    public static implicit operator Number(long value) => new(DType.Int64, value);

    /// <summary>An integer.</summary>
    public static implicit operator Number(byte value) => new(DType.Int64, value);

    /// <summary>An integer.</summary>
    public static implicit operator Number(ushort value) => new(DType.Int64, value);

    /// <summary>An integer.</summary>
    public static implicit operator Number(uint value) => new(DType.Int64, value);

    /// <summary>An integer.</summary>
    public static implicit operator Number(ulong value) => new(DType.UInt64, (long)value);

    /// <summary>A real number.</summary>
    public static implicit operator Number(double value) => new(DType.Float64, 0, value);

    /// <summary>A complex number.</summary>
    public static implicit operator Number(Complex value) =>
        new(DType.Complex128, BitConverter.DoubleToInt64Bits(value.Imaginary), value.Real);

    /// <summary>A complex number.</summary>
    public static implicit operator Number(ComplexF value) => (Complex)value;

    internal heddle_number ToNative() =>
        new() { dtype = dtype == DType.None ? DType.Int64 : dtype, integer = integer, real = real };
}

/// <summary>A tensor or a <see cref="Number"/>, as an argument.</summary>
public readonly struct Operand
{
    private readonly Tensor? tensor;
    private readonly Number number;

    private Operand(Number number, Tensor? tensor = null) => (this.number, this.tensor) = (number, tensor);

    /// <summary>A tensor.</summary>
    public static implicit operator Operand(Tensor tensor) =>
        new(default, tensor ?? throw new ArgumentNullException(nameof(tensor)));

    /// <summary>A number.</summary>
    public static implicit operator Operand(Number value) => new(value);

    /// <summary>A truth value.</summary>
    public static implicit operator Operand(bool value) => new(value);

    /// <summary>An integer.</summary>
    public static implicit operator Operand(int value) => new(value);

    /// <summary>An integer.</summary>
    public static implicit operator Operand(long value) => new(value);

    /// <summary>An integer.</summary>
    public static implicit operator Operand(byte value) => new(value);

    /// <summary>An integer.</summary>
    public static implicit operator Operand(ushort value) => new(value);

    /// <summary>An integer.</summary>
    public static implicit operator Operand(uint value) => new(value);

    /// <summary>An integer.</summary>
    public static implicit operator Operand(ulong value) => new(value);

    /// <summary>A real number.</summary>
    public static implicit operator Operand(double value) => new(value);

    /// <summary>A complex number.</summary>
    public static implicit operator Operand(Complex value) => new(value);

    /// <summary>A complex number.</summary>
    public static implicit operator Operand(ComplexF value) => new(value);

    internal heddle_operand ToNative(Holds holds) =>
        new() { tensor = tensor is null ? 0 : holds.Keep(tensor.Handle), number = number.ToNative() };
}
