using System.Reflection;
using static Heddle.Subscript;

namespace Heddle.Tests;

public static class TensorTests
{
    private static Tensor Counting => Tensor.Arange(0, 6, dtype: DType.Int32).Reshape(2, 3);

    public static void Creation(Queue queue)
    {
        Holds([2, 1], [0.0, 0.0], Tensor.Zeros([2, 1], DType.Float64, queue));
        Holds([], [(Half)1], Tensor.Ones([], DType.Float16, queue.Device));
        Holds([1], [ulong.MaxValue], Tensor.Full([1], ulong.MaxValue));
        Holds([2], [true, true], Tensor.Full([2], true));
        Holds([3], [5L, 3, 1], Tensor.Arange(5, 0, -2));
        Holds([2], [0f, 0.5f], Tensor.Linspace(0, 1, 2, endpoint: false, DType.Float32));
        Holds([2, 3], [0, 1, 0, 0, 0, 1], Tensor.Eye(2, 3, k: 1, DType.Int32));
        Holds([3, 2], [1, 2, 3, 4, 5, 6], Tensor.From(new[,] { { 1, 2 }, { 3, 4 }, { 5, 6 } }));
        Holds([0, 4], Array.Empty<byte>(), Tensor.From<byte>([], [0, 4]));
        True(Counting.ToString().EndsWith($"]] int32[2, 3] on {Device.Default}"));
        Equal(DType.Int16, Tensor.ResultType(DType.UInt8, DType.Int8));
    }

    public static void RandomNumbersFollowTheirParameters()
    {
        Tensor dice = Tensor.Uniform([1000], seed: 1, 1, 7, DType.Int32);
        Same([1, 2, 3, 4, 5, 6], dice.ToArray<int>().Distinct().Order().ToArray());
        True(Tensor.Uniform([1000], seed: 1, dtype: DType.Float32).ToArray<float>().All(x => x is >= 0 and < 1));
        Tensor normal = Tensor.Normal([10_000], seed: 2, mean: 10, std: 3);
        True(Math.Abs(normal.Mean().Item<double>() - 10) < 0.2 && Math.Abs(normal.Std().Item<double>() - 3) < 0.2);
    }

    public static void AShapeMustCoverExactlyTheElements()
    {
        foreach (long[] shape in new long[][] { [5], [2, 1], [-2, -2], [(1L << 62) + 1, 4], new long[9], null! })
        {
            Throws<ArgumentException>(() => Tensor.From<int>([1, 2, 3, 4], shape));
        }
        Throws<ArgumentException>(() => Counting.CopyTo<int>(new int[5]));
        Fails(ErrorCode.TypeMismatch, () => Counting.ToArray<float>(), "holds int32, not float32");
        Fails(ErrorCode.ShapeMismatch, () => _ = Counting + Counting.Transpose());
        Throws<ArgumentNullException>(() => _ = Counting + (Tensor)null!);
    }

    public static void OperatorsMatchCSharps()
    {
        int[] a = [13, 6, 3], b = [2, 6, 5];
        Tensor x = Tensor.From(a), y = Tensor.From(b);
        void Gives<T>(Func<int, int, T> expected, params Tensor[] all) where T : unmanaged =>
            Holds([all.Length, 3], [.. all.SelectMany(_ => Make(3, i => expected(a[i], b[i])))], Tensor.Stack(all));

        Gives((p, q) => p + q - p * q + p % q, x + y - x * y + x % y);
        Gives((p, q) => 1 + (2 - 3 * q) + 40 % p, 1 + (2 - 3 * y) + 40 % x);
        Gives((p, q) => (p & q) + 16 * (p | q) - (p ^ ~q), (x & y) + 16 * (x | y) - (x ^ ~y));
        Gives((p, q) => (5 & p) + 16 * (5 | q) - (5 ^ -q), (5 & x) + 16 * (5 | y) - (5 ^ -(+y)));
        Gives((p, q) => (p << q) + (p >> 1), (x << y) + (x >> 1));
        Gives((p, q) => (double)p / q + 1.0 / p, x.AsType(DType.Float64) / y + 1 / x.AsType(DType.Float64));
        Gives((p, q) => p < q, x < y, !(x >= y), 0 < y - x, 0 > x - y);
        Gives((p, q) => p <= q, x <= y, !(x > y), 0 <= y - x, 0 >= x - y);
    }

