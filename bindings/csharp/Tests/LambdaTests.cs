using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Heddle.Tests;

/// <summary>A kernel's lambda gives what it gives when .NET calls it.</summary>
public static class LambdaTests
{
    private static readonly float[] Weights = [0.25f, 0.5f, 0.25f];
    private static readonly uint[] Hashes = Make(50, k => (uint)k * 2654435761);
    private static int offset;

    private enum Phase : byte { Solid, Liquid, Gas, Plasma }

    private static ReadOnlySpan<long> Steps => [long.MinValue, -1, 0, 1L << 40, long.MaxValue];

    public static void RandomProgramsAgreeWithDotNet(Queue queue)
    {
        long[] integers = [0, 1, -1, 77, -300, int.MinValue, long.MaxValue, long.MinValue, 0x1234_5678_9abc_def1];
        double[] reals = [0, -0.0, 0.1, -2.5, 300.7, -4e9, 1e19, 1e300, double.NaN, double.NegativeInfinity];
        long[] a = Make(90, k => integers[k % 9]);
        double[] b = Make(90, k => reals[k / 9]);
        int count = int.Parse(Environment.GetEnvironmentVariable("HEDDLE_TEST_EXAMPLES") ?? "3");
        for (int seed = 0; seed < count; seed++)
        {
            Func<long, double, long> program = new RandomLambdas(seed).Make();
            Same([.. a.Zip(b, program)], Compute.Map(a, b, program, queue));
        }
    }

    public static void LoopsSumsAndGraphsSeeWhatTheyCapture(Queue queue)
    {
        using var x = new Buffer<float>(queue, [1f, 2f, 3f]);
        using var y = new Buffer<float>(queue, [0f, 0f, 0f]);
        Func<float, float> shape = v => v;
        for (float a = 1; a < 4; a++)
        {
            offset = (int)a * 100;
            queue.For(3, i => y[i] += (a * shape(x[i])) + offset);
            shape = a == 1 ? MathF.Abs : v => -v;
        }
        Same([600f, 600f, 600f], queue.ToArray(y));
        using Graph twice = queue.Capture(() => queue.For(y.Length, i => y[i] /= 2));
        queue.Launch(twice);
        queue.Launch(twice);
        Equal(900f, queue.Sum(x.Length, i => x[i] * y[i]));
        Equal(2, queue.Reduce(Reduction.ArgMax, 3, i => x[i]).Item<int>());
        Equal(18, queue.Sum(3, 4, (i, j) => i * j));
    }

    public static void AStencilOnAStridedView(Queue queue)
    {
        using Tensor from = Tensor.From(Make(20, k => (float)k * k), queue).Reshape([4, 5]);
        using Tensor to = Tensor.From(new float[20], queue).Reshape([5, 4]);
        TensorView<float> u = from.Transpose().AsView<float>(), v = to.AsView<float>();
        queue.For(Box.Between([1, 0], [4, 4]), (i, j) =>
        {
            for (int k = 0; k < Weights.Length; k++)
            {
                v[i, j] += Weights[k] * u[i + k - 1, u.Extent(1) - 1 - j];
            }
        });
        Same(Make(20, k => k / 4 is 0 or 4 ? 0 : MathF.Pow((5 * (3 - (k % 4))) + (k / 4), 2) + 0.5f),
            to.ToArray<float>());
    }

