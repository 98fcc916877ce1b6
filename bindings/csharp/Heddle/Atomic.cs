using System.Numerics;

namespace Heddle;

/// <summary>
/// The atomics that <see cref="Interlocked"/> lacks, for elements of 32 or 64 bits. Each gives the old value.
/// </summary>
public static class Atomic
{
    private static readonly Lock OnHost = new();

    /// <summary>Adds. The last bits of a sum of reals depend on the order, unlike those of a scatter sum.</summary>
    public static T Add<T>(ref T element, T value) where T : unmanaged, INumber<T> =>
        Update(ref element, value, (a, b) => a + b);

    /// <summary>Keeps the lesser value. NaN wins.</summary>
    public static T Min<T>(ref T element, T value) where T : unmanaged, INumber<T> => Update(ref element, value, T.Min);

    /// <summary>Keeps the greater value. NaN wins.</summary>
    public static T Max<T>(ref T element, T value) where T : unmanaged, INumber<T> => Update(ref element, value, T.Max);

    private static T Update<T>(ref T element, T value, Func<T, T, T> combine)
    {
        lock (OnHost)
        {
            T old = element;
            element = combine(old, value);
            return old;
        }
    }
}
