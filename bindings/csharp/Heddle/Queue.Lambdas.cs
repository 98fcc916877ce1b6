using System.Numerics;
using System.Runtime.CompilerServices;
using Heddle.Translation;

namespace Heddle;

// Kernels that are lambdas. Their indices have the type of the counts.
public sealed partial class Queue
{
    /// <summary>Adds a loop over [0, <paramref name="count"/>), whose iterations are independent.</summary>
    /// <param name="count">How many indices there are.</param>
    /// <param name="body">It may capture numbers, structs, buffers and tensors' views, and call other methods.</param>
    /// <exception cref="HeddleException">The lambda can't be translated. The message gives the line.</exception>
    /// <remarks>A <c>checked</c> overflow in the lambda fails the queue's next wait.</remarks>
    public void For<TIndex>(TIndex count, Action<TIndex> body) where TIndex : IBinaryInteger<TIndex> =>
        Lambda.Run(this, body, Use.Loop, new Kernel.Loop(long.CreateChecked(count)));

    /// <summary>Adds a loop of two dimensions. The last is the fastest.</summary>
    public void For<TIndex>(TIndex rows, TIndex columns, Action<TIndex, TIndex> body)
        where TIndex : IBinaryInteger<TIndex> => For(BoxOf(rows, columns), 2, body);

    /// <summary>Adds a loop of three dimensions. The last is the fastest.</summary>
    public void For<TIndex>(TIndex layers, TIndex rows, TIndex columns, Action<TIndex, TIndex, TIndex> body)
        where TIndex : IBinaryInteger<TIndex> => For(BoxOf(layers, rows, columns), 3, body);

    /// <summary>Adds a loop over a box of one dimension.</summary>
    public void For(Box box, Action<long> body) => For(box, 1, body);

    /// <summary>Adds a loop over a box of two dimensions.</summary>
    public void For(Box box, Action<long, long> body) => For(box, 2, body);

    /// <summary>Adds a loop over a box of three dimensions.</summary>
    public void For(Box box, Action<long, long, long> body) => For(box, 3, body);

    /// <summary>Adds up what the lambda gives for each index, in the same order on every device, and waits.</summary>
    /// <exception cref="OverflowException">
    /// A sum of integers, which is made in 64 bits, doesn't fit their type.
    /// </exception>
    public T Sum<TIndex, T>(TIndex count, Func<TIndex, T> term)
        where TIndex : IBinaryInteger<TIndex> where T : unmanaged, INumberBase<T> =>
        ItemOf<T>(Reduce(Reduction.Sum, count, term));

    /// <summary>The same in two dimensions.</summary>
    public T Sum<TIndex, T>(TIndex rows, TIndex columns, Func<TIndex, TIndex, T> term)
        where TIndex : IBinaryInteger<TIndex> where T : unmanaged, INumberBase<T> =>
        ItemOf<T>(Reduce<T>(Reduction.Sum, BoxOf(rows, columns), 2, term));

    /// <summary>The same for complex numbers of floats.</summary>
    public ComplexF Sum<TIndex>(TIndex count, Func<TIndex, ComplexF> term) where TIndex : IBinaryInteger<TIndex> =>
        (ComplexF)ItemOf<Complex>(Reduce(Reduction.Sum, count, term));

    /// <summary>The same for complex numbers of floats, in two dimensions.</summary>
    public ComplexF Sum<TIndex>(TIndex rows, TIndex columns, Func<TIndex, TIndex, ComplexF> term)
        where TIndex : IBinaryInteger<TIndex> =>
        (ComplexF)ItemOf<Complex>(Reduce<ComplexF>(Reduction.Sum, BoxOf(rows, columns), 2, term));

    /// <summary>
    /// Combines what the lambda gives for each index, into a tensor of no dimensions. It doesn't wait.
    /// </summary>
    public Tensor Reduce<TIndex, T>(Reduction how, TIndex count, Func<TIndex, T> term)
        where TIndex : IBinaryInteger<TIndex> where T : unmanaged => Reduce<T>(how, BoxOf(count), 1, term);

    /// <summary>The same over a box of two dimensions.</summary>
    public Tensor Reduce<T>(Reduction how, Box box, Func<long, long, T> term) where T : unmanaged =>
        Reduce<T>(how, box, 2, term);

    /// <summary>The same over a box of three dimensions.</summary>
    public Tensor Reduce<T>(Reduction how, Box box, Func<long, long, long, T> term) where T : unmanaged =>
        Reduce<T>(how, box, 3, term);

    /// <summary>
    /// Adds a loop whose iterations add to any cells, with a result that doesn't depend on their order.
    /// </summary>
    /// <param name="count">How many indices there are.</param>
    /// <param name="cells">The terms are added to what they hold.</param>
    /// <param name="body">It takes an index and the cells.</param>
    /// <param name="largestTerm">For reals, which are added in fixed point: a bound on the size of a term.</param>
    public void ScatterSum<TIndex, T>(
        TIndex count, TensorView<T> cells, Action<TIndex, ScatterView<T>> body, double largestTerm = double.NaN)
        where TIndex : IBinaryInteger<TIndex> where T : unmanaged, INumber<T> =>
        Lambda.Run(this, body, Use.ScatterSum, new Kernel.Scatterer(BoxOf(count), largestTerm), cells);

    /// <summary>The same, into a buffer.</summary>
    public void ScatterSum<TIndex, T>(
        TIndex count, BufferView<T> cells, Action<TIndex, ScatterView<T>> body, double largestTerm = double.NaN)
        where TIndex : IBinaryInteger<TIndex> where T : unmanaged, INumber<T> =>
        Lambda.Run(this, body, Use.ScatterSum, new Kernel.Scatterer(BoxOf(count), largestTerm), cells);

    private static Box BoxOf<TIndex>(params ReadOnlySpan<TIndex> counts) where TIndex : IBinaryInteger<TIndex>
    {
        Span<long> extents = stackalloc long[counts.Length];
        for (int k = 0; k < counts.Length; k++)
        {
            extents[k] = long.CreateChecked(counts[k]);
        }
        return new Box(extents);
    }

    private static T ItemOf<T>(Tensor result) where T : INumberBase<T>
    {
        using (result)
        {
            return result.Item<T>();
        }
    }

    private static Box OfRank(Box box, int rank) => box.Range.rank == rank
        ? box
        : throw new ArgumentException($"The box has {box.Range.rank} dimensions, but the lambda takes {rank} indices.");

    private void For(Box box, int rank, Delegate body) =>
        Lambda.Run(this, body, Use.Loop, new Kernel.BoxLoop(OfRank(box, rank)));

    private Tensor Reduce<T>(Reduction how, Box box, int rank, Delegate term) where T : unmanaged
    {
        DTypes.OfNumber<T>();
        StrongBox<TensorHandle> result = new();
        Lambda.Run(this, term, Use.Reduction, new Kernel.Reducer(OfRank(box, rank), how, result));
        return new Tensor(result.Value!);
    }
}