    public static void StructsVectorsAndGenerics(Queue queue)
    {
        var gravity = new Particle { Speed = new Vector3(0, -9.5f, 0.25f), Mass = 2 };
        Particle[] before = Make(
            40, k => new Particle { Phase = (Phase)(k % 4), Speed = new(k, 1, -k / 8f), Mass = k, IsHot = k % 3 == 0 });
        Shape shape = new Square(3);
        Agrees(queue, before, p =>
        {
            p.Push(gravity.Speed * 0.5f);
            (float low, float high) = (Math.Min(p.Speed.X, 7), Math.Clamp(p.Speed.Length(), 1, 20));
            p.Speed = Vector3.Cross(p.Speed, Vector3.UnitY) -
                Vector3.Max(Vector3.Normalize(p.Speed), new Vector3(0.1f));
            p.Mass += Twice(low) + Twice(p.Mass) + high + shape.Area +
                (new Complex(p.Mass, 1) * Complex.ImaginaryOne).Imaginary;
            p.Mass *= p.Phase switch
            {
                Phase.Solid => 2,
                Phase.Liquid => 3,
                Phase.Gas when p.IsHot => 5,
                _ => (float)(Half)low,
            };
            return p;
        });
    }

#pragma warning disable CS8509 // It has no arm for what can't occur.
    public static void ASwitchWithNoLastArm(Queue queue) =>
        Agrees(queue, Make(9, k => k), x => (x % 3) switch { 0 => 5, 1 => x, 2 => -x });
#pragma warning restore CS8509

    public static void LocalFunctionsSpansAndBits(Queue queue) => Agrees(queue, Hashes, x =>
    {
        Span<int> digits = stackalloc int[10];
        int count = 0;
        for (uint left = x; left > 0; left /= 10)
        {
            digits[count++] = (int)(left % 10);
        }
        long total = 0;
        void Take(int digit) => total = checked((total * 7) + digit - count);
        foreach (int digit in digits)
        {
            Take(digit);
        }
        return total + BitOperations.PopCount(x) + BitOperations.Log2(x) + BitOperations.RotateLeft(x, count) +
            (x << count + 30) + Math.Abs((short)x);
    });

    public static void StackallocsHaveInitialisers(Queue queue) => Agrees(queue, Make(12, k => k), x =>
    {
        Span<int> primes = stackalloc int[] { 2, 3, 5, -7 };
        Span<int> mixed = stackalloc int[] { 5, x, 6, x > 4 ? 7 : -x, 8 };
        Span<int> ones = stackalloc int[] { -1, -1, -1, -1 };
        Span<sbyte> small = stackalloc sbyte[] { -1, 2, -3, 4 };
        Span<double> reals = stackalloc double[] { 0.1, -0.0, double.NegativeInfinity, x };
        Span<(short, bool)> pairs = stackalloc[] { ((short)x, true), ((short)-3, x > 2), ((short)9, false) };
        primes[x % 3] += 100;
        return (primes[x % 4] + (mixed[x % 5] * 1000), ones[x % 4] + small[x % 4], 1 / reals[x % 4], pairs[x % 3]);
    });

    public static void ListsMakeSpans(Queue queue) => Agrees(queue, Make(12, k => k), x =>
    {
        static float Largest(params ReadOnlySpan<float> values)
        {
            float found = values[0];
            foreach (float each in values)
            {
                found = Math.Max(found, each);
            }
            return found;
        }

        ReadOnlySpan<Phase> phases = [Phase.Gas, Phase.Solid, Phase.Plasma];
        Span<float> own = [x, 2.5f, -x], only = [x], copy = stackalloc float[4];
        copy.Fill(0.5f);
        own[x % 3] *= 3;
        only[0] += (int)phases[x % 3] + "ab"u8[x % 2];
        own.CopyTo(copy);
        own.Clear();
        return (Largest(copy) + Largest(x, 4) + Largest(only[0]), copy[x % 4] + own[1], Steps[x % Steps.Length]);
    });

    public static void SpansAreSliced(Queue queue) => Agrees(queue, Make(30, k => k), x =>
    {
        static long Hash(params ReadOnlySpan<int> values)
        {
            long found = values.IsEmpty ? -1 : values[^1];
            foreach (int each in values)
            {
                found = (found * 31) + each;
            }
            return found;
        }

        Span<int> all = [1, 2, 3, 4, 5, 6, 7, 8, x];
        all.Slice(x % 5, 4).CopyTo(all[(x % 6)..]);
        for (int row = 0; row < 3; row++)
        {
            Span<int> part = all.Slice(3 * row, 3)[1..];
            part[x % 2] += 10 * row;
        }
        all[..(x % 3)].Clear();
        Row own = default, other = default;
        ((Span<double>)other).Fill(x);
        own[..2].Fill(1);
        return (Hash(all), Hash(all[(x % 10)..]) + Hash() + Hash([]), own[2] + own[..^1].Length + other[1..][1],
            Steps.Length + Steps[1..][^2]);
    });

