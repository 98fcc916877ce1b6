using System.Runtime.CompilerServices;

namespace Heddle.Tests;

/// <summary>The collector moves arrays and runs finalisers whenever it likes.</summary>
public static class CollectorTests
{
    private const int Length = 64;

    public static void ArraysStayInPlaceDuringBlockingCalls(Queue queue)
    {
        using var buffer = new Buffer<int>(queue, Length);
        int[] expected = Make(Length, i => i * i);
        WhileCompacting(queue, () => [.. expected], young => queue.Copy(young, buffer));
        Same(expected, queue.ToArray(buffer));
        Same(expected, WhileCompacting(queue, () => new int[Length], young => queue.Copy(buffer, young)));

        using Tensor tensor = Tensor.From(expected, queue);
        Same(expected, WhileCompacting(queue, () => new int[Length], young => tensor.CopyTo<int>(young)));

        int[] next = Make(Length, i => i * i + 1);
        Same(next, WhileCompacting(queue, () => [.. expected], young => Compute.Add(young, 1, young, queue)));
        Same(next, WhileCompacting(queue, () => [.. expected],
            young => Compute.Pipeline(queue, SlowIncrement, 1, young)));
    }

    public static async Task ArraysMayMoveOrChangeDuringAsynchronousCopies(Queue queue)
    {
        using var buffer = new Buffer<int>(queue, Length);
        for (int round = 0; round < 5; round++)
        {
            int[] source = Make(Length, i => i + round), destination = new int[Length];
            Stall(queue);
            queue.EnqueueCopy(source, buffer);
            Array.Clear(source);
            Task copied = queue.CopyAsync(buffer, destination);
            queue.EnqueueFill(buffer, -1);
            await Task.WhenAll(copied, Task.Run(Compact));
            Same(Make(Length, i => i + round), destination);
        }
    }

    public static void AViewOutlivesItsDroppedBuffer(Queue queue)
    {
        BufferView<int> view = Dropping(() =>
        {
            var buffer = new Buffer<int>(queue, [1, 2, 3, 4]);
            queue.Launch(SlowIncrement, 4, 1_000_000, buffer);
            return buffer[2..];
        });
        using var usurper = new Buffer<int>(queue, [0, 0, 0, 0]);
        Same([4, 5], queue.ToArray(view));
    }

    public static void QueuedWorkOutlivesEverythingThatWasDropped(Queue queue)
    {
        using var y = new Buffer<float>(queue, [0f]);
        Dropping(() =>
        {
            var x = new Buffer<float>(queue, [21f]);
            var kernel = new Kernel("saxpy", "float a, const float* x, float* y", "y[i] += a * x[i];");
            kernel.Compile(queue.Device);
            Stall(queue);
            queue.Launch(kernel, 1, 2f, x, y);
            return 0;
        });
        using var other = new Queue();
        using var usurper = new Buffer<float>(other, [0f]);
        Same([42f], queue.ToArray(y));
    }

    public static void MappingsAndTensorsKeepADisposedBuffersMemory(Queue queue)
    {
        long before = InUse(queue, MemoryKind.Pinned);
        var buffer = new Buffer<int>(queue, [1, 2, 3], MemoryKind.Pinned);
        Mapping<int> host = queue.Map(buffer);
        Tensor tensor = buffer.AsTensor(queue);
        buffer.Dispose();
        Throws<ObjectDisposedException>(() => queue.ToArray(buffer));
        Same([1, 2, 3], tensor.ToArray<int>());
        tensor.Dispose();
        True(InUse(queue, MemoryKind.Pinned) > before);
        Same([1, 2, 3], host.Span);
        host.Dispose();
        host.Dispose();
        Equal(before, InUse(queue, MemoryKind.Pinned));
        Throws<ObjectDisposedException>(() => _ = host.Span);
    }

    public static void WhatIsDisposedThrows(Queue queue)
    {
        long before = InUse(queue);
        var x = new Buffer<float>(queue, [1f]);
        var y = new Buffer<float>(queue, [1f]);
        Argument early = y;
        BufferView<float> view = y[..];
        y.Dispose();
        y.Dispose();
        Throws<ObjectDisposedException>(() => queue.Fill(view, 0f));
        Throws<ObjectDisposedException>(() => queue.Launch(Saxpy, 1, 1f, x, early));
        x.Dispose();
        Equal(before, InUse(queue));

        var gone = new Queue();
        gone.Dispose();
        Throws<ObjectDisposedException>(gone.Wait);
    }

