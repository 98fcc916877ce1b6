// A client of Heddle 0.1: tensors, on the default device.
using System;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using Heddle;

namespace Client;

internal static class Tensors
{
    private static void Main()
    {
        using Tensor x = Tensor.From([3f, 1f, 2f, 0f, 5f, 4f], shape: [2, 3]);
        Expect(x is { Shape: [2, 3], Rank: 2, Size: 6, DType: DType.Float32 } && x.Device == Device.Default);
        Tensor.Scope(() =>
        {
            Make();
            Calculate(x);
            Rearrange(x);
            Share(x);
        });
    }

    private static void Make()
    {
        Holds(Tensor.Full([3], 9, DType.UInt8), [9, 9, 9]);
        Holds(Tensor.Zeros([2]) - Tensor.Ones([2]), [-1, -1]);
        Holds(Tensor.Arange(2, 9, 2), [2, 4, 6, 8]);
        Holds(Tensor.Linspace(0, 1, 3, dtype: DType.Float16), [0, 0.5, 1]);
        Holds(Tensor.Eye(2, 3, k: 1), [0, 1, 0, 0, 0, 1]);
        Expect(Tensor.Uniform([10000], seed: 1, low: 1.0, high: 3.0).Mean().Item<double>() is > 1.95 and < 2.05);
        Expect(Tensor.Normal([10000], seed: 1, mean: 5, std: 2).Std().Item<double>() is > 1.9 and < 2.1);
        Expect(Tensor.ResultType(DType.Int8, DType.UInt8) == DType.Int16);
    }

    private static void Calculate(Tensor x)
    {
        Holds(Tensor.Sqrt(x * x) * 2 - Tensor.From([1f, 2f, 3f]), [5, 0, 1, -1, 8, 5]);
        Holds(Tensor.Where(x > 2, x, 0.5), [3, 0.5, 0.5, 0.5, 5, 4]);
        Holds(Tensor.Clip(x, 1, 4).AsType(DType.Int32) % 3, [0, 1, 2, 1, 1, 1]);
        Holds(x.Sum(axes: 0), [3, 6, 6]);
        Holds(x.Var(axes: 1, keepDims: true, correction: 1), [1, 7]);
        Holds(x.ArgMax(-1), [0, 1]);
        Holds(x.Softmax()[0, 0], [Math.Exp(3) / (Math.Exp(3) + Math.Exp(1) + Math.Exp(2))]);
        Holds(x.CumulativeSum(1), [3, 4, 6, 0, 5, 9]);
        Holds(x.Sort(descending: true), [3, 2, 1, 5, 4, 0]);
        Holds(x.TakeAlongAxis(x.ArgSort()), [1, 2, 3, 0, 4, 5]);
        Holds((x > 2).NonZero(), [0, 1, 1, 0, 1, 2]);
        Holds(Tensor.MatMul(x, x.Transpose()), [14, 13, 13, 41]);
        Expect(Tensor.Equal(x, 5).Any().IsTrue() && !x.All().IsTrue() && x.Max([0, 1]).Item<float>() == 5);
        Expect(FailureOf(() => Tensor.MatMul(x, x)) == ErrorCode.ShapeMismatch);
        Expect(FailureOf(() => _ = x[2]) == ErrorCode.OutOfBounds);
    }

    private static void Rearrange(Tensor original)
    {
        Tensor x = original.Clone();
        Tensor column = x[.., ^1];
        Holds(x[x > 2], [3, 5, 4]);
        Holds(x[Subscript.NewAxis, 1, Subscript.Slice(step: -1)], [4, 5, 0]);
        Holds(Tensor.Concat([column, column.Flip()]), [2, 4, 4, 2]);
        Holds(Tensor.Stack([column, column], axis: 1), [2, 2, 4, 4]);
        Holds(column.ExpandDims(1).BroadcastTo(2, 2), [2, 2, 4, 4]);
        Holds(x.Reshape(-1, 2).PermuteDims([1, 0]), [3, 2, 5, 1, 0, 4]);

        // A write shows through views, and not in results from before it.
        Tensor before = x + 1;
        x.Assign([Subscript.Ellipsis, ^1], 9);
        x *= 2;
        Holds(x, [6, 2, 18, 0, 10, 18]);
        Holds(column, [18, 18]);
        Holds(before, [4, 2, 3, 1, 6, 5]);
    }

    private static void Share(Tensor x)
    {
        string path = Path.GetTempFileName();
        x.Save(path);
        Tensor loaded = Tensor.Load(path);
        File.Delete(path);

        using Queue queue = loaded.GetQueue();
        using (Buffer<float> memory = loaded.AsBuffer<float>())
        {
            queue.Fill(memory[..2], 7f);
        }
        Holds(loaded, [7, 7, 2, 0, 5, 4]);

        using var buffer = new Buffer<int>(queue, [1, 2, 3, 4]);
        Holds(buffer.AsTensor(queue, [2, 2]).Prod(0), [3, 8]);
    }

    private static void Holds(Tensor x, double[] expected, [CallerLineNumber] int line = 0)
    {
        double[] found = x.AsType(DType.Float64).ToArray<double>();
        Expect(found.Length == expected.Length && found.Zip(expected, (a, b) => Math.Abs(a - b)).Sum() < 1e-5, line);
    }

    private static void Expect(bool holds, [CallerLineNumber] int line = 0)
    {
        if (!holds)
        {
            throw new InvalidOperationException($"A wrong result on line {line}");
        }
    }

    private static ErrorCode? FailureOf(Action call)
    {
        try
        {
            call();
            return null;
        }
        catch (HeddleException failure)
        {
            return failure.Code;
        }
    }
}
