using System.Runtime.InteropServices;
using static Heddle.Native;

namespace Heddle;

// Searching and counting.
public sealed unsafe partial class Tensor
{
    // It crosses to C as null.
    private static readonly TensorHandle NoTensor = new();

    /// <summary>
    /// Where each value belongs in this sorted vector: before the elements that equal it, or else after them.
    /// </summary>
    public Tensor SearchSorted(Tensor values, bool afterTies = false) =>
        Make((out made) => heddle_tensor_searchsorted(Handle, Of(values), afterTies ? 1 : 0, out made));

    /// <summary>Whether each element equals some element of <paramref name="among"/>.</summary>
    public Tensor IsIn(Tensor among) => Make((out made) => heddle_tensor_isin(Handle, Of(among), out made));

    /// <summary>The distinct elements in order, whose number it waits for. No two NaNs are equal.</summary>
    public Tensor UniqueValues() => Unique(null, null, null);

    /// <summary><see cref="UniqueValues"/>, and how often each occurs.</summary>
    public (Tensor Values, Tensor Counts) UniqueCounts()
    {
        nint counts = 0;
        return (Unique(null, null, &counts), Owning(counts));
    }

    /// <summary><see cref="UniqueValues"/>, and the position of each element's value among them.</summary>
    public (Tensor Values, Tensor InverseIndices) UniqueInverse()
    {
        nint inverse = 0;
        return (Unique(null, &inverse, null), Owning(inverse));
    }

    /// <summary><see cref="UniqueValues"/>, where each first occurs, and what the other two methods add.</summary>
    public (Tensor Values, Tensor Indices, Tensor InverseIndices, Tensor Counts) UniqueAll()
    {
        nint indices = 0, inverse = 0, counts = 0;
        return (Unique(&indices, &inverse, &counts), Owning(indices), Owning(inverse), Owning(counts));
    }

    /// <summary>
    /// How often each integer from zero up occurs in this vector, or the sum of its weights. It waits for the greatest,
    /// since the result has one more element than that, or <paramref name="minLength"/>.
    /// </summary>
    public Tensor BinCount(Tensor? weights = null, long minLength = 0) =>
        Make((out made) => heddle_tensor_bincount(Handle, weights?.Handle ?? NoTensor, minLength, out made));

    /// <summary>
    /// How many elements lie between each two neighbours of <paramref name="edges"/>, or the sum of their weights.
    /// The edges never fall, and the last bin has both of its own.
    /// </summary>
    public Tensor Histogram(Tensor edges, Tensor? weights = null) => Histogram(edges, weights, isEven: false);

    /// <summary>The same for bins of one width, which are quicker to find.</summary>
    public Tensor Histogram(long bins, double low, double high, Tensor? weights = null)
    {
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(bins);
        if (!(low < high && double.IsFinite(high - low)))
        {
            throw new ArgumentException($"A histogram's range must be finite and rise, but is {low} to {high}.");
        }
        using Queue own = GetQueue();
        using Tensor edges = Linspace(low, high, checked(bins + 1), queue: own);
        return Histogram(edges, weights, isEven: true);
    }

    private static Tensor Owning(nint made)
    {
        var owner = new TensorHandle();
        Marshal.InitHandle(owner, made);
        return Weighed(new Tensor(owner));
    }

    private Tensor Unique(nint* indices, nint* inverse, nint* counts) =>
        Make((out made) => heddle_tensor_unique(Handle, indices, inverse, counts, out made));

    private Tensor Histogram(Tensor edges, Tensor? weights, bool isEven) => Make((out made) =>
        heddle_tensor_histogram(Handle, Of(edges), weights?.Handle ?? NoTensor, isEven ? 1 : 0, out made));
}