    public static void CompoundAssignmentsWriteInPlace()
    {
        Tensor x = Tensor.From([1, 2]), last = x[1..];
        x += 10;
        x *= 5;
        x -= 1;
        x %= 32;
        x <<= 2;
        x |= 5;
        x &= 0b111_0111;
        x ^= 6;
        x >>= 1;
        Holds([1], [(((((59 % 32) << 2) | 5) & 0b111_0111) ^ 6) >> 1], last);
        Fails(ErrorCode.TypeMismatch, () => x /= 2);
    }

    // The function of each name must be the operation of that name, which .NET computes independently.
    public static void FunctionsMatchDotNets()
    {
        double[] a = [0.25, -0.5, 2.5, double.NaN], b = [3, -0.5, -1, 1];
        double[] erf = [0.2763263901682369, -0.5204998778130465, 0.999593047982555, double.NaN];
        Tensor x = Tensor.From(a), y = Tensor.From(b);
        Dictionary<string, Func<double, double, object>> expected = new()
        {
            ["Ceil"] = (p, _) => Math.Ceiling(p),
            ["Trunc"] = (p, _) => Math.Truncate(p),
            ["Expm1"] = (p, _) => Math.Exp(p) - 1,
            ["Log1p"] = (p, _) => Math.Log(p + 1),
            ["Erf"] = (p, _) => erf[Array.IndexOf(a, p)],
            ["IsInf"] = (p, _) => double.IsInfinity(p),
            ["Sign"] = (p, _) => p / Math.Abs(p),
            ["SignBit"] = (p, _) => double.IsNegative(p),
            ["Square"] = (p, _) => p * p,
            ["Reciprocal"] = (p, _) => 1 / p,
            ["Equal"] = (p, q) => p == q,
            ["NotEqual"] = (p, q) => p != q,
            ["FloorDivide"] = (p, q) => Math.Floor(p / q),
            ["LogAddExp"] = (p, q) => Math.Log(Math.Exp(p) + Math.Exp(q)),
            ["Conj"] = (p, _) => p,
            ["Real"] = (p, _) => p,
            ["Imag"] = (_, _) => 0,
            ["NextAfter"] = (p, q) => p == q ? q : p < q ? Math.BitIncrement(p) : Math.BitDecrement(p),
            ["Maximum"] = (p, q) => Math.Max(p, q),
            ["Minimum"] = (p, q) => Math.Min(p, q),
        };
        int checkedCount = 0;
        foreach (string name in Enum.GetNames<Op>().Where(name => !name.StartsWith("Logical")))
        {
            if (typeof(Tensor).GetMethod(name) is not { } function || function.GetParameters().Length > 2)
            {
                continue;
            }
            int arity = function.GetParameters().Length;
            var result = (Tensor)function.Invoke(null, arity == 1 ? [x] : [(Operand)x, (Operand)y])!;
            double[] got = result.AsType(DType.Float64).ToArray<double>();
            MethodInfo? dotNets = typeof(double).GetMethod(name, Make(arity, _ => typeof(double)));
            for (int i = 0; i < a.Length; i++)
            {
                double want = Convert.ToDouble(
                    expected.GetValueOrDefault(name)?.Invoke(a[i], b[i]) ??
                    dotNets!.Invoke(null, arity == 1 ? [a[i]] : [a[i], b[i]]));
                True(want.Equals(got[i]) || Math.Abs(want - got[i]) < 1e-12, $"{name}({a[i]}): {got[i]} == {want}");
            }
            checkedCount++;
        }
        Equal(48, checkedCount);

        Tensor p = Tensor.From([false, true, true]), q = Tensor.From([false, false, true]);
        Holds([9], [false, false, true, false, true, true, false, true, false],
            Tensor.Concat([Tensor.LogicalAnd(p, q), Tensor.LogicalOr(p, q), Tensor.LogicalXor(p, q)]));
        Holds([2, 3], [1, 1, 2, -1, -1, -1], Tensor.Where(Counting < 3, Tensor.Clip(Counting, 1, 4), -1));
    }

