namespace Heddle.Tests;

/// <summary>The wrappers for products, copies, searches and counts pass each argument where it belongs.</summary>
public static class StandardTests
{
    public static void Products(Queue queue) => Tensor.Scope(() =>
    {
        Tensor x = Matrix(queue);
        Has(x.CumulativeProd(1, includeInitial: true), [2, 4], [1, 3, 3, 6, 1, 0, 0, 0]);
        Has(x.Diff(n: 2), [2, 1], [3, -6]);
        Has(Tensor.TensorDot(x, x), [], [55]);
        Has(Tensor.TensorDot(x, x.Transpose(), 1), [2, 2], [14, 13, 13, 41]);
        Has(Tensor.TensorDot(x, x.Transpose(), [0, 1], [1, 0]), [], [55]);
        Has(Tensor.VecDot(x, x, axis: -2), [3], [9, 26, 20]);
        Throws<ArgumentException>(() => Tensor.TensorDot(x, x, [0, 1], [0]), "pairs");
    });

    public static void Copies(Queue queue) => Tensor.Scope(() =>
    {
        Tensor x = Matrix(queue);
        Has(x.ExpandDims(0).MoveAxis(0, -1), [2, 3, 1], [3, 1, 2, 0, 5, 4]);
        Has(x.Roll(-1, axis: 1), [2, 3], [1, 2, 3, 5, 4, 0]);
        Has(x[0].Repeat(2, axis: 0), [6], [3, 3, 1, 1, 2, 2]);
        Has(x.Repeat(Tensor.From([0, 1], queue), axis: 0), [1, 3], [0, 5, 4]);
        Has(x[0].Tile(2, 1), [2, 3], [3, 1, 2, 3, 1, 2]);
        Has(x.Tril(), [2, 3], [3, 0, 0, 0, 5, 0]);
        Has(x.Triu(1), [2, 3], [0, 1, 2, 0, 0, 4]);
        Throws<ArgumentException>(() => x.MoveAxis(default, default), "pairs");
    });

    public static void SearchesAndCounts(Queue queue) => Tensor.Scope(() =>
    {
        Tensor x = Tensor.From([3, 1, 3, 0], queue), weights = Tensor.From([1.0, 2, 4, 8], queue);
        Has(x.Sort().SearchSorted(x, afterTies: true), [4], [4, 2, 4, 1]);
        Has(x.IsIn(x[2..]), [4], [1, 0, 1, 1]);
        var (values, indices, inverse, counts) = x.UniqueAll();
        Array.ForEach([values, x.UniqueValues()], each => Has(each, [3], [0, 1, 3]));
        Has(indices, [3], [3, 1, 0]);
        Array.ForEach([inverse, x.UniqueInverse().InverseIndices], each => Has(each, [4], [2, 1, 2, 0]));
        Array.ForEach([counts, x.UniqueCounts().Counts], each => Has(each, [3], [1, 1, 2]));
        Has(x.BinCount(minLength: 5), [5], [1, 1, 0, 2, 0]);
        Has(x.BinCount(weights), [4], [8, 2, 0, 5]);
        Has(x.Histogram(Tensor.From([0, 1, 9], queue)), [2], [1, 3]);
        Has(x.Histogram(2, 1, 3, weights), [2], [2, 5]);
        Throws<ArgumentException>(() => x.Histogram(2, 3, double.NaN), "rise");
        weights.AddAt([x], 10);
        Has(weights, [4], [11, 12, 4, 28]);
    });

    private static Tensor Matrix(Queue queue) => Tensor.From([3, 1, 2, 0, 5, 4], [2, 3], queue);

    private static void Has(Tensor found, long[] shape, double[] values)
    {
        Same(shape, found.Shape.AsSpan());
        Same(values, found.AsType(DType.Float64).ToArray<double>());
    }
}