    public static void ANaNKeepsItsSign(Queue queue) =>
        Agrees(queue, [0, 1], x => BitConverter.DoubleToInt64Bits(x > 0 ? double.NaN : -0.0));

    public static void InlineArraysAreIndexed(Queue queue)
    {
        using var rows = new Buffer<Row>(queue, new Row[3]);
        queue.For(3, i =>
        {
            Row own = default;
            own[i] = i + 1;
            own[0] += 10;
            rows[i] = own;
            rows[i][2] += 0.5;
        });
        Same([11, 0, 0.5, 10, 2, 0.5, 10, 0, 3.5], MemoryMarshal.Cast<Row, double>(queue.ToArray(rows)));
    }

    public static void ConversionsRoundingAndEquality(Queue queue)
    {
        IComparable<int> limit = 7;
        Agrees(queue, Make(40, k => (k - 20) * 17.345), x => (
            Math.Round(x, 2) + float.Lerp(1, 2, 0.5f) + Math.SinCos(0 * x).Cos + limit.CompareTo((int)x),
            byte.CreateSaturating((int)x) + sbyte.CreateTruncating((int)x) + short.CreateChecked(x) +
                byte.CreateSaturating(x),
            new Particle(Phase.Gas, x, true, default) == new Particle(Phase.Gas, 0, true, default)));
    }

    public static void MathsIsCloseToDotNets(Queue queue)
    {
        static double Formula(double x) =>
            Math.Exp(x) + MathF.Sin((float)x) + Math.Pow(x, 1.5) + Math.Round(x) + double.Atan2(x, 2) + Math.Log(x, 3);
        double[] x = Make(30, k => (k + 1) / 4.0);
        True(Compute.Map(x, Formula, queue).Zip(x)
            .All(each => Math.Abs((each.First / Formula(each.Second)) - 1) < 1e-6));
    }

    public static void RandomNumbersAreThoseOfAText(Queue queue)
    {
        using var text = new Kernel("text", "", """
            hd::philox r{-5, i, 3};
            const double a = r.uniform(), b = r.uniform<float>(), c = r.integer(1000);
            return a + b + c + r.normal();
            """);
        Equal(queue.Reduce(text, Reduction.Sum, 1000).Item<double>(), queue.Sum(1000, i =>
        {
            var random = new Philox(-5, i, 3);
            return random.NextDouble() + random.NextSingle() + random.Next(1000) + random.NextNormal();
        }));
        Equal(0x6627e8d5u, new Philox(0).NextUInt32());
    }

    public static void AtomicsAndScatterSums(Queue queue)
    {
        using var counts = new Buffer<int>(queue, [0, 0, 0, 0]);
        using var reals = new Buffer<double>(queue, [0.0, 0.0]);
        queue.For(1000, i =>
        {
            if (Interlocked.Increment(ref counts[i % 2]) == 500 &&
                Interlocked.CompareExchange(ref counts[2], 7, 0) == 0)
            {
                Interlocked.Add(ref counts[3], 5);
            }
            Atomic.Add(ref reals[0], 0.5);
            Atomic.Max(ref reals[1], i);
        });
        Same([500, 500, 7, 5], queue.ToArray(counts));
        queue.ScatterSum(1000, reals, (i, cells) => cells.Add(i % 2, -0.25), largestTerm: 1);
        Same([375.0, 874.0], queue.ToArray(reals));
        using Tensor grid = Tensor.From([0L, 0, 0, 0], queue).Reshape([2, 2]);
        queue.ScatterSum(10, grid.AsView<long>(), (i, cells) => cells.Add(i / 8, i % 2, i));
        Same([12L, 16, 8, 9], grid.ToArray<long>());
    }