    public static void Reductions()
    {
        Tensor x = Counting, real = x.AsType(DType.Float64);
        Equal(15, x.Sum().Item<int>());
        Holds([3], [3L, 5, 7], x.Sum(0));
        Holds([1, 1], [15.0], x.Sum([0, -1], keepDims: true, DType.Float64));
        Holds([2, 3], [0L, 1, 2, 3, 4, 5], x.Sum([]));
        Holds([2], [0L, 60], x.Prod(1));
        Holds([3, 2], [1.0, 4, 1, 1, 1, 1],
            Tensor.Stack([real.Mean(1), real.Var(1, correction: 1), real.Std(1, correction: 1)]));
        Holds([2], [0, 5], Tensor.Stack([x.Min(), x.Max()]));
        Holds([2], [5L, 0], Tensor.Stack([(-x).ArgMin(), (-x).ArgMax()]));
        Equal((true, false), (x.Any().IsTrue(), x.All().IsTrue()));
        Throws<OverflowException>(() => (x * 100).Sum().Item<byte>());
        Equal(ulong.MaxValue, Tensor.Full([], ulong.MaxValue).Item<ulong>());
    }

    public static void Algorithms()
    {
        Tensor x = Tensor.From([3f, 1f, 2f]);
        Holds([4], [0f, 3, 4, 6], x.CumulativeSum(0, includeInitial: true));
        Holds([3], [3f, 2, 1], x.Sort(descending: true));
        Holds([3], [1f, 2, 3], x.TakeAlongAxis(x.ArgSort()));
        Holds([2], [5f, 22], Tensor.MatMul(Counting.AsType(DType.Float32), x) - Tensor.From([0f, 1f]));
        Holds([2, 2], [0.5f, 0.5f, 0.5f, 0.5f], Tensor.From([7f, 7, -1, -1], [2, 2]).Softmax());
        Holds([1, 2], [0L, 2], (x > 1).NonZero());
    }

    public static void RangesMatchAnArrays()
    {
        int[] values = Make(6, i => 10 * i);
        Tensor x = Tensor.From(values);
        Index[] ends = [.. Make(7, i => new Index(i)), .. Make(7, i => ^i)];
        foreach (Range range in ends.SelectMany(start => ends.Select(end => start..end)))
        {
            bool isEmpty = range.Start.GetOffset(6) > range.End.GetOffset(6);
            Same(isEmpty ? [] : values[range], x[range].ToArray<int>());
        }
        Equal((50, 50), (x[^1].Item<int>(), x[-1].Item<int>()));
        Fails(ErrorCode.OutOfBounds, () => _ = x[^0]);
        Fails(ErrorCode.OutOfBounds, () => _ = x[6]);
    }

    public static void Rearranging()
    {
        Tensor x = Counting;
        Holds([2, 1, 2], [2, 0, 5, 3], x[Ellipsis, NewAxis, Slice(step: -2)]);
        Holds([2], [4, 5], x[x > 3]);
        Holds([2, 2], [2, 0, 5, 3], x.Take(Tensor.From([2L, 0]), axis: 1));
        Holds([3, 2], [0, 3, 1, 4, 2, 5], x.Transpose());
        Holds([1, 2, 3], [2, 1, 0, 5, 4, 3], x.Flip(1).ExpandDims(-1).PermuteDims([2, 0, 1]));
        Holds([2, 3], [3, 4, 5, 3, 4, 5], x[1..].Squeeze().BroadcastTo(2, 3));
        Holds([2, 4], [0, 1, 2, 0, 3, 4, 5, 3], Tensor.Concat([x, x[.., ..1]], axis: 1));

        Tensor copy = x.Clone(), onCpu = x.Clone(Device.Select("sequential"));
        x[0] = x[1];
        x[.., ^1].Assign(9);
        x.Assign([x < 4], -1);
        x[1, 1..] += 1;
        Holds([2, 3], [-1, 4, 9, -1, 5, 10], x);
        Holds([2, 3], [0, 1, 2, 3, 4, 5], copy);
        Equal((Policy.Sequential, 15), (onCpu.Device.Policy, onCpu.Sum().Item<int>()));
    }

