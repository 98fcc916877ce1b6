using System.Numerics;

namespace Heddle.Tests;

public static class ComputeTests
{
    public static void ArithmeticMatchesCSharps(Queue queue)
    {
        var random = new Random(2);
        foreach (int length in new[] { 0, 1, 1000, random.Next(100_000) })
        {
            float[] a = Make(length, _ => random.NextSingle() - 0.5f), b = Make(length, _ => random.NextSingle() + 1);
            Same(Make(length, i => a[i] + b[i]), Compute.Add(a, b));
            Same(Make(length, i => a[i] - b[i]), Compute.Subtract(a, b, queue));
            Same(Make(length, i => a[i] * b[i]), Compute.Multiply(a, b, queue.Device));
            Same(Make(length, i => a[i] / b[i]), Compute.Divide(a, b));
            Same(Make(length, i => MathF.Sqrt(b[i])), Compute.Apply(Op.Sqrt, b));
        }
    }

    public static void EachFormHasItsOwnOperation()
    {
        double[] a = [8], b = [2], into = new double[8];
        Compute.Add(a, b, into.AsSpan(0, 1));
        Compute.Subtract(a, b, into.AsSpan(1, 1));
        Compute.Multiply(a, b, into.AsSpan(2, 1));
        Compute.Divide(a, b, into.AsSpan(3, 1));
        Compute.Add(a, 4, into.AsSpan(4, 1));
        Compute.Subtract(a, 3, into.AsSpan(5, 1));
        Compute.Multiply(a, 4, into.AsSpan(6, 1));
        Compute.Divide(a, 4, into.AsSpan(7, 1));
        Same([10.0, 6, 16, 4, 12, 5, 32, 2], into);
        Same(into[4..],
            [.. Compute.Add(a, 4), .. Compute.Subtract(a, 3), .. Compute.Multiply(a, 4), .. Compute.Divide(a, 4)]);
    }

    public static void EveryTypeOfNumberAdds()
    {
        static void Adds<T>() where T : unmanaged, INumber<T>, IMinMaxValue<T>
        {
            T[] a = [T.MaxValue, T.MinValue, T.One], b = [T.One, T.One, T.One];
            Same(Make(3, i => a[i] + b[i]), Compute.Add<T>(a, b));
        }
        Adds<sbyte>();
        Adds<short>();
        Adds<int>();
        Adds<long>();
        Adds<byte>();
        Adds<ushort>();
        Adds<uint>();
        Adds<ulong>();
        Adds<Half>();
        Adds<double>();
        Fails(ErrorCode.TypeMismatch, () => Compute.Add([1m], [2m]), "Decimal");
    }

    public static void ManyPiecesAndATailArriveInPlace()
    {
        const int Length = (6 << 20) + 3;
        int[] a = Make(Length, i => i), b = Make(Length, i => 3 * i);
        Compute.Add(a, b, a);
        Same(Make(Length, i => 4 * i), a);
    }

    public static void SpansMayBeSlicesOrOnTheStack()
    {
        Span<int> result = [9, 9, 9, 9];
        int[] values = [1, 2, 3, 4, 5];
        Compute.Add(values.AsSpan(1, 2), values.AsSpan(3), result[1..3]);
        Same([9, 6, 8, 9], result);
    }

    public static void AShiftedDestinationIsRefused()
    {
        int[] values = Make(100_000, i => i);
        Fails(ErrorCode.InvalidArgument, () => Compute.Add(values.AsSpan(..^1), 1, values.AsSpan(1)), "overlap");
        Same(Make(values.Length, i => i), values);
    }

    public static void AResultMayHaveAnotherType()
    {
        var mask = new bool[3];
        Compute.ApplyInto(Op.Less, [1f, 5f, 2f], 3f, mask.AsSpan());
        Same([true, false, true], mask);
        Compute.ApplyInto(Op.IsNaN, [0.0, double.NaN, 1.0], mask.AsSpan());
        Same([false, true, false], mask);
        Fails(ErrorCode.TypeMismatch, () => Compute.Apply<int>(Op.Divide, [1], [2]));
        Throws<HeddleException>(() => Compute.Apply<int>(Op.Add, [1]));
    }

    public static void LengthsThatDifferThrow()
    {
        float[] two = new float[2], three = new float[3];
        Throws<ArgumentException>(() => Compute.Add(two, three), "a.Length is 2, but b.Length is 3");
        Throws<ArgumentException>(() => Compute.Add(three, two));
        Throws<ArgumentException>(() => Compute.Add(two, two, three), "destination");
        Throws<ArgumentException>(() => Compute.Add(three, 1, two));
        Throws<ArgumentException>(() => Compute.ApplyInto(Op.Abs, three, two.AsSpan()));
        Throws<ArgumentException>(() => Compute.Pipeline(Saxpy, 1f, two, three), "is 2, but another's is 3");
        Throws<ArgumentException>(() => Compute.Pipeline(RequirePositive, 1), "no array");
    }

    public static void AKernelRunsOverArraysOfAnyRankAndMemory(Queue queue)
    {
        float[,] x = { { 1, 2 }, { 3, 4 } };
        float[] y = [-1, 10, 20, 30, 40];
        Compute.Pipeline(Saxpy, 2f, x, Argument.Of(y.AsMemory(1)));
        Same([-1f, 12, 24, 36, 48], y);

        ReadOnlyMemory<float> ones = new float[] { 1, 1, 1, 1, 1 };
        Compute.Pipeline(queue, Saxpy, 1f, Argument.Of(ones), y);
        Same([0f, 13, 25, 37, 49], y);
        Compute.Pipeline(queue.Device, Saxpy, 1f, Array.Empty<float>(), Array.Empty<float>());

        Throws<HeddleException>(() => Compute.Pipeline(Saxpy, 1f, y, Argument.Of(ones)));
        Throws<ArgumentException>(() => Compute.Pipeline(Saxpy, 1f, new string[5], y));
    }

    public static void AKernelRunsOverStructsAndSpans()
    {
        using var dot = new Kernel(
            "dot", "const vec* a, const vec* b, double* c", "c[i] = a[i].x * b[i].x + a[i].y * b[i].y + i;",
            "struct vec { float x, y; };");
        Vector2[] a = Make(1000, i => new Vector2(i, 1)), b = Make(1000, i => new Vector2(2, -i));
        double[] expected = Make(1000, i => 2.0 * i), viaRun = new double[1000], viaSpans = new double[1000];
        Compute.Pipeline(dot, a, b, Argument.Out(viaRun));
        Compute.Transform(dot, a, b, viaSpans.AsSpan());
        Same(expected, viaRun);
        Same(expected, viaSpans);

        using var widen = new Kernel("widen", "const uint8_t* x, int* y", "y[i] = x[i] + 1;");
        Span<int> codes = stackalloc int[3];
        Compute.Transform(widen, "HAL"u8, codes);
        Same(['I', 'B', 'M'], codes);
    }
}
