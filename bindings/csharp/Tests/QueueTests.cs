namespace Heddle.Tests;

public static class QueueTests
{
    public static void AnEventOrdersTwoQueues(Queue queue)
    {
        using var other = new Queue(queue.Device, Priority.High);
        using var x = new Buffer<int>(queue, [0, 0]);
        using Event start = queue.Record();
        Stall(queue);
        queue.EnqueueFill(x, 5);
        using Event filled = queue.Record();
        other.WaitFor(filled);
        Same([5, 5], other.ToArray(x));
        True(Event.Elapsed(start, filled) > TimeSpan.Zero);
        True(filled.IsReady);
    }

    public static async Task WaitAsyncEndsAfterTheWork(Queue queue)
    {
        using var x = new Buffer<int>(queue, [0], MemoryKind.Pinned);
        using Mapping<int> host = queue.Map(x);
        using var never = new CancellationTokenSource();
        foreach (var (expected, token) in new[] { (1, CancellationToken.None), (2, never.Token) })
        {
            queue.Launch(SlowIncrement, 1, 1_000_000, x);
            await queue.WaitAsync(token);
            Equal(expected, host.Span[0]);
        }
    }

    public static void WaitAsyncLeavesTheCallerFree(Queue queue)
    {
        SkipUnless(queue.Device.Policy == Policy.Cuda, "only a GPU runs a kernel while the host goes on");
        using var gate = new Buffer<int>(queue, [0], MemoryKind.Pinned);
        using Mapping<int> host = queue.Map(gate);
        // It gives up in the end, so that a fault here can't hold the card.
        using var spin = new Kernel("spin", "int* gate", """
            for (int k = 0; k < 5000000 && *(volatile int*)gate == 0; ++k) {}
            """);
        queue.Launch(spin, 1, gate);

        using var cancel = new CancellationTokenSource();
        Task waiting = queue.WaitAsync(), abandoned = queue.WaitAsync(cancel.Token);
        cancel.Cancel();
        Throws<OperationCanceledException>(abandoned.GetAwaiter().GetResult);
        True(!waiting.IsCompleted);
        Volatile.Write(ref host.Span[0], 1);
        waiting.Wait();
    }

    public static void AKernelsFailureIsThrownOnceByEitherWait(Queue queue)
    {
        foreach (Action wait in new Action[] { queue.Wait, () => queue.WaitAsync().GetAwaiter().GetResult() })
        {
            queue.Launch(RequirePositive, 1, -1);
            Fails(ErrorCode.CheckFailed, wait, "require_positive");
            wait();
        }
    }

    public static void ACancelledWaitKeepsTheFailure(Queue queue)
    {
        queue.Launch(RequirePositive, 1, -1);
        True(queue.WaitAsync(new CancellationToken(canceled: true)).IsCanceled);
        Fails(ErrorCode.CheckFailed, queue.Wait);
    }

    public static async Task AnEventMayBeDisposedDuringAWait(Queue queue)
    {
        Stall(queue);
        Event reached = queue.Record();
        Task waiting = reached.WaitAsync();
        reached.Dispose();
        await waiting;
        Throws<ObjectDisposedException>(reached.Wait);
    }

    public static void AVendorsStreamCanBeAdoptedOrOrdered(Queue queue)
    {
        SkipUnless(queue.Device.Policy == Policy.Cuda, "it needs a vendor's stream");
        using Queue adopted = Queue.Adopt(queue.Device, queue.GetNativeStream());
        using var x = new Buffer<int>(queue, [0]);
        Stall(queue);
        queue.EnqueueFill(x, 3);
        Same([3], adopted.ToArray(x));

        using var other = new Queue(queue.Device);
        Action[] ways =
            [() => other.WaitForStream(queue.GetNativeStream()), () => queue.HoldStream(other.GetNativeStream())];
        foreach (var (way, order) in ways.Index())
        {
            queue.Launch(SlowIncrement, 1, 1_000_000, x);
            order();
            Same([4 + way], other.ToArray(x));
        }
    }

