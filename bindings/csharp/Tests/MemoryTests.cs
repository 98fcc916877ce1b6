namespace Heddle.Tests;

public static class MemoryTests
{
    public static void EveryKindCopiesToEveryOther(Queue queue)
    {
        double[] values = Make(1000, i => i / 7.0);
        foreach (MemoryKind from in Enum.GetValues<MemoryKind>())
        {
            foreach (MemoryKind to in Enum.GetValues<MemoryKind>())
            {
                using var source = new Buffer<double>(queue, values, from);
                using var destination = new Buffer<double>(queue, values.Length, to);
                queue.Copy(source[..500], destination[..500]);
                queue.EnqueueCopy(source[500..], destination[^500..]);
                Same(values, queue.ToArray(destination));
                Equal((to, queue.Device), (destination.Kind, destination.Device));
            }
        }
    }

    public static void RandomCopiesAndFillsMatchAnArrays(Queue queue)
    {
        var random = new Random(1);
        Odd[] model = Make(300, i => new Odd((byte)i, 1, 2));
        using var buffer = new Buffer<Odd>(queue, model);
        for (int step = 0; step < 200; step++)
        {
            int length = random.Next(101), from = random.Next(200), to = random.Next(200);
            var value = new Odd((byte)step, (byte)from, (byte)to);
            if (step % 4 < 2)
            {
                model.AsSpan(from, length).CopyTo(model.AsSpan(to));
                Action<BufferView<Odd>, BufferView<Odd>> copy = step % 2 == 0 ? queue.Copy : queue.EnqueueCopy;
                copy(buffer.Slice(from, length), buffer.Slice(to, length));
            }
            else
            {
                model.AsSpan(to, length).Fill(value);
                Action<BufferView<Odd>, Odd> fill = step % 2 == 0 ? queue.Fill : queue.EnqueueFill;
                fill(buffer[to..][..length], value);
            }
        }
        Same(model, queue.ToArray(buffer));
    }

    public static async Task EmptyBuffersWork(Queue queue)
    {
        using var empty = new Buffer<int>(queue, []);
        queue.Fill(empty, 1);
        queue.EnqueueCopy([], empty);
        queue.Launch(SlowIncrement, 0, 1, empty);
        using Mapping<int> host = queue.Map(empty);
        Equal((0, 0), (host.Span.Length, queue.ToArray(empty).Length));
        Equal(0, (await queue.ToArrayAsync(empty)).Length);
    }

    public static void BadLengthsAreRefused(Queue queue)
    {
        using var x = new Buffer<int>(queue, 4);
        Throws<ArgumentException>(() => queue.Copy(new int[3], x), "is 3");
        Throws<ArgumentException>(() => queue.Copy(x, new int[5]), "is 5");
        Throws<ArgumentException>(() => queue.Copy(x[1..], x));
        Throws<ArgumentException>(() => queue.EnqueueCopy(x, x[1..]));
        Throws<ArgumentException>(() => queue.CopyAsync(x, new int[5]).GetAwaiter().GetResult());
        foreach (var (start, length) in new[] { (-1L, 1L), (0, -1), (5, 0), (1, 4), (2, long.MaxValue) })
        {
            Throws<ArgumentOutOfRangeException>(() => x.Slice(start, length));
        }
        Throws<ArgumentOutOfRangeException>(() => _ = x[^5..]);
        Throws<ArgumentOutOfRangeException>(() => new Buffer<int>(queue, -1));
        Fails(ErrorCode.OutOfMemory, () => new Buffer<double>(queue, (1L << 61) + 1));
        Fails(ErrorCode.OutOfMemory, () => new Buffer<byte>(queue, 1L << 50, name: "vast"), "vast");
        Fails(ErrorCode.InvalidArgument, () => new Buffer<byte>(queue, 1, (MemoryKind)4));
    }

    public static void TheHostMapsOnlyWhatItCanReach(Queue queue)
    {
        foreach (MemoryKind kind in Enum.GetValues<MemoryKind>())
        {
            using var x = new Buffer<int>(queue, 3, kind);
            queue.EnqueueFill(x, 8);
            if (kind == MemoryKind.Device && !IsCpu(queue))
            {
                Fails(ErrorCode.NotAccessible, () => queue.Map(x), queue.Device.Name);
                continue;
            }
            using (Mapping<int> host = queue.Map(x[1..]))
            {
                host.Memory.Span[1] += 1;
            }
            Same([8, 8, 9], queue.ToArray(x));
        }
    }

    public static unsafe void PointersKnowTheirMemory(Queue queue)
    {
        foreach (MemoryKind kind in new[] { MemoryKind.Pinned, MemoryKind.Device, MemoryKind.Unified })
        {
            using var x = new Buffer<float>(queue, 100, kind);
            nint inside = x[10..].Address;
            Equal(x.Address + 40, inside);
            Equal(Accessible.Yes, queue.Device.GetAccessibility(inside));
            if (!IsCpu(queue))
            {
                PointerInfo found = PointerInfo.Of(inside);
                Equal((kind, queue.Device, kind == MemoryKind.Device ? 0 : inside, inside),
                    (found.Kind, found.Device, found.HostAlias, found.DeviceAlias));
            }
        }
        int local = 0;
        PointerInfo ordinary = PointerInfo.Of((nint)(&local));
        Equal((MemoryKind.Host, null, (nint)(&local)), (ordinary.Kind, ordinary.Device, ordinary.HostAlias));
        Equal(Accessible.No, Device.Select("sim").GetAccessibility((nint)(&local)));
    }

    public static unsafe void AViewCanWrapAnAddress(Queue queue)
    {
        using var x = new Buffer<int>(queue, [1, 2, 3]);
        queue.Fill(new BufferView<int>((int*)x.Address + 1, 2), 7);
        Same([1, 7, 7], queue.ToArray(x));
        Fails(ErrorCode.OutOfBounds, () => queue.Fill(new BufferView<int>((int*)x.Address, 4), 0));
    }

    public static void HintsChangeNoResult(Queue queue)
    {
        int[] values = Make(5000, i => i);
        using var x = new Buffer<int>(queue, values, MemoryKind.Unified);
        queue.Advise(x, Advice.ReadMostly);
        queue.Prefetch(x);
        queue.Prefetch(x[100..], Device.Select("threads"));
        Same(values, queue.ToArray(x));
        Fails(ErrorCode.InvalidArgument, () => queue.Advise(x, (Advice)9));
    }

    public static void ThePoolCountsAndTrims(Queue queue)
    {
        const int Bytes = 4 << 20;
        Collect();
        long before = queue.Device.GetStatistics().InUse;
        using (new Buffer<byte>(queue, Bytes))
        {
            Equal(before + Bytes, queue.Device.GetStatistics().InUse);
        }
        PoolStatistics freed = queue.Device.GetStatistics();
        True(freed.InUse == before && freed.Peak >= before + Bytes && freed.Cached >= Bytes && freed.UpstreamCalls > 0);
        queue.Device.Trim();
        True(queue.Device.GetStatistics().Cached < freed.Cached);
    }

    private record struct Odd(byte A, byte B, byte C);
}
