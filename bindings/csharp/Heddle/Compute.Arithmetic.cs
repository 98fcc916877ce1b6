using System.Numerics;

namespace Heddle;

public static partial class Compute
{
    /// <summary>The sums <c>a[i] + b[i]</c>, in a new array.</summary>
    /// <exception cref="ArgumentException">The lengths differ.</exception>
    public static T[] Add<T>(ReadOnlySpan<T> a, ReadOnlySpan<T> b, Queue? queue = null)
        where T : unmanaged, IAdditionOperators<T, T, T> => Apply(Op.Add, a, b, queue);

    /// <summary>Sets <c>destination[i] = a[i] + b[i]</c>.</summary>
    /// <exception cref="ArgumentException">The lengths differ.</exception>
    public static void Add<T>(ReadOnlySpan<T> a, ReadOnlySpan<T> b, Span<T> destination, Queue? queue = null)
        where T : unmanaged, IAdditionOperators<T, T, T> => ApplyInto(Op.Add, a, b, destination, queue);

    /// <summary>The sums <c>a[i] + b</c>, in a new array.</summary>
    public static T[] Add<T>(ReadOnlySpan<T> a, T b, Queue? queue = null)
        where T : unmanaged, IAdditionOperators<T, T, T> => Apply(Op.Add, a, b, queue);

    /// <summary>Sets <c>destination[i] = a[i] + b</c>.</summary>
    public static void Add<T>(ReadOnlySpan<T> a, T b, Span<T> destination, Queue? queue = null)
        where T : unmanaged, IAdditionOperators<T, T, T> => ApplyInto(Op.Add, a, b, destination, queue);

    /// <summary>The differences <c>a[i] - b[i]</c>, in a new array.</summary>
    /// <exception cref="ArgumentException">The lengths differ.</exception>
    public static T[] Subtract<T>(ReadOnlySpan<T> a, ReadOnlySpan<T> b, Queue? queue = null)
        where T : unmanaged, ISubtractionOperators<T, T, T> => Apply(Op.Subtract, a, b, queue);

    /// <summary>Sets <c>destination[i] = a[i] - b[i]</c>.</summary>
    /// <exception cref="ArgumentException">The lengths differ.</exception>
    public static void Subtract<T>(ReadOnlySpan<T> a, ReadOnlySpan<T> b, Span<T> destination, Queue? queue = null)
        where T : unmanaged, ISubtractionOperators<T, T, T> => ApplyInto(Op.Subtract, a, b, destination, queue);

    /// <summary>The differences <c>a[i] - b</c>, in a new array.</summary>
    public static T[] Subtract<T>(ReadOnlySpan<T> a, T b, Queue? queue = null)
        where T : unmanaged, ISubtractionOperators<T, T, T> => Apply(Op.Subtract, a, b, queue);

    /// <summary>Sets <c>destination[i] = a[i] - b</c>.</summary>
    public static void Subtract<T>(ReadOnlySpan<T> a, T b, Span<T> destination, Queue? queue = null)
        where T : unmanaged, ISubtractionOperators<T, T, T> => ApplyInto(Op.Subtract, a, b, destination, queue);

    /// <summary>The products <c>a[i] * b[i]</c>, in a new array.</summary>
    /// <exception cref="ArgumentException">The lengths differ.</exception>
    public static T[] Multiply<T>(ReadOnlySpan<T> a, ReadOnlySpan<T> b, Queue? queue = null)
        where T : unmanaged, IMultiplyOperators<T, T, T> => Apply(Op.Multiply, a, b, queue);

    /// <summary>Sets <c>destination[i] = a[i] * b[i]</c>.</summary>
    /// <exception cref="ArgumentException">The lengths differ.</exception>
    public static void Multiply<T>(ReadOnlySpan<T> a, ReadOnlySpan<T> b, Span<T> destination, Queue? queue = null)
        where T : unmanaged, IMultiplyOperators<T, T, T> => ApplyInto(Op.Multiply, a, b, destination, queue);

    /// <summary>The products <c>a[i] * b</c>, in a new array.</summary>
    public static T[] Multiply<T>(ReadOnlySpan<T> a, T b, Queue? queue = null)
        where T : unmanaged, IMultiplyOperators<T, T, T> => Apply(Op.Multiply, a, b, queue);

    /// <summary>Sets <c>destination[i] = a[i] * b</c>.</summary>
    public static void Multiply<T>(ReadOnlySpan<T> a, T b, Span<T> destination, Queue? queue = null)
        where T : unmanaged, IMultiplyOperators<T, T, T> => ApplyInto(Op.Multiply, a, b, destination, queue);

    /// <summary>The quotients <c>a[i] / b[i]</c>, in a new array.</summary>
    /// <exception cref="ArgumentException">The lengths differ.</exception>
    public static T[] Divide<T>(ReadOnlySpan<T> a, ReadOnlySpan<T> b, Queue? queue = null)
        where T : unmanaged, IFloatingPointIeee754<T> => Apply(Op.Divide, a, b, queue);

    /// <summary>Sets <c>destination[i] = a[i] / b[i]</c>.</summary>
    /// <exception cref="ArgumentException">The lengths differ.</exception>
    public static void Divide<T>(ReadOnlySpan<T> a, ReadOnlySpan<T> b, Span<T> destination, Queue? queue = null)
        where T : unmanaged, IFloatingPointIeee754<T> => ApplyInto(Op.Divide, a, b, destination, queue);

    /// <summary>The quotients <c>a[i] / b</c>, in a new array.</summary>
    public static T[] Divide<T>(ReadOnlySpan<T> a, T b, Queue? queue = null)
        where T : unmanaged, IFloatingPointIeee754<T> => Apply(Op.Divide, a, b, queue);

    /// <summary>Sets <c>destination[i] = a[i] / b</c>.</summary>
    public static void Divide<T>(ReadOnlySpan<T> a, T b, Span<T> destination, Queue? queue = null)
        where T : unmanaged, IFloatingPointIeee754<T> => ApplyInto(Op.Divide, a, b, destination, queue);
}