    public static void MistakesNameTheirLine(Queue queue)
    {
        using var x = new Buffer<int>(queue, [1, 0, 3]);
        var managed = new int[3];
        int total = 0;
        void Refused(
            Action<int> body, string mentions, ErrorCode code = ErrorCode.CompileFailed, [CallerLineNumber] int line =
                0)
        {
            void Launch()
            {
                queue.For(3, body);
                queue.Wait();
            }
            Fails(code, Launch, mentions);
            Fails(code, Launch, $"LambdaTests.cs:{line}");
        }

        Refused(i => total += x[i], "can't assign to `total`");
        Refused(i => managed[i] = 1, "Use a Buffer");
        Refused(i => Console.WriteLine($"at {i}"), "no strings");
        Refused(i => x[i] = Random.Shared.Next(), "Philox");
        Refused(i => x[i] = new int[i].Length, "stackalloc");
        Refused(i => { Span<int> own = [i, i]; own.CopyTo([i]); }, "room", ErrorCode.CheckFailed);
        Refused(i => { Span<int> own = [i, i]; own[i..][0] = 1; }, "within", ErrorCode.CheckFailed);
        Refused(i => { Span<int> own = [i, i]; own.Slice(i, 1).Clear(); }, "its span", ErrorCode.CheckFailed);
        Refused(i => { Span<int> own = [i, i]; own.Sort(); }, "Sort. Write a loop");
        Refused(i => x[i + 1] = 0 * i, "\"x\"", ErrorCode.OutOfBounds);
        Refused(i => _ = checked(int.MaxValue + i) + x[i], "overflow", ErrorCode.CheckFailed);
        Refused(i => x[i] = 1 / (i - 1), "divided by zero", ErrorCode.CheckFailed);
        Refused(i => x[i] = i < 2 ? 1 : throw new InvalidOperationException($"{i}"), "throw", ErrorCode.CheckFailed);
        Fails(ErrorCode.CompileFailed, () => queue.Sum(3, Factorial), "calls itself");
    }

    public static void DotNetCanCallALambdaOnHostMemory(Queue queue)
    {
        using var x = new Buffer<int>(queue, [1, 2], MemoryKind.Pinned);
        x[1] += x[0];
        Same([1, 3], queue.ToArray(x));
        Throws<ArgumentOutOfRangeException>(() => x[2]++);
    }

    public static void NativeAotIsRefused() => Runner.InChild(WithoutDynamicCode);

    public static void ATensorPrintsItsValues(Queue queue)
    {
        Equal($"[[0.1, 2],\n [3, 4]] float32[2, 2] on {queue.Device}",
            Tensor.From([0.1f, 2, 3, 4], queue).Reshape([2, 2]).ToString());
        Equal($"[0, 1, 2, ..., 1997, 1998, 1999] int32[2000] on {queue.Device}",
            Tensor.From(Make(2000, k => k), queue).ToString());
    }

    private static void WithoutDynamicCode()
    {
        AppContext.SetSwitch("System.Runtime.CompilerServices.RuntimeFeature.IsDynamicCodeSupported", false);
        Fails(ErrorCode.Unsupported, () => Compute.Map([1], (int x) => x), "Native AOT");
    }

    private static int Factorial(int n) => n == 0 ? 1 : n * Factorial(n - 1);

    private static T Twice<T>(T x) where T : INumber<T> => x + (x * T.One);

    private static void Agrees<T, TResult>(Queue queue, T[] inputs, Func<T, TResult> formula)
        where T : unmanaged where TResult : unmanaged =>
            Same([.. inputs.Select(formula)], Compute.Map(inputs, formula, queue));

    private record struct Particle(Phase Phase, double Mass, bool IsHot, Vector3 Speed)
    {
        public void Push(Vector3 by) => Speed += by;
    }

    [InlineArray(3)]
    private struct Row
    {
        private double first;
    }

    private abstract record Shape
    {
        public abstract int Area { get; }
    }

    private sealed record Square(int Side) : Shape
    {
        public override int Area => Side * Side;
    }
}
