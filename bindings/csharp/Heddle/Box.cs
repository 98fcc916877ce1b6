using static Heddle.Native;

namespace Heddle;

/// <summary>The indices of a loop, in one to four dimensions. A count converts to it.</summary>
public readonly unsafe struct Box
{
    private const int MostDimensions = 4;

    /// <summary>The indices from zero up to each extent.</summary>
    public Box(params ReadOnlySpan<long> extents)
        : this(Origin[..Math.Min(extents.Length, MostDimensions)], extents)
    {
    }

    private Box(ReadOnlySpan<long> lower, ReadOnlySpan<long> upper)
    {
        ArgumentOutOfRangeException.ThrowIfGreaterThan(upper.Length, MostDimensions);
        var range = new heddle_box { rank = upper.Length };
        lower.CopyTo(new Span<long>(range.lower, MostDimensions));
        upper.CopyTo(new Span<long>(range.upper, MostDimensions));
        Range = range;
    }

    internal heddle_box Range { get; }

    private static ReadOnlySpan<long> Origin => [0, 0, 0, 0];

    /// <summary>The indices from zero up to a count.</summary>
    public static implicit operator Box(long count) => new(count);

    /// <summary>The indices from <paramref name="lower"/> up to, but not including, <paramref name="upper"/>.</summary>
    /// <remarks>It is empty where an upper bound is below its lower one.</remarks>
    public static Box Between(ReadOnlySpan<long> lower, ReadOnlySpan<long> upper)
    {
        ArgumentOutOfRangeException.ThrowIfGreaterThan(upper.Length, MostDimensions);
        ArgumentOutOfRangeException.ThrowIfNotEqual(lower.Length, upper.Length);
        Span<long> ends = stackalloc long[upper.Length];
        for (int d = 0; d < ends.Length; d++)
        {
            ends[d] = Math.Max(lower[d], upper[d]);
        }
        return new(lower, ends);
    }
}

/// <summary>The teams of a launch.</summary>
/// <param name="Box">Their indices.</param>
/// <param name="BlockSize">A GPU's threads for each team. Zero lets Heddle choose.</param>
/// <param name="ScratchBytes">Each team's room for <c>team.scratch</c>.</param>
public readonly record struct Teams(Box Box, int BlockSize = 0, int ScratchBytes = 0);
