using System.Runtime.InteropServices;

namespace Heddle.Tests;

public static class KernelTests
{
    public static void BuffersViewsAndTensorsAreArguments(Queue queue)
    {
        using var x = new Buffer<float>(queue, [1f, 2f, 3f, 4f]);
        using Tensor y = Tensor.From([10f, 20f], queue);
        queue.Launch(Saxpy, 2, 2f, x[2..], y);
        Same([16f, 28f], y.ToArray<float>());
        Argument[] listed = [-1f, y, x];
        queue.Launch(Saxpy, 2, listed);
        Same([-15f, -26f, 3f, 4f], queue.ToArray(x));
    }

    public static void ATextHasBoxesViewsReductionsAndTeams(Queue queue)
    {
        using Tensor u = Tensor.From([0, 0, 0, 0, 0, 0], queue).Reshape([2, 3]);
        using var number = new Kernel("number", "auto u", "u(i, j) = 10 * i + j + 1;");
        queue.Launch(number, Box.Between([0, 1], [2, 2]), u[.., 1..]);
        queue.Launch(number, Box.Between([0, 1], [2, 0]), u); // empty
        Same([0, 0, 2, 0, 0, 12], u.ToArray<int>());
        Fails(ErrorCode.OutOfBounds, () => queue.Launch(number, new Box(3, 3), u));

        using var term = new Kernel("term", "hd::view<const int, 2> u", "return u(i, j);");
        Equal(14, queue.Reduce(term.Unchecked(), Reduction.Sum, new Box(2, 3), u).Item<int>());

        using var sums = new Buffer<int>(queue, 2);
        using var rows = new Kernel("rows", "const auto u, int* sums", """
            int sum = team.reduce(3, hd::op::sum<int>{}, [=](index_t c) { return u(i, c); });
            team.single([=] { sums[i] = sum; });
            """);
        queue.Launch(rows, new Teams(2), u, sums);
        Same([2, 12], queue.ToArray(sums));
    }

    public static void EveryTypeOfNumberArrives(Queue queue)
    {
        using var echo = new Kernel(
            "echo",
            "bool a, int8_t b, int16_t c, int32_t d, int64_t e, uint8_t f, uint16_t g, uint32_t h, uint64_t j, " +
            "float k, double l, int64_t* all",
            """
            const int64_t got[] = {a, b, c, d, e, f, g, h, int64_t(j), int64_t(k * 4), int64_t(l * 4)};
            all[i] = got[i];
            """);
        using var all = new Buffer<long>(queue, 11);
        queue.Launch(echo, 11, true, (sbyte)-2, (short)-300, -70000, long.MinValue,
            (byte)255, (ushort)65535, uint.MaxValue, ulong.MaxValue - 4, 1.25f, -2.75, all);
        Same([1, -2, -300, -70000, long.MinValue, 255, 65535, uint.MaxValue, -5, 5, -11], queue.ToArray(all));
    }

    // The host and the device must agree on padding between parameters, and at the end of a struct.
    public static void AlignedAndPaddedStructsArriveUnchanged(Queue queue)
    {
        using var echo = new Kernel(
            "echo_structs",
            "int first, wide second, tail third, pair fourth, int64_t* all",
            """
            const int64_t got[] = {first, second.low, second.high, (int64_t)third.pointer, *third.pointer,
                                   third.a, third.b, fourth.a, fourth.b};
            all[i] = got[i];
            """,
            """
            struct alignas(16) wide { int64_t low, high; };
            struct tail { const int* pointer; uint8_t a, b; };
            struct pair { int16_t a; uint8_t b; };
            """);
        using var target = new Buffer<int>(queue, [77]);
        using var all = new Buffer<long>(queue, 9);
        void Launch(Argument third) => queue.Launch(
            echo, 9, -5, Argument.Value(new Wide(1L << 40, -9)), third, Argument.Value(new Pair(-6, 7)), all);

        Launch(Argument.Value(new Tail(target.Address, 200, 3)));
        Same([-5, 1L << 40, -9, target.Address, 77, 200, 3, -6, 7], queue.ToArray(all));
        Fails(ErrorCode.TypeMismatch, () => Launch(Argument.Value(new PackedTail(target.Address, 200, 3))), "third");
    }

