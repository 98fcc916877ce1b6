using System.Numerics;
using System.Runtime.CompilerServices;

namespace Heddle;

/// <summary>Checks of the lengths that C# knows and the C interface doesn't.</summary>
internal static class Lengths
{
    internal static void RequireSame(
        long a,
        long b,
        [CallerArgumentExpression(nameof(a))] string first = "",
        [CallerArgumentExpression(nameof(b))] string second = "")
    {
        if (a != b)
        {
            throw new ArgumentException($"The lengths differ: {first} is {a}, but {second} is {b}.");
        }
    }

    /// <summary>A count of elements that a span or an array must hold.</summary>
    internal static int Managed(long length) => length <= Array.MaxLength
        ? (int)length
        : throw new ArgumentException($"{length} elements don't fit in an array or a span. Take them in parts.");

    internal static T[] NewArray<T>(long length) => GC.AllocateUninitializedArray<T>(Managed(length));
}

/// <summary>Heddle's element types for those of C#.</summary>
internal static class DTypes
{
    /// <summary><see cref="DType.None"/> stands for a struct. An enum counts as its integer.</summary>
    internal static DType Of(Type type) => Type.GetTypeCode(type) switch
    {
        TypeCode.Boolean => DType.Bool,
        TypeCode.SByte => DType.Int8,
        TypeCode.Int16 => DType.Int16,
        TypeCode.Int32 => DType.Int32,
        TypeCode.Int64 => DType.Int64,
        TypeCode.Byte => DType.UInt8,
        TypeCode.UInt16 or TypeCode.Char => DType.UInt16,
        TypeCode.UInt32 => DType.UInt32,
        TypeCode.UInt64 => DType.UInt64,
        TypeCode.Single => DType.Float32,
        TypeCode.Double => DType.Float64,
        _ when type == typeof(Half) => DType.Float16,
        _ when type == typeof(BFloat16) => DType.BFloat16,
        _ when type == typeof(ComplexF) => DType.Complex64,
        _ when type == typeof(Complex) => DType.Complex128,
        _ when type == typeof(nint) => DType.Int64,
        _ when type == typeof(nuint) => DType.UInt64,
        _ => DType.None,
    };

    internal static DType Of<T>() where T : unmanaged => Cached<T>.Value;

    /// <summary>The same, where a struct won't do.</summary>
    internal static DType OfNumber<T>() where T : unmanaged => Of<T>() != DType.None
        ? Of<T>()
        : throw new HeddleException(
            ErrorCode.TypeMismatch,
            $"heddle: can't compute with elements of type {typeof(T)}.\n" +
            "Use bool, an integer of up to 64 bits, Half, BFloat16, float, double, ComplexF or Complex.");

    internal static unsafe string Name(DType dtype) => Native.Text(Native.heddle_dtype_name(dtype));

    private static class Cached<T>
    {
        internal static readonly DType Value = Of(typeof(T));
    }
}
