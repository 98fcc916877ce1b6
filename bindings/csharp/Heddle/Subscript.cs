using System.Collections;
using System.Runtime.CompilerServices;
using static Heddle.Native;

namespace Heddle;

/// <summary>
/// One entry between a tensor's brackets: an integer, an <see cref="Index"/>, a <see cref="Range"/>, a tensor of
/// integers, a mask, or one of the members here. As in NumPy, negative numbers count from the end, and ranges are
/// clamped.
/// </summary>
public readonly struct Subscript
{
    private readonly heddle_subscript entry;
    private readonly Tensor? tensor;

    private Subscript(SubscriptKind kind, long start = 0, long stop = 0, long step = 0, Tensor? tensor = null)
    {
        entry = new heddle_subscript { kind = kind, start = start, stop = stop, step = step };
        this.tensor = tensor;
    }

    /// <summary>A new axis of length one.</summary>
    public static Subscript NewAxis => new(SubscriptKind.NewAxis);

    /// <summary>All the axes that no other subscript takes.</summary>
    public static Subscript Ellipsis => new(SubscriptKind.Ellipsis);

    /// <summary>One position, whose axis is dropped.</summary>
    public static implicit operator Subscript(long index) => new(SubscriptKind.Integer, index);

    /// <summary>One position, such as <c>^1</c>, whose axis is dropped.</summary>
    public static implicit operator Subscript(Index index) => Position(index);

    /// <summary>A part of an axis, such as <c>1..^1</c>.</summary>
    public static implicit operator Subscript(Range range) => Slice(Position(range.Start), Position(range.End));

    /// <summary>Positions, or a mask. The result is then a copy.</summary>
    public static implicit operator Subscript(Tensor tensor) =>
        new(SubscriptKind.Tensor, tensor: tensor ?? throw new ArgumentNullException(nameof(tensor)));

    /// <summary>A part of an axis. A bound that is left out is the end that the step starts from, or runs to.</summary>
    public static Subscript Slice(long? start = null, long? stop = null, long step = 1)
    {
        (long from, long to) = step < 0 ? (long.MaxValue, long.MinValue) : (long.MinValue, long.MaxValue);
        return new Subscript(SubscriptKind.Slice, start ?? from, stop ?? to, step);
    }

    internal heddle_subscript ToNative(Holds holds) =>
        entry with { tensor = tensor is null ? 0 : holds.Keep(tensor.Handle) };

    // ^0 is the end, which no negative number can say.
    private static long Position(Index index) =>
        !index.IsFromEnd ? index.Value : index.Value == 0 ? long.MaxValue : -index.Value;
}

/// <summary>One axis, or a list such as <c>[0, -1]</c>. The default value stands for all of them.</summary>
[CollectionBuilder(typeof(Axes), nameof(Create))]
public readonly struct Axes : IEnumerable<long>
{
    private Axes(long[] listed) => Listed = listed;

    internal long[]? Listed { get; }

    internal int Count => Listed?.Length ?? HEDDLE_ALL_AXES;

    /// <summary>One axis. A negative one counts from the end.</summary>
    public static implicit operator Axes(long axis) => new([axis]);

    /// <summary>These axes. An empty list is no axis at all.</summary>
    public static Axes Create(ReadOnlySpan<long> axes) => new(axes.ToArray());

    /// <summary>The axes that were listed.</summary>
    public IEnumerator<long> GetEnumerator() => (Listed ?? []).AsEnumerable().GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    internal static int CountPairs(Axes first, Axes second) =>
        first.Listed is not null && first.Count == second.Count
        ? first.Count
        : throw new ArgumentException(
            $"The axes go in pairs, so list as many of each, not [{string.Join(", ", first)}] and " +
            $"[{string.Join(", ", second)}].");
}