    public static void ManyThreadsShareAQueue(Queue queue)
    {
        using var x = new Buffer<float>(queue, [1f]);
        using var y = new Buffer<float>(queue, [0f]);
        Parallel.For(0, 1000, _ => queue.Launch(Saxpy, 1, 2f, x, y));
        queue.Device.Wait();
        Same([2000f], queue.ToArray(y));
    }

    public static void AGraphRunsOnlyWhenLaunchedAndOwnsWhatItUses(Queue queue)
    {
        using var y = new Buffer<float>(queue, [0f, 0f]);
        using Graph graph = queue.Capture(() =>
        {
            using var x = new Buffer<float>(queue, 2);
            queue.EnqueueFill(x, 3f);
            queue.Launch(Saxpy, 2, 2f, x, y);
        });
        Same([0f, 0f], queue.ToArray(y));
        queue.Launch(graph);
        queue.Launch(graph);
        graph.Dispose();
        Same([12f, 12f], queue.ToArray(y));
        Throws<ObjectDisposedException>(() => queue.Launch(graph));
    }

    public static void ABodysExceptionComesOutOfTheCapture(Queue queue)
    {
        using var x = new Buffer<int>(queue, [1]);
        var mine = new TimeoutException();
        Equal(mine, Throws<TimeoutException>(() => queue.Capture(() =>
        {
            queue.EnqueueFill(x, 2);
            throw mine;
        })));
        Fails(ErrorCode.Capturing, () => queue.Capture(queue.Wait));
        Same([1], queue.ToArray(x));
    }

    public static void ABodyCantSwapOrReassignItsData(Queue queue)
    {
        Buffer<int> now = new(queue, [1]), next = new(queue, [2]);
        void Step()
        {
            queue.EnqueueCopy(now, next);
            (now, next) = (next, now);
        }
        Fails(ErrorCode.Capturing, () => queue.Capture(Step), "swaps or reassigns");
        queue.Capture(() =>
        {
            Step();
            Step();
        }).Dispose();

        Tensor u = Tensor.Zeros([3], queue: queue);
        Fails(ErrorCode.Capturing, () => queue.Capture(() => u = u + 1), "`u`");
    }

    public static void AnElementOfATensorIsAValue(Queue queue)
    {
        using Tensor x = Tensor.Arange(0, 3, queue: queue);
        (x[0], x[1]) = (x[1], x[0]);
        Same([1L, 0L, 2L], x.ToArray<long>());
    }

    public static void ACaptureRefusesManagedMemory(Queue queue)
    {
        using var x = new Buffer<int>(queue, [1]);
        Fails(ErrorCode.Capturing, () => queue.Capture(() => queue.Copy([2], x)));
        Fails(ErrorCode.Capturing, () => queue.Capture(() => queue.ToArray(x)));
        Fails(ErrorCode.Capturing, () => queue.Capture(() => Compute.Add<int>([1], [2], queue)));
        Fails(ErrorCode.Capturing, () => queue.Capture(() => Compute.Pipeline(queue, SlowIncrement, 1, new int[1])));
    }

    public static void ALoopStopsAtItsConditionOrItsLimit(Queue queue)
    {
        using var halve = new Kernel("halve", "double* x, bool* more", "x[i] /= 2; more[i] = x[i] > 0.001;");
        using var x = new Buffer<double>(queue, [1.0]);
        using var more = new Buffer<bool>(queue, [true]);
        void Round() => queue.Launch(halve, 1, x, more);

        Equal(3, queue.RepeatWhile(more, 3, Round));
        queue.EnqueueRepeatWhile(more, 2, Round);
        Equal(5, queue.RepeatWhile(more, 100, Round));
        Same([1.0 / 1024], queue.ToArray(x));
        Throws<TimeoutException>(() => queue.RepeatWhile(more, 1, () => throw new TimeoutException()));
        Throws<ArgumentOutOfRangeException>(() => queue.RepeatWhile(more[..0], 1, Round));
    }
}