    public static void WrongArgumentsAreRefused(Queue queue)
    {
        using var x = new Buffer<float>(queue, [1f]);
        using var ints = new Buffer<int>(queue, [1]);
        Throws<HeddleException>(() => queue.Launch(Saxpy, 1, 2f, x), "saxpy");
        Fails(ErrorCode.TypeMismatch, () => queue.Launch(Saxpy, 1, 2f, ints, x), "x");
        Fails(ErrorCode.TypeMismatch, () => queue.Launch(Saxpy, 1, x, x, x));
        Throws<HeddleException>(() => queue.Launch(Saxpy, 1, default, x, x));
        Throws<HeddleException>(() => queue.Launch(Saxpy, -1, 2f, x, x));
        Throws<ArgumentNullException>(() => queue.Launch(Saxpy, 1, 2f, (Buffer<float>)null!, x));
        Throws<ArgumentException>(() => queue.Launch(Saxpy, 1, 2f, new float[1], x), "Compute.Pipeline");

        using var elsewhere = new Buffer<float>(Device.Select("sim"), 1);
        Queue onCpu = Device.Select("threads");
        Fails(ErrorCode.NotAccessible, () => onCpu.Launch(Saxpy, 1, 2f, elsewhere, elsewhere));
        Same([1f], queue.ToArray(x));
    }

    public static void ACompileErrorGivesTheLine(Queue queue)
    {
        using var broken = new Kernel("broken", "float* x", "x[i] = 1;\nx[i] = 2;\nx[i] = undeclared;");
        var thrown = Throws<HeddleException>(() => broken.Compile(queue.Device), "undeclared");
        Equal(ErrorCode.CompileFailed, thrown.Code);
        True(thrown.Message.Contains(":3") || thrown.Message.Contains("(3)"), thrown.Message);
    }

    public static void ParametersAreDescribed()
    {
        True(Saxpy.Parameters[1] is { Name: "x", Declaration: "const float* x", DType: DType.Float32 });
        Same([(false, false), (true, true), (true, false)],
            Saxpy.Parameters.Select(p => (p.IsPointer, p.IsConst)).ToArray());
        Same([("a", false), ("x", true), ("y", true)], Saxpy.Parameters.Select(p => (p.Name, p.IsPointer)).ToArray());
    }

    public static void ALaunchMakesNoGarbage(Queue queue)
    {
        using var x = new Buffer<float>(queue, [1f]);
        using var y = new Buffer<float>(queue, [0f]);
        queue.Launch(Saxpy, 1, 1f, x, y);
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int k = 0; k < 100; k++)
        {
            queue.Launch(Saxpy, 1, 1f, x, y);
        }
        long after = GC.GetAllocatedBytesForCurrentThread();
        Equal(before, after);
    }

    public static void AWholeCudaKernelRunsOnItsGridOrIsRefused(Queue queue)
    {
        using Kernel shape = Kernel.FromCuda("shape", """
            __global__ void shape(int* all) {
              extern __shared__ int scratch[];
              if (blockIdx.x + blockIdx.y + blockIdx.z + threadIdx.x + threadIdx.y + threadIdx.z > 0) return;
              const unsigned got[] = {gridDim.x, gridDim.y, gridDim.z, blockDim.x, blockDim.y, blockDim.z};
              for (int k = 0; k < 6; ++k) scratch[1000 + k] = got[k];
              for (int k = 0; k < 6; ++k) all[k] = scratch[1000 + k];
            }
            """);
        using var all = new Buffer<int>(queue, 6);
        var grid = new Grid((2, 3, 4), (8, 5), SharedBytes: 4096);
        if (queue.Device.Policy != Policy.Cuda)
        {
            Fails(ErrorCode.Unsupported, () => queue.Launch(shape, grid, all));
            return;
        }
        queue.Launch(shape, grid, all);
        Same([2, 3, 4, 8, 5, 1], queue.ToArray(all));
        Throws<HeddleException>(() => queue.Launch(shape, grid with { Threads = (1L << 32) + 1 }, all));
    }

    private record struct Wide(long Low, long High);

    private record struct Tail(nint Pointer, byte A, byte B);

    [StructLayout(LayoutKind.Sequential, Pack = 1)]
    private record struct PackedTail(nint Pointer, byte A, byte B);

    private record struct Pair(short A, byte B);
}