    public static void BuffersAndTensorsShareMemory(Queue queue)
    {
        using var buffer = new Buffer<int>(queue, [1, 2, 3, 4, 5]);
        Tensor x = buffer[1..].AsTensor(queue, [2, 2]);
        x[1].Assign(0);
        Same([1, 2, 3, 0, 0], queue.ToArray(buffer));

        Tensor doubled = x * 2;
        using Buffer<int> lent = doubled.AsBuffer<int>();
        queue.EnqueueFill(lent[^1..], 7);
        Holds([2, 2], [4, 6, 0, 7], doubled);
        Throws<InvalidOperationException>(() => doubled.Transpose().AsBuffer<int>());
        doubled.Dispose();
        Same([4, 6, 0, 7], queue.ToArray(lent));

        using var elsewhere = new Buffer<int>(Device.Select("sim"), 1);
        Fails(ErrorCode.NotAccessible, () => elsewhere.AsTensor(Device.Select("threads")));
    }

    public static void FilesRoundTrip()
    {
        DirectoryInfo folder = Directory.CreateTempSubdirectory("heddle-größe-");
        string path = Path.Combine(folder.FullName, "x.npy");
        Counting.Transpose().Save(path);
        Holds([3, 2], [0, 3, 1, 4, 2, 5], Tensor.Load(path));
        folder.Delete(recursive: true);
        Fails(ErrorCode.File, () => Tensor.Load(path), path);
    }

    public static void AScopeDisposesAllThatItMadeButItsResult()
    {
        Tensor outside = Counting, inner = null!, step = null!;
        Tensor result = Tensor.Scope(() =>
        {
            inner = Tensor.Scope(() => (step = outside + 1) * 2);
            Throws<ObjectDisposedException>(step.Evaluate);
            return Tensor.Scope(() => outside) + inner;
        });
        Throws<ObjectDisposedException>(inner.Evaluate);
        Holds([2, 3], [2, 5, 8, 11, 14, 17], result);

        Throws<TimeoutException>(() => Tensor.Scope(() =>
        {
            step = outside + 1;
            throw new TimeoutException();
        }));
        Throws<ObjectDisposedException>(step.Evaluate);
        Holds([2, 3], [0, 1, 2, 3, 4, 5], outside);
    }

    // An expression's intermediate tensors stay alive until a collection, as these do.
    public static void AnExpressionMakesNoTemporaryArray(Queue queue)
    {
        const int Size = 1 << 16;
        using Tensor a = Tensor.From(Make(Size, _ => 3f), queue), b = Tensor.From(Make(Size, _ => 4f), queue);
        Collect();
        queue.Device.Wait();
        long before = queue.Device.GetStatistics().InUse;
        Tensor aa = a * a, bb = b * b, sum = aa + bb, root = Tensor.Sqrt(sum);
        Holds([Size], Make(Size, _ => 5f), root);
        True(queue.Device.GetStatistics().InUse <= before + Size * sizeof(float));
        a.Assign(0);
        Holds([Size], Make(Size, _ => 9f + 16 + 25), aa + bb + sum);
    }

    private static void Holds<T>(long[] shape, T[] elements, Tensor actual) where T : unmanaged
    {
        Same(shape, actual.Shape.AsSpan());
        Same(elements, actual.ToArray<T>());
    }
}
