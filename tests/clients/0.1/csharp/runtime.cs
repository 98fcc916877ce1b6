// A client of Heddle 0.1: memory, queues, events, graphs and kernels from text, on the default device.
using System;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using Heddle;

namespace Client;

internal static class Runtime
{
    private const int N = 1000;

    private static async Task Main()
    {
        Device device = Device.Default;
        using var queue = new Queue(device);
        Expect(queue.Device == device && !queue.Equals(device.DefaultQueue));
        Describe(device);
        await MoveBetweenQueues(queue);
        LaunchAndReplay(queue);
        LoopOnTheDevice(queue);
        ComputeOverArrays(device);
        device.Wait();
        device.Trim();
    }

    private static void Describe(Device device)
    {
        Expect(Device.Select(device.Name) == device && Device.List(device.Policy)[device.Index] == device);
        Expect(Backend.List().Single(each => each.Policy == device.Policy).IsAvailable);
        Expect(device.GetInfo().TotalMemory > 0);
        Expect(FailureOf(() => Device.Select("abacus")) == ErrorCode.InvalidArgument);
        Console.WriteLine($"Heddle {Backend.LibraryVersion} on {device}");
    }

    // One queue uploads and fills, and another downloads once an event says so.
    private static async Task MoveBetweenQueues(Queue queue)
    {
        using var other = new Queue(queue.Device, Priority.High);
        using var x = new Buffer<int>(queue, N, name: "x");
        using var pinned = new Buffer<int>(queue, N, MemoryKind.Pinned);
        int[] expected = Sequence(i => i < 600 ? i * i : -7);

        using Event start = queue.Record();
        queue.Copy(Sequence(i => i * i), x);
        queue.EnqueueFill(x[600..], -7);
        using Event filled = queue.Record();
        other.WaitFor(filled);
        other.EnqueueCopy(x, pinned);
        using (Mapping<int> host = other.Map(pinned))
        {
            Expect(host.Span.SequenceEqual(expected));
        }
        await filled.WaitAsync();
        Expect(filled.IsReady && Event.Elapsed(start, filled) >= TimeSpan.Zero);
        Expect(await queue.ToArrayAsync(x.Slice(599, 2)) is [599 * 599, -7]);

        PoolStatistics pool = queue.Device.GetStatistics();
        Expect(pool.InUse >= N * sizeof(int) && pool.Peak >= pool.InUse);
        Expect(queue.Device.GetAccessibility(x.Address) == Accessible.Yes);
        Expect(PointerInfo.Of(pinned.Address).HostAlias == pinned.Address);
    }

    private static void LaunchAndReplay(Queue queue)
    {
        using var climb = new Kernel(
            "climb",
            parameters: "line by, int times, int* x",
            body: "x[i] += times * (by.slope * int(i) + by.offset);",
            preamble: "struct line { int slope, offset; };");
        Expect(climb.Parameters is [{ IsPointer: false }, _, { Name: "x", DType: DType.Int32, IsPointer: true }]);
        climb.Compile(queue.Device);

        using var x = new Buffer<int>(queue, N, MemoryKind.Unified);
        Argument line = Argument.Value(new Line(2, 1));
        queue.Advise(x, Advice.PreferDevice);
        queue.Prefetch(x);
        queue.Fill(x, 0);
        queue.Launch(climb, x.Length, line, 10, x);
        using Graph graph = queue.Capture(() => queue.Launch(climb, x.Length, line, 1, x));
        for (int k = 0; k < 3; k++)
        {
            queue.Launch(graph);
        }
        int[] host = queue.ToArray(x);
        Expect(host.SequenceEqual(Sequence(i => 13 * (2 * i + 1))));

        Compute.Pipeline(queue, climb, line, 2, host);
        Expect(host.SequenceEqual(Sequence(i => 15 * (2 * i + 1))));
        using var floats = new Buffer<float>(queue, N);
        Expect(FailureOf(() => queue.Launch(climb, N, line, 1, floats)) == ErrorCode.TypeMismatch);
    }

    // Collatz's sequence takes 111 steps from 27 to 1.
    private static void LoopOnTheDevice(Queue queue)
    {
        using var step = new Kernel(
            "collatz", "int* x, bool* more", "*x = *x % 2 ? 3 * *x + 1 : *x / 2; *more = *x != 1;");
        using var x = new Buffer<int>(queue, [27]);
        using var more = new Buffer<bool>(queue, [true]);
        Expect(queue.RepeatWhile(more, 1000, () => queue.Launch(step, 1, x, more)) == 111);
        Expect(queue.ToArray(x) is [1]);
    }

    private static void ComputeOverArrays(Device device)
    {
        float[] squares = [1, 4, 9];
        float[] roots = Compute.Apply(Op.Sqrt, squares, device);
        Expect(Compute.Add(squares, roots) is [2, 6, 12]);
        Compute.Multiply(roots, 0.5f, roots);
        Expect(roots is [0.5f, 1, 1.5f]);
    }

    private static int[] Sequence(Func<int, int> element) => [.. Enumerable.Range(0, N).Select(element)];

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

    private readonly record struct Line(int Slope, int Offset);
}