    public static void DisposalMayRaceWithUse(Queue queue)
    {
        long before = InUse(queue);
        for (int round = 0; round < 200; round++)
        {
            var x = new Buffer<int>(queue, [round]);
            Task disposal = Task.Run(x.Dispose);
            Throws<ObjectDisposedException>(() =>
            {
                while (true)
                {
                    Same([round], queue.ToArray(x));
                    Thread.Yield();
                }
            });
            disposal.Wait();
        }
        Equal(before, InUse(queue));
    }

    public static void AThousandDroppedBuffersAndTensorsAreFreed(Queue queue)
    {
        long before = InUse(queue);
        long whileHeld = Dropping(() =>
        {
            var buffers = Make(1000, _ => new Buffer<byte>(queue, 4096));
            var tensors = Make(
                1000, i => i % 2 == 0 ? Tensor.Empty([4096], DType.Int8, queue) : buffers[i].AsTensor(queue));
            long used = InUse(queue);
            GC.KeepAlive((buffers, tensors));
            return used;
        });
        Equal(before + 1500 * 4096, whileHeld);
        Equal(before, InUse(queue));

        // A block that was freed twice would now be given out twice.
        var again = Make(2000, _ => new Buffer<byte>(queue, 4096));
        Equal(2000, again.DistinctBy(each => each.Address).Count());
        Array.ForEach(again, each => each.Dispose());
    }

    public static void RunningOutOfMemoryFinalisesWhatWasDropped() =>
        Runner.InChild(AllocateWithoutDisposing, ("HEDDLE_DEVICE", "sim"), ("HEDDLE_SIM_MEMORY", "2M"));

    public static void QueuesAndTheProcessMayEndWhileFinalisersRun() => Runner.InChild(EndAmongFinalisers);

    // Too little in all for memory pressure to start a collection.
    private static void AllocateWithoutDisposing()
    {
        for (int k = 0; k < 3; k++)
        {
            _ = new Buffer<byte>(Device.Default, 1100_000);
        }
        for (int k = 0; k < 50; k++)
        {
            Tensor.Full([1100_000], k, DType.Int8).Evaluate();
        }
    }

    private static void EndAmongFinalisers()
    {
        for (int round = 0; round < 20; round++)
        {
            var queue = new Queue();
            for (int k = 0; k < 100; k++)
            {
                var buffer = new Buffer<int>(queue, 100);
                queue.EnqueueFill(buffer, k);
                _ = (buffer.AsTensor(queue), queue.Record());
            }
            GC.Collect();
            queue.Dispose();
            Device.Default.Trim();
        }
        GC.Collect();
    }

    /// <summary>What is in use, once finalisers have run and the device has finished with what they let go.</summary>
    private static long InUse(Queue queue, MemoryKind kind = MemoryKind.Device)
    {
        Collect();
        queue.Device.Wait();
        return queue.Device.GetStatistics(kind).InUse;
    }

    /// <summary>Finalises all that the body made but its result.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static T Dropping<T>(Func<T> body)
    {
        T kept = body();
        Collect();
        return kept;
    }

    private static void Compact() => GC.Collect(GC.MaxGeneration, GCCollectionMode.Forced, true, compacting: true);

    /// <summary>
    /// Calls `use` with a young array behind a stalled queue, while another thread compacts the heap and writes over
    /// the gaps. That thread stalls the call on any device, by holding the queue for a capture.
    /// </summary>
    private static int[] WhileCompacting(Queue queue, Func<int[]> make, Action<int[]> use)
    {
        using ManualResetEventSlim holding = new(), calling = new();
        Stall(queue);
        Task collector = Task.Run(() => queue.Capture(() =>
        {
            holding.Set();
            calling.Wait();
            for (int round = 0; round < 10; round++)
            {
                Thread.Sleep(2);
                Compact();
                GC.KeepAlive(Make(1000, _ => Make(Length, _ => -1)));
            }
        }).Dispose());
        holding.Wait();
        GC.KeepAlive(new byte[10_000]);
        int[] young = make();
        calling.Set();
        use(young);
        collector.Wait();
        return young;
    }
}
